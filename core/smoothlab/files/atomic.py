"""Writing a file so that it appears whole or not at all, and never over a source."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

lazy from xopen import xopen

from smoothlab.errors import InputError, OutputError
from smoothlab.files.compression import LEVELS
from smoothlab.files.sources import Source, input_files

_OPEN_FILES = Path("/proc/self/fd")


def check_output(path: Source, sources: Iterable[Source] = (), finished: bool = False) -> None:
    """Refuse a path that can't be written, or that leads to a file that the sources name.

    Work that is `finished` is not refused for a file in use: `writing` keeps it beside that file.
    """
    name = os.fspath(path)
    with _explained(name):
        found, target = _status(path), _target(path)
        folder = target.parent
        if not name or name.endswith((os.sep, "/")) or (found and stat.S_ISDIR(found.st_mode)):
            raise OutputError(f"Can't write {name!r}: that is a folder. Add a file name.")
        if found and not stat.S_ISREG(found.st_mode):
            return
        if not folder.is_dir():
            raise OutputError(f"Can't write {name}: there is no folder {folder}. Make it first.")
        if found and any(os.path.samestat(found, source) for source in _statuses(sources)):
            raise OutputError(
                f"Can't write {name}: it is one of the sources, and a source is never "
                "overwritten. Choose another name."
            )
        if found and not os.access(target, os.W_OK):
            raise OutputError(f"Can't write {name}: it is read-only. Choose another name.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise OutputError(f"Can't write {name}: {folder} is read-only. Choose another folder.")
        if found and not finished:
            try:
                target.rename(target)  # This does nothing, but Windows refuses it for an open file.
            except PermissionError:
                raise OutputError(
                    f"Can't write {name}: it is open, here or in another program. "
                    "Close it, or choose another name."
                ) from None


@contextmanager
def writing(path: Source) -> Iterator[BinaryIO]:
    """A binary file, compressed by the name, that takes the place of `path` if all goes well."""
    check_output(path, finished=True)
    suffix = Path(path).suffix.lower()
    with _explained(os.fspath(path)), _replacing(path) as file:
        if suffix not in LEVELS:
            yield file
            return
        level = LEVELS[suffix]
        with xopen(file, "wb", level, threads=0, format=suffix[1:]) as compressed:
            yield compressed


@contextmanager
def _replacing(path: Source) -> Iterator[BinaryIO]:
    old = _status(path)
    if old and not stat.S_ISREG(old.st_mode):  # A device or a pipe has nothing to keep whole.
        with Path(path).expanduser().open("wb") as file:
            yield file
        return
    target = _target(path)
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.part")
    try:
        nameless = _nameless_file(target.parent)
        with nameless or draft.open("xb") as file:
            if old:
                _inherit(file, old)
            yield file
            file.flush()
            if old:  # Only now could a power cut lose something.
                os.fsync(file.fileno())
            if nameless:
                # A folder's descriptor, though unused, makes Python follow the link in /proc.
                os.link(_OPEN_FILES / str(file.fileno()), draft, src_dir_fd=file.fileno())
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    try:
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft = draft.rename(target.with_name(f"new-{os.urandom(3).hex()}-{target.name}"))
        raise OutputError(
            f"Can't replace {os.fspath(path)}: {error.strerror}. The new file is kept as {draft}. "
            "Close any program that has the old one open, and rename the new one."
        ) from None


def _nameless_file(folder: Path) -> BinaryIO | None:
    """A file that vanishes even if the process is killed, where the system has such files."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _inherit(file: BinaryIO, old: os.stat_result) -> None:
    """Take the old file's group, owner and permissions, as far as this user may."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.fchown(file.fileno(), -1, old.st_gid)
            os.fchown(file.fileno(), old.st_uid, -1)
        with suppress(OSError):
            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))


def _target(path: Source) -> Path:
    """The file behind any symbolic links, which stay links."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def _status(path: Source) -> os.stat_result | None:
    try:
        return os.stat(os.path.expanduser(path))  # noqa: PTH111, PTH116
    except FileNotFoundError, NotADirectoryError:
        return None


def _statuses(sources: Iterable[Source]) -> Iterator[os.stat_result]:
    for source in sources:
        with suppress(InputError, OSError):  # Reading will report a source that isn't there.
            for file in input_files([source]):
                if file.path or file.name == "-":
                    yield file.path.stat() if file.path else os.fstat(0)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some space, or write elsewhere" if full else "Choose another path"
        raise OutputError(
            f"Can't write {name}: {error.strerror or error}. Nothing was changed. {remedy}."
        ) from None
