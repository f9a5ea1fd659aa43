"""Files, folders, standard input and Python strings, as blocks of whole lines."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import smoothlab_data
from smoothlab.errors import InputError, SettingError, SmoothlabError
from smoothlab.files.peeking import (
    COMPRESSED_OPENINGS,
    first_bytes,
    is_from_a_decompressor,
    rejoined,
)
from smoothlab.support.caching import cached_property
from smoothlab.support.limits import MAX_LINE_CHARACTERS
from smoothlab.support.progress import report

Source = str | os.PathLike[str]

BLOCK_CHARACTERS = 1 << 20
HEAD_BYTES = 1 << 16
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")

_USUAL_COMPRESSION = 3


class InputFile:
    """One file, pipe, standard input (`-`), or built-in corpus. A pipe can be read only once."""

    def __init__(self, name: str, path: Path | None = None) -> None:
        self.name, self.path = name, path
        self.is_pipe = not path.is_file() if path else name == "-"
        self.is_built_in = path is None and name != "-"
        self.is_compressed = False  # Known once it has been opened.
        self._was_opened = False
        self._piped_head: bytes | None = None
        self._pipe: tuple[BinaryIO, ExitStack] | None = None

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
        with self._explained(), ExitStack() as closing:
            file = self._decompressed(closing)
            head = file.read(HEAD_BYTES)
            if self.is_pipe:
                self._piped_head, self._pipe = head, (rejoined(head, file), closing.pop_all())
            return head

    def sample(self, encoding: str | None = None) -> str:
        """The whole lines of the head, if it has any, as well as they can be decoded."""
        head = self.head
        with self._explained():
            lines = _decoder(encoding, "replace").decode(head, final=True)
        return lines if len(head) < HEAD_BYTES else lines[: lines.rfind("\n") + 1] or lines

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """All of its bytes, decompressed."""
        with self._explained(), ExitStack() as closing:
            if self._pipe:
                (file, opened), self._pipe = self._pipe, None
                closing.enter_context(opened)
                yield file
            else:
                yield self._decompressed(closing)

    def _decompressed(self, closing: ExitStack) -> BinaryIO:
        if self.is_pipe and self._was_opened:
            raise InputError(f"{self} can be read only once. Save it to a file first.")
        self._was_opened = True
        file: BinaryIO
        if self.path:
            file = closing.enter_context(self.path.open("rb"))
        elif self.is_built_in:
            file = io.BytesIO(smoothlab_data.corpus_text(self.name).encode())
        elif sys.stdin is None:
            raise InputError("Standard input is closed. Pipe text in, or name a file.")
        else:
            file = sys.stdin.buffer
        opening = first_bytes(file)
        self.is_compressed = opening.startswith(COMPRESSED_OPENINGS)
        if self.is_pipe or self.is_compressed:  # Without a name, xopen goes by the content.
            file = rejoined(opening, file)
        else:
            file.seek(0)
        if not self.is_compressed:
            return file
        from xopen import xopen  # It takes longer to import than a book takes to read.

        return closing.enter_context(xopen(file, "rb", threads=0))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except SmoothlabError:
            raise
        except UnicodeError as error:
            raise InputError(f"Can't decode {self}: {error}. Check --encoding.") from None
        except Exception as error:
            if isinstance(error, OSError) and error.errno:
                raise InputError(f"Can't read {self}: {error.strerror}. Check the file.") from None
            if self.is_compressed and is_from_a_decompressor(error):
                raise InputError(
                    f"{self} is damaged or cut short: {error}. Copy or compress it again."
                ) from None
            raise

    def blocks(self, encoding: str | None = None, promptly: bool = False) -> Iterator[str]:
        """The text in blocks that each end in a newline, whatever line ends the file has.

        `promptly` gives the lines that have come down a pipe without waiting for a full block.
        """
        line, read = 1, 0
        for block in self._whole_lines(self._decoded(encoding, promptly and self.is_pipe)):
            self._check(block, line, encoding)
            line += block.count("\n")
            read += len(block)
            report(f"Reading {self}", min(1, read / self.size) if self.size else None)
            yield block

    def _decoded(self, encoding: str | None, promptly: bool) -> Iterator[str]:
        decoder = _decoder(encoding, "surrogateescape")
        with self.open() as file:
            read = file.read1 if promptly else file.read  # type: ignore[attr-defined]
            while data := read(BLOCK_CHARACTERS):
                if "\0" in (text := decoder.decode(data)):
                    raise self._binary(data, encoding)
                yield text
            yield decoder.decode(b"", final=True)

    def _whole_lines(self, pieces: Iterable[str]) -> Iterator[str]:
        held: list[str] = []
        length = 0
        for piece in pieces:
            end = piece.rfind("\n") + 1
            if length + (piece.find("\n") if end else len(piece)) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{self} has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                    "Break it into lines."
                )
            if end:
                yield "".join([*held, piece[:end]])
                held, length = [], 0
            held.append(piece[end:])
            length += len(piece) - end
        if length:
            yield "".join([*held, "\n"])

    def _binary(self, data: bytes, encoding: str | None) -> InputError:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not encoding:
            return InputError(f"{self}, line 1, is not UTF-8 text. Try --encoding utf-16.")
        if data.startswith(b"mmap lm "):
            return InputError(
                f"{self} is a KenLM binary file. Give the ARPA file it was built from."
            )
        return InputError(
            f"{self} is a binary file, not text: it has NUL bytes. "
            "Save it as plain text or, if it is UTF-16, give --encoding utf-16-le."
        )

    def _check(self, block: str, line: int, encoding: str | None) -> None:
        try:
            if not block.isascii():
                block.encode()
        except UnicodeEncodeError as error:
            line += block.count("\n", 0, error.start)
            raise InputError(
                f"{self}, line {line}, is not {encoding or 'UTF-8'} text. "
                "Name its encoding, as in --encoding cp1252."
            ) from None


def _decoder(encoding: str | None, errors: str) -> io.IncrementalNewlineDecoder:
    try:
        name = codecs.lookup(encoding or "utf-8").name
        "".encode(name)
    except (LookupError, ValueError):
        raise SettingError(
            f"Unknown encoding {encoding!r}. Try one such as utf-8, cp1252 or utf-16."
        ) from None
    decoder = codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)(errors)
    return io.IncrementalNewlineDecoder(decoder, translate=True)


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


def sentence_blocks(sentences: Iterable[str | Sequence[str]]) -> Iterator[str]:
    """Python's sentences (strings, or lists of tokens) as blocks with one sentence a line."""
    if isinstance(sentences, str | bytes | os.PathLike) or not isinstance(sentences, Iterable):
        raise InputError(
            f"Expected sentences, but got one {type(sentences).__name__}. "
            "Put a single sentence in a list, and give a file as smoothlab.Files(path)."
        )
    remaining, size = iter(sentences), 256
    while batch := list(islice(remaining, size)):
        try:
            block = "\n".join(batch)  # type: ignore[arg-type]
        except TypeError:
            block = None
        if block is None or block.count("\n") != len(batch) - 1:
            block = "\n".join(map(_as_line, batch))
        size = max(1, min(1 << 16, BLOCK_CHARACTERS * len(batch) // (len(block) + 1)))
        yield block + "\n"


def _as_line(sentence: str | Sequence[str]) -> str:
    try:
        return (sentence if isinstance(sentence, str) else " ".join(sentence)).replace("\n", " ")
    except TypeError:
        raise InputError(
            f"A sentence must be a string or a list of strings, not {sentence!r:.40}."
        ) from None
