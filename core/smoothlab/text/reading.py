"""Files, folders, standard input and Python strings, as blocks of whole lines."""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import smoothlab_data
from smoothlab.errors import InputError, SettingError
from smoothlab.limits import MAX_LINE_CHARACTERS
from smoothlab.progress import report

Source = str | os.PathLike[str]

BLOCK_CHARACTERS = 1 << 20
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class Document:
    """One file, standard input (`-`), or a built-in corpus."""

    name: str
    path: Path | None = None

    @property
    def size(self) -> int:
        """Roughly how many characters it holds; 0 if that can't be known."""
        if self.path is None:
            return 0
        return self.path.stat().st_size * (3 if self.path.suffix in COMPRESSED else 1)

    def blocks(self, encoding: str | None = None) -> Iterator[str]:
        """The text in blocks that each end in a newline, whatever line ends the file has."""
        if self.path is None and self.name != "-":
            yield smoothlab_data.corpus_text(self.name) + "\n"
            return
        from xopen import xopen

        line, read = 1, 0
        try:
            with xopen(
                self.path or sys.stdin.buffer,
                "rt",
                encoding=_codec(encoding),
                errors="surrogateescape",
                threads=0,
            ) as file:
                while block := file.read(BLOCK_CHARACTERS):
                    rest = file.readline(MAX_LINE_CHARACTERS)
                    block += rest
                    self._check(block, line, encoding, len(rest) >= MAX_LINE_CHARACTERS)
                    line += block.count("\n")
                    read += len(block)
                    report(f"Reading {self.name}", min(1, read / self.size) if self.size else None)
                    yield block if block.endswith("\n") else block + "\n"
        except (OSError, EOFError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Can't read {self.name}: {cause}. Check the file.") from None

    def _check(self, block: str, line: int, encoding: str | None, overlong: bool) -> None:
        if "\0" in block:
            raise InputError(
                f"{self.name} is a binary file, not text. "
                "Save it as plain text or, if it is UTF-16, give --encoding utf-16."
            )
        if overlong:
            raise InputError(
                f"{self.name} has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                "Break it into lines."
            )
        try:
            if not block.isascii():
                block.encode()
        except UnicodeEncodeError as error:
            line += block.count("\n", 0, error.start)
            raise InputError(
                f"{self.name}, line {line}, is not {encoding or 'UTF-8'} text. "
                "Name its encoding, as in --encoding cp1252."
            ) from None


def _codec(encoding: str | None) -> str:
    try:
        name = codecs.lookup(encoding or "utf-8").name
        "".encode(name)
    except LookupError:
        raise SettingError(
            f"Unknown encoding {encoding!r}. Try one such as utf-8, cp1252 or utf-16."
        ) from None
    return "utf-8-sig" if name == "utf-8" else name


def documents(sources: Sequence[Source]) -> list[Document]:
    """What the sources name. A folder gives its files, in order, leaving out hidden ones."""
    found = []
    for source in sources:
        name, path = os.fspath(source), Path(source).expanduser()
        if name and path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and not any(p.startswith(".") for p in file.relative_to(path).parts)
            ]
            if not inside:
                raise InputError(f"The folder {name} has no files. Name one that holds text.")
            found += [Document(str(file), file) for file in inside]
        elif name and name != "-" and path.exists():
            found.append(Document(name, path))
        elif name == "-" or name in smoothlab_data.CORPORA:
            found.append(Document(name))
        else:
            raise InputError(
                f"There is no file or folder {name!r}. Check the path, "
                f"or use a built-in corpus: {', '.join(smoothlab_data.CORPORA)}."
            )
    return found


def sentence_blocks(sentences: Iterable[str | Sequence[str]]) -> Iterator[str]:
    """Python's sentences (strings, or lists of tokens) as blocks with one sentence a line."""
    if isinstance(sentences, str | bytes | os.PathLike) or not isinstance(sentences, Iterable):
        raise InputError(
            f"Expected sentences, but got one {type(sentences).__name__}. "
            "Put a single sentence in a list, or read a file with Corpus.read."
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
