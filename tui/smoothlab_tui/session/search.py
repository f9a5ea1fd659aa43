"""What is being searched for, and how its results are arranged."""

from typing import NamedTuple

from smoothlab.exploration import WINDOW


class Search(NamedTuple):
    pattern: str = ""  # With none, the panes follow the cursor.
    near: str = ""  # Only the hits that have this token in their window,
    document: int | None = None  # or that are in this document.
    hit: int = 0  # The one that is open in its surrounding text.
    filler: int = 0  # The word of the pattern whose fillers are listed, from 1; 0 for whole forms.
    opened_from: tuple[str, Search] | None = None  # The view and search that Escape returns to.


class Arrangement(NamedTuple):
    """The sort of each view that has one, under the view's name; and what outlasts a search."""

    corpus: str = "text"
    collocates: str = "log_likelihood"
    keywords: str = "log_likelihood"
    window: int = WINDOW
