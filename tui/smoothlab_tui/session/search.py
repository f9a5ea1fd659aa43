"""What is being searched for, and how its results are arranged."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import smoothlab
from smoothlab import Corpus, Files, Source, Tokeniser
from smoothlab.exploration import WINDOW


class Search(NamedTuple):
    pattern: str = ""  # With none, the panes follow the cursor.
    near: str = ""  # Only the hits that have this token in their window,
    document: int | None = None  # or that are in this document.
    hit: int = 0  # The one that is open in its surrounding text.
    filler: int = 0  # The word of the pattern whose fillers are listed, from 1; 0 for whole forms.
    opened_from: "tuple[str, Search] | None" = None  # The view and search that Escape returns to.


class Arrangement(NamedTuple):
    """The sort of each view that has one, under the view's name; and what outlasts a search."""

    corpus: str = "text"
    collocates: str = "log_likelihood"
    keywords: str = "log_likelihood"
    window: int = WINDOW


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
    if set(files.kinds) & set(smoothlab.MODEL_KINDS):
        return smoothlab.load(source, tokens=tokens, keep_case=keep_case, **given).corpus
    return Corpus(files, tokens=tokens, keep_case=bool(keep_case))
