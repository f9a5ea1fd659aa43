"""Test, held-out and scored text, as every front end opens it."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from smoothlab import Files, Source, share_of


class OtherText(NamedTuple):
    """A test or held-out text, as a command named it."""

    name: str  # A path, or a share of the corpus.
    options: tuple[tuple[str, Any], ...] = ()

    def opened(self, usual: Mapping[str, Any]) -> Files | float:
        """`usual` are the options that the corpus was opened with."""
        return share_of(self.name) or text_to_read([self.name], {**usual, **dict(self.options)})

    @property
    def argument(self) -> str:
        """As a command takes it."""
        return shlex.join([self.name, *flags(dict(self.options))]) if self.options else self.name


def flag_of(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def flags(options: Mapping[str, Any]) -> list[str]:
    """As they are typed."""
    pairs = ((flag_of(name), value) for name, value in options.items())
    return [word for pair in pairs for word in pair if word is not True]


def text_to_read(
    sources: Sequence[Source],
    options: Mapping[str, Any],
    on_note: Callable[[str], None] = lambda _: None,
) -> Files:
    """The model brings the conventions, and `--kind` reaches here only to say "this is text"."""
    kind = "text" if options.get("kind") == "text" else None
    encoding, column = options.get("input_encoding"), options.get("column")
    files = Files(*sources, encoding=encoding, column=column, kind=kind, on_note=on_note)
    for file in files.files:
        file.encoding_option = "--input-encoding"
    return files
