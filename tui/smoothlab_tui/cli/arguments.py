"""Sentences and paths, passed through the parser exactly as they were typed."""

import re
from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from smoothlab import Source
from smoothlab_data import CORPORA

_MARK = "\0"  # No real argument can hold it.
_DASHED_SENTENCE = re.compile(r"-[^=\s]*\s")


def mark_sentences(arguments: Sequence[str]) -> list[str]:
    """No option's name has a space in it, so keep `-nice day` from being read as `-n 'ice day'`."""
    return [_MARK + given if _DASHED_SENTENCE.match(given) else given for given in arguments]


def unmarked(text: str) -> str:
    return text.replace(_MARK, "")


AS_TYPED = Parameter(converter=lambda _, tokens: unmarked(tokens[0].value))
EACH_AS_TYPED = Parameter(converter=lambda _, tokens: [unmarked(token.value) for token in tokens])

Text = Annotated[str, AS_TYPED]
# Always a string, as a Path would lose the ./ of ./-. Its type makes shells complete file names.
Location = Annotated[Source, AS_TYPED]
_SOURCE_HELP = f"Text, a folder, -, a model file, or a built-in corpus: {', '.join(CORPORA)}."
ModelSource = Annotated[Location, Parameter(help=_SOURCE_HELP)]
Inputs = Annotated[list[Source] | None, EACH_AS_TYPED, Parameter(("--input", "-i"), metavar="FILE")]
NoPunctuation = Annotated[bool, Parameter(help="Leave out tokens that have no letter or digit.")]
