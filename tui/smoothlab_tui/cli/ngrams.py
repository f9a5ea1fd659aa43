"""Views of the counts: the commonest n-grams, an overview, and a sentence's grid."""

from typing import Annotated, Literal

from cyclopts import Parameter
from cyclopts.types import NonNegativeInt, PositiveInt

from smoothlab import SettingError
from smoothlab_tui.cli.arguments import AS_TYPED, ModelSource, NoPunctuation, Text
from smoothlab_tui.cli.opening import open_model
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports import counts


def ngrams(
    *sources: ModelSource,
    length: PositiveInt | None = None,
    top: NonNegativeInt = 20,
    every: Annotated[bool, Parameter(name="--all")] = False,
    containing: Annotated[Text, Parameter(alias="--filter", metavar="PHRASE")] = "",
    sort: Literal["count", "unsmoothed", "smoothed", "words"] = "count",
    reverse: bool = False,
    no_punctuation: NoPunctuation = False,
    overview: bool = False,
    grid: Annotated[str | None, AS_TYPED, Parameter(metavar="SENTENCE")] = None,
    cells: Annotated[str | None, Parameter(choices=counts.GRIDS, metavar="KIND")] = None,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The commonest n-grams with their probabilities, an overview, or a sentence's grid.

    For example:
      smoothlab ngrams town -n 2 --containing bus --sort smoothed
      smoothlab ngrams town --overview
      smoothlab ngrams coding -n 2 -m laplace --grid "I like coding" --cells probabilities

    Parameters
    ----------
    length
        List n-grams of this lower order of the model. Default: its own order.
    top
        How many to list. Default: 20.
    every
        List them all.
    containing
        Only those in which this phrase or pattern occurs, as for find.
    sort
        What to rank all the n-grams by. Default: count.
    reverse
        Start from the other end.
    overview
        Show the size of the corpus and of each order instead.
    grid
        Show this sentence's word-by-word grid instead.
    cells
        What the grid holds. Default: counts.
    """
    listing = bool(length or every or containing or reverse or no_punctuation) or sort != "count"
    if listing + overview + (grid is not None) > 1 or (cells and grid is None):
        raise SettingError(
            "Those options belong to different views. Choose one: the list of n-grams, "
            "--overview, or --grid SENTENCE with its --cells."
        )
    model = open_model(sources, options)
    if overview:
        report = counts.overview(model)
    elif grid is None:
        order = length or model.order
        found = counts.ngram_list(model, order, containing, sort, reverse, not no_punctuation)
        report = counts.ngrams(found, len(found) if every else top)
    elif model.tokeniser.split(grid):
        report = counts.grid(model, grid, cells or "counts")
    else:
        raise SettingError("The sentence for --grid has no words. Give some, in quotes.")
    output.show(report)
