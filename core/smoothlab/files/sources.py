"""Files, folders, standard input and built-in corpora, as bytes and as blocks of whole lines."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import cached_property, partial
from glob import glob
from itertools import chain
from pathlib import Path

import webencodings

import smoothlab_data
from smoothlab.errors import InputError, SettingError
from smoothlab.files import compression
from smoothlab.support.arrays import line_count
from smoothlab.support.limits import MAX_LINE_CHARACTERS
from smoothlab.support.progress import report

Source = str | os.PathLike[str]

BLOCK_CHARACTERS = 1 << 20
HEAD_BYTES = 1 << 16
COMPRESSED = tuple(compression.LEVELS)
_USUAL_COMPRESSION = 3
_EXPANDS_PATTERNS = os.name == "nt"  # Its shells leave *.txt to the program.


class InputFile:
    """One file, pipe, standard input (`-`), or built-in corpus. A pipe can be read only once."""

    def __init__(self, name: str, path: Path | None = None) -> None:
        self.name, self.path = name, path
        self.is_pipe = not path.is_file() if path else name == "-"
        self.is_built_in = path is None and name != "-"
        self.is_compressed = False  # Known once it has been opened.
        self.is_live = False  # If set, a pipe's lines are taken as they arrive, not in full blocks.
        self.encoding_option = "--encoding"  # The one that an error should name.
        self._was_opened = False
        self._held: list[bytes] | None = None
        self._piped_head: bytes | None = None
        self._unread: Iterator[bytes] | None = None

    def __str__(self) -> str:
        return "standard input" if self.name == "-" else self.name

    @property
    def suffix(self) -> str:
        """How the name ends, in lower case, before any ending for compression."""
        return plain_suffix(self.name)

    @cached_property
    def size(self) -> int:
        """Roughly how many bytes of text it holds; 0 if that can't be known."""
        if self.path is None or self.is_pipe:
            return 0
        if (start := len(self.head)) < HEAD_BYTES:
            return start
        return self.path.stat().st_size * (_USUAL_COMPRESSION if self.is_compressed else 1)

    @property
    def head(self) -> bytes:
        """Its first bytes, decompressed. Looking at them takes nothing from a pipe."""
        if self._piped_head is not None:
            return self._piped_head
        chunks, taken = self._read(BLOCK_CHARACTERS if self.is_pipe else HEAD_BYTES), b""
        while len(taken) < HEAD_BYTES and (chunk := next(chunks, b"")):
            taken += chunk
            if self.is_live and self.is_pipe and b"\n" in chunk:
                break
        if self.is_pipe:
            self._piped_head, self._unread = taken[:HEAD_BYTES], chain([taken], chunks)
        return taken[:HEAD_BYTES]

    def sample(self, encoding: str | None = None) -> str:
        """The whole lines of the head, if it has any, as well as they can be decoded."""
        head = self.head
        lines = "".join(self._decoded([head], encoding, "replace"))
        return lines if len(head) < HEAD_BYTES else lines[: lines.rfind("\n") + 1] or lines

    def chunks(self) -> Iterator[bytes]:
        """All of its bytes, decompressed, in pieces of up to about a block."""
        unread, self._unread = self._unread, None
        return unread or self._read(BLOCK_CHARACTERS)

    def hold(self) -> None:
        """Keep a pipe's bytes, for work that reads it more than once."""
        if self.is_pipe and self._held is None:
            self._held = list(self.chunks())

    def _read(self, size: int) -> Iterator[bytes]:
        if self._held is not None:
            yield from self._held
            return
        if self.is_pipe and self._was_opened:
            raise InputError(f"{self} can be read only once. Save it to a file first.")
        self._was_opened = True
        if self.is_built_in:
            yield smoothlab_data.corpus_text(self.name).encode()
            return
        if not (self.path or sys.stdin):
            raise InputError("Standard input is closed. Pipe text in, or name a file.")
        try:
            with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as file:
                chunks, first = iter(partial(file.read1, size), b""), b""  # type: ignore[union-attr]
                while len(first) < compression.SIGNATURE_BYTES and b"\n" not in first:
                    if not (chunk := next(chunks, b"")):
                        break
                    first += chunk
                whole = chain([first], chunks)
                signature = compression.signature_of(first)
                self.is_compressed = signature is not None
                yield from compression.decompressed(whole, signature, size) if signature else whole
        except OSError as error:
            raise InputError(f"Can't read {self}: {error.strerror}. Check the file.") from None
        except compression.Damaged as error:
            raise InputError(
                f"{self} is damaged or cut short: {error}. Copy or compress it again."
            ) from None

    def blocks(self, encoding: str | None = None, promptly: bool = False) -> Iterator[str]:
        """The text in blocks that each end in a newline, whatever line ends the file has."""
        least = 0 if promptly or (self.is_live and self.is_pipe) else BLOCK_CHARACTERS // 2
        held: list[str] = []
        length = unended = read = 0
        for piece in self._decoded(self.chunks(), encoding, "strict"):
            if "\0" in piece:
                raise self._binary()
            end = piece.rfind("\n") + 1
            if unended + (piece.find("\n") if end else len(piece)) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{self} has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                    "Break it into lines."
                )
            unended = len(piece) - end + (0 if end else unended)
            length, read = length + len(piece), read + len(piece)
            report(f"Reading {self}", min(1, read / self.size) if self.size else None)
            if end and length >= least:
                yield "".join([*held, piece[:end]])
                held, length, piece = [], unended, piece[end:]
            held.append(piece)
        if length:
            yield "".join([*held, "\n" if unended else ""])

    def _decoded(self, chunks: Iterable[bytes], encoding: str | None, errors: str) -> Iterator[str]:
        """A byte-order mark wins over the encoding that was named."""
        decoder = webencodings.IncrementalDecoder(_encoding(encoding or "utf-8"), errors)
        newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
        is_plain = True  # UTF-8 with no CR so far, whose lines are counted much sooner.
        try:
            for chunk in chain(filter(None, chunks), [b""]):
                # The decoder would hold back a first line that is shorter than a mark.
                is_short = not decoder.encoding and len(chunk) < 3 and chunk.endswith(b"\n")
                text = decoder.decode(chunk, is_short or not chunk)
                is_plain &= getattr(decoder.encoding, "name", "") == "utf-8" and "\r" not in text
                text = text if is_plain else newlines.decode(text, not chunk)
                line += line_count(chunk) if is_plain else text.count("\n")
                yield text
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                if b"\0" in error.object and not encoding:
                    raise self._binary() from None
                sound = decoder.encoding.codec_info.decode(error.object[: error.start], "replace")
                line += newlines.decode(sound[0], True).count("\n")
            raise InputError(
                f"{self}, line {line}, is not {encoding or 'UTF-8'} text. "
                f"Name its encoding, as in {self.encoding_option} cp1252."
            ) from None

    def _binary(self) -> InputError:
        return InputError(
            f"{self} is a binary file, not text: it has NUL bytes. Save it as UTF-8 text or, if it "
            f"is UTF-16 with no mark, give {self.encoding_option} utf-16-le."
        )


