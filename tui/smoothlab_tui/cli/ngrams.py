"""Views of the counts: the commonest n-grams, an overview, and a sentence's grid."""

from collections.abc import Callable
from operator import attrgetter
from typing import Annotated, Any, Literal

from cyclopts import Parameter
from cyclopts.types import NonNegativeInt, PositiveInt

from smoothlab import Model, SettingError, exploration
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import AS_TYPED, ModelSource, Text
from smoothlab_tui.cli.opening import open_model
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports import figures, tables

_GRID_TOKENS = 30
_HIDDEN_SHOWN = 20


@console.progress()
def ngrams(
    *sources: ModelSource,
    length: PositiveInt | None = None,
    top: NonNegativeInt = 20,
    every: Annotated[bool, Parameter(name="--all")] = False,
    containing: Annotated[Text, Parameter(alias="--filter", metavar="PHRASE")] = "",
    sort: Literal["count", "unsmoothed", "smoothed", "words"] = "count",
    reverse: bool = False,
    overview: bool = False,
    grid: Annotated[str | None, AS_TYPED, Parameter(metavar="SENTENCE")] = None,
    cells: Annotated[str | None, Parameter(choices=tables.GRIDS, metavar="KIND")] = None,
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
        How many of the commonest to list. Default: 20.
    every
        List them all.
    containing
        Only those in which this word or phrase occurs.
    sort
        How to arrange those listed. Default: count.
    reverse
        Arrange them the other way round.
    overview
        Show the size of the corpus and of each order instead.
    grid
        Show this sentence's word-by-word grid instead.
    cells
        What the grid holds. Default: counts.
    """
    listing = bool(length or every or containing or reverse) or sort != "count"
    if listing + overview + (grid is not None) > 1 or (cells and grid is None):
        raise SettingError(
            "Those options belong to different views. Choose one: the list of n-grams, "
            "--overview, or --grid SENTENCE with its --cells."
        )
    model = open_model(sources, options)
    if overview:
        return _show_overview(model, output)
    model.require_counts()
    if grid is not None:
        return _show_grid(model, grid, cells or "counts", output)
    found = exploration.commonest(model, length or model.order, None if every else top, containing)
    if containing and not found:
        console.note(f"No {length or model.order}-gram contains {containing!r}.")
    key: Callable[[exploration.Ngram], Any] = attrgetter(sort)
    found.sort(key=key, reverse=(sort != "words") != reverse)
    table = tables.ngram_table(found)
    if not model.method.normalised:
        table = table._replace(columns=(*table.columns[:-1], "score"))
    return output.show(table, list(map(vars, found)))


def _show_overview(model: Model, output: Output) -> None:
    overview, contents = exploration.overview(model), exploration.vocabulary_contents(model)
    if output.style == "text":
        sizes = {"sentence": overview.sentences, "word": overview.words, "type": overview.types}
        lines = [", ".join(figures.counted(n, noun) for noun, n in sizes.items() if n), contents]
        if hidden := overview.hidden:
            some = " ".join(hidden[:_HIDDEN_SHOWN]) + " …" * (len(hidden) > _HIDDEN_SHOWN)
            lines.append(
                f"{figures.counted(len(hidden), 'type')} became <unk>: {tables.shown(some)}"
            )
        console.write("\n".join(lines) + "\n\n")
    data = overview._asdict() | {
        "vocabulary_size": model.vocabulary_size,
        "orders": [order._asdict() for order in overview.orders],
    }
    output.show(tables.overview_table(overview), data)


def _show_grid(model: Model, sentence: str, kind: str, output: Output) -> None:
    if not model.tokeniser.split(sentence):
        raise SettingError("The sentence for --grid has no words. Give some, in quotes.")
    grid = exploration.grid(model, sentence, _GRID_TOKENS)
    if model.explain(sentence).score.length > _GRID_TOKENS:
        console.note(f"The grid takes the first {_GRID_TOKENS} tokens.")
    table = tables.grid_table(grid, kind)
    if kind == "probabilities" and not model.method.normalised:
        table = table._replace(columns=("scores", *grid.words))
    data = grid._asdict() | {name: getattr(grid, name).tolist() for name in tables.GRIDS}
    output.show(table, data)
