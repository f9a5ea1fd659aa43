"""Word classes."""

from cyclopts.types import PositiveInt

from smoothlab_tui.cli.arguments import ModelSource, NoPunctuation, Text
from smoothlab_tui.cli.opening import open_untuned
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports import classes as reports


def classes(
    source: ModelSource,
    word: Text = "",
    /,
    *,
    classes: PositiveInt | None = None,
    top: PositiveInt | None = None,
    no_punctuation: NoPunctuation = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """Words that behave alike: those that have the same kinds of neighbours.

    For example:
      smoothlab classes town
      smoothlab classes town baker --classes 30 --json

    Parameters
    ----------
    word
        List the words of this one's class.
    classes
        How many. Default: twice the square root of the number of word types.
    top
        How many words of each class. Default: 10, or all of WORD's class.
    """
    model = open_untuned([source], options)
    output.show(reports.classes(model, word, classes, top, not no_punctuation))
