"""The textbook's tables, smoothing's effect on one history, and perplexity's curves."""

from typing import Annotated, Literal

from cyclopts import Parameter
from cyclopts.types import PositiveInt

from smoothlab import Files
from smoothlab_tui.cli import evaluation, opening
from smoothlab_tui.cli.arguments import ModelSource, Text
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports import textbook


def table(
    source: ModelSource,
    figures: Annotated[str, Parameter(choices=textbook.TABLES)] = "counts",
    /,
    *,
    top: PositiveInt = 40,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """Every word after every history, with row totals; or Good-Turing's N_r and r*.

    For example:
      smoothlab table coding -n 2
      smoothlab table coding probabilities -n 2 -m laplace --format latex
      smoothlab table town good-turing -n 2

    Parameters
    ----------
    figures
        What the table holds. Default: counts.
    top
        The most histories, and words, to list. Default: 40.
    """
    output.show(textbook.table(opening.open_model([source], options), figures, top))


def smoothing(
    source: ModelSource,
    /,
    *words: Text,
    top: PositiveInt = 15,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """One history's distribution, before and after smoothing.

    For example:
      smoothlab smoothing coding like -n 2 -m add-k -p k=0.1

    Parameters
    ----------
    words
        The start of a sentence, whose last words are the history.
    top
        About how many rows to give. Default: 15.
    """
    model = opening.open_model([source], options)
    # Any word will do, to stand in the place that follows.
    explanation = model.explain([*model.reader.sentence(" ".join(words))[0][:-1], "<unk>"])
    at = len(explanation) - 1 - model.scores_end
    output.show(textbook.smoothing(model, explanation.contexts[at], explanation.row(at), top))


def curve(
    source: ModelSource,
    /,
    *test: evaluation.TestText,
    against: Literal["order", "size"] = "order",
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """Perplexity against the order, or against the amount of training text.

    For example:
      smoothlab curve town 10% -m laplace
      smoothlab curve book.txt other-book.txt --against size --csv

    Parameters
    ----------
    against
        What changes along the curve. Default: order.
    """
    model, text = evaluation.model_and_test(source, test, options)
    output.show(textbook.curve(model, text.held() if isinstance(text, Files) else text, against))
