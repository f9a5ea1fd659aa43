"""What the reader shows, for the shell: the words of a text that surprise a model most."""

from itertools import islice
from typing import Annotated

from cyclopts import Parameter
from cyclopts.types import NonNegativeInt

from smoothlab.surprise import ScoredText, WrittenText
from smoothlab_tui.cli.arguments import Location, ModelSource
from smoothlab_tui.cli.opening import open_model, text_files
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports import surprises


def read(
    source: ModelSource,
    /,
    *text: Location,
    top: NonNegativeInt = 20,
    every: Annotated[bool, Parameter(name="--all")] = False,
    known: bool = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The most surprising words of a text, with their lines.

    For example:
      smoothlab read book.txt other-book.txt
      smoothlab read town --top 5 -m witten-bell --json

    Parameters
    ----------
    text
        Files, folders or -. Without any, the source's own text.
    top
        How many to list. Default: 20.
    every
        List every word.
    known
        Leave out the words that the model doesn't know.
    """
    files = text_files(text, options) if text else None
    model = open_model([source], options, text, keep_written=not text)
    written = WrittenText(model.corpus.read_alike(files) if files else model.corpus)
    found = ScoredText(model, written).surprises(known)
    words = list(islice(found, None if every else top))
    output.show(surprises.surprises(written.corpus.name, words, not text, written.has_many_files))
