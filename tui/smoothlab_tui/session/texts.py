"""Test, held-out, scored and searched text, as every front end opens it."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from smoothlab import MODEL_KINDS, Corpus, Files, Source, Tokeniser, load, share_of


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


def read_corpus(
    source: Source,
    options: Mapping[str, Any],
    like: Tokeniser | None = None,
    on_note: Callable[[str], None] = lambda _: None,
) -> Corpus:
    """A source's corpus. A text is not counted, as a search needs no model."""
    names = ("sentences", "encoding", "column", "kind")
    given: dict[str, Any] = {name: options.get(name) for name in names}
    tokens, keep_case = options.get("tokens"), options.get("keep_case")
    if like:
        tokens, keep_case = like.kind, like.keep_case
    files = Files(source, **given, on_note=on_note)
    if set(files.kinds) & set(MODEL_KINDS):
        return load(source, tokens=tokens, keep_case=keep_case, **given).corpus
    return Corpus(files, tokens=tokens, keep_case=bool(keep_case))