def _encoding(name: str) -> webencodings.Encoding:
    try:
        "".encode(name)
    except LookupError, ValueError:
        raise SettingError(
            f"Unknown encoding {name!r}. Try one such as utf-8, cp1252 or utf-16."
        ) from None
    return webencodings.Encoding(name, codecs.lookup(name))


def plain_suffix(name: Source) -> str:
    """`.arpa` for `model.ARPA.gz`."""
    path = Path(os.fspath(name).lower())
    return Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix


def input_files(sources: Iterable[Source | InputFile]) -> list[InputFile]:
    """What the sources name. A folder gives its files, in order, leaving out hidden ones."""
    found = []
    for source in sources:
        if isinstance(source, InputFile):
            found.append(source)
        elif not isinstance(source, str | os.PathLike):
            raise InputError(
                f"A source is a path or a name, not a {type(source).__name__}. "
                "Give several as separate arguments, and sentences to Corpus or train."
            )
        else:
            try:
                found += _named(os.fspath(source))
            except OSError as error:
                name = error.filename or source
                raise InputError(f"Can't read {name}: {error.strerror}. Check the path.") from None
    return found


def _named(name: str) -> list[InputFile]:
    path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111
    if name == "-":
        return [InputFile(name)]
    if name and path.is_dir():
        inside = [InputFile(str(name / file.relative_to(path)), file) for file in _files_in(path)]
        if not inside:
            raise InputError(f"The folder {name} has no files. Name one that holds text.")
        return inside
    if name and path.exists():
        return [InputFile(name, path)]
    if _EXPANDS_PATTERNS and (matches := sorted(glob(name))):  # noqa: PTH207
        return input_files(matches)
    if name in smoothlab_data.CORPORA:
        return [InputFile(name)]
    raise InputError(
        f"There is no file or folder {name!r}. Check the path, "
        f"or use a built-in corpus: {', '.join(smoothlab_data.CORPORA)}."
    )


def _files_in(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, but not in circles."""
    if (real := folder.resolve()) in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name.lower() in ("thumbs.db", "desktop.ini"):
            continue
        if path.is_dir():
            yield from _files_in(path, (*above, real))
        elif path.is_file():
            yield path
