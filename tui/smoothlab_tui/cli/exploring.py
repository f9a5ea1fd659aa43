"""Searching a corpus: a concordance, collocates and keywords."""

import shutil
import sys
from collections.abc import Iterator
from typing import Annotated

from cyclopts import Parameter
from cyclopts.types import NonNegativeInt, PositiveInt

from smoothlab import Corpus, Hits, SettingError, Source, Tokeniser, exploration
from smoothlab.output import Column, Table, json_line, streamed
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import Location, ModelSource, NoPunctuation, Text
from smoothlab_tui.cli.opening import check_inputs
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output, bold
from smoothlab_tui.reports import concordance, words
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.texts import read_corpus

_BLOCK = 1000  # Hits that are traced and printed together.
_MIDDLE = 26  # Cells for a line's number, its match and the gaps.

Every = Annotated[bool, Parameter(name="--all", help="List them all.")]
Window = Annotated[
    PositiveInt,
    Parameter(help="Words on each side that are near, within the sentence. Default: 5."),
]


def find(
    source: ModelSource,
    pattern: Text,
    /,
    *,
    count: bool = False,
    sort: Annotated[str, Parameter(choices=exploration.HIT_SORTS, metavar="BY")] = "text",
    context: NonNegativeInt | None = None,
    top: NonNegativeInt | None = None,
    near: Annotated[Text, Parameter(metavar="WORD")] = "",
    window: Window = exploration.WINDOW,
    forms: bool = False,
    fillers: Annotated[PositiveInt | None, Parameter(metavar="N")] = None,
    dispersion: bool = False,
    longest: bool = False,
    no_punctuation: NoPunctuation = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    r"""Every place where a phrase or pattern occurs, as it is written there.

    For example:
      smoothlab find town "the bus|train was" --sort right
      smoothlab find town "to|in the *" --forms
      smoothlab find town "I think the bus was late again" --longest

    Parameters
    ----------
    pattern
        Words. In one, * is any characters and ? is one; * alone is any word, and a|b is either.
        For the signs themselves, write \*, \? and \|.
    count
        Print only the number of hits.
    sort
        By the words to the left or right, or by the match. Default: as in the text.
    context
        Words to show on each side. Default: 8, or what fits the terminal.
    top
        List only the first so many.
    near
        Only the hits that have this word in their window.
    forms
        List the different matches instead, with their counts.
    fillers
        List what stood for the pattern's Nth word instead, with counts.
    dispersion
        Plot where the hits are in each document instead.
    longest
        Take PATTERN as plain text, and list its longest parts that the source has.
    """
    if count + forms + bool(fillers) + dispersion + longest > 1:
        raise SettingError(
            "Those options belong to different views. Choose one of --count, --forms, --fillers, "
            "--dispersion and --longest."
        )
    corpus = _opened(source, options)
    if longest:
        output.show(concordance.longest(corpus, corpus.longest_matches(pattern)[:top]))
        return
    hits = _searched(corpus, pattern, no_punctuation)
    if near:
        hits = hits.near(near, window)
    if count:
        table = Table(Column("count", "" if output.style == "text" else "count", [len(hits)]))
        output.show(Report("", table, data=lambda: {"count": len(hits)}))
    elif forms or fillers:
        found = concordance.tallied(hits, fillers or 0)
        output.show(concordance.forms(hits, found, fillers or 0, corpus.tokeniser.join, top))
    elif dispersion:
        output.show(concordance.dispersion(hits, exploration.Dispersion(hits), top))
    else:
        _print_lines(hits.sorted(sort), top, context, output.style)


def _print_lines(hits: Hits, top: int | None, context: int | None, style: str) -> None:
    listed, side = range(len(hits))[:top], None
    console.note(concordance.how_often(hits))
    if context is None and style == "text" and sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - len(str(hits.pattern)) - _MIDDLE
        side = max(10, room // 2)

    def blocks() -> Iterator[Table]:
        shown = exploration.CONTEXT if context is None else context
        for first in range(0, max(1, len(listed)), _BLOCK):
            yield concordance.lines(hits, listed[first : first + _BLOCK], shown, side)

    if style == "json":
        pieces: Iterator[str] = ("".join(map(json_line, block.records())) for block in blocks())
    else:
        pieces = streamed(blocks(), style, bold)
    for piece in pieces:
        console.write(piece)


def collocates(
    source: ModelSource,
    pattern: Text,
    /,
    *,
    window: Window = exploration.WINDOW,
    sort: Annotated[str, Parameter(choices=words.COLLOCATE_SORTS, metavar="BY")] = "log_likelihood",
    min_count: PositiveInt = 1,
    top: NonNegativeInt = 20,
    every: Every = False,
    no_punctuation: NoPunctuation = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The words that are found near a pattern more often than by chance.

    For example:
      smoothlab collocates town bus --no-punctuation
      smoothlab collocates town "bus|train" --window 2 --sort mi --min-count 3

    Parameters
    ----------
    pattern
        As for find.
    sort
        Default: log_likelihood.
    min_count
        Leave out words that are near it less often than this.
    top
        How many to list. Default: 20.
    """
    hits = _searched(_opened(source, options), pattern, no_punctuation)
    found = exploration.collocates(hits, window, sort, min_count)
    console.note(concordance.how_often(hits))
    output.show(words.collocates(hits, found, window, None if every else top))


def keywords(
    source: ModelSource,
    reference: Location,
    /,
    *,
    sort: Annotated[str, Parameter(choices=words.KEYWORD_SORTS, metavar="BY")] = "log_likelihood",
    min_count: PositiveInt = 1,
    top: NonNegativeInt = 20,
    every: Every = False,
    no_punctuation: NoPunctuation = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The words that are typical of one corpus, against another.

    For example:
      smoothlab keywords book.txt other-book.txt --no-punctuation
      smoothlab keywords coding town --sort log_ratio --json

    Parameters
    ----------
    reference
        The corpus to compare with. Counts or a saved model will do.
    sort
        Default: log_likelihood.
    min_count
        Leave out words that neither has this often.
    top
        How many to list. Default: 20.
    """
    check_inputs([source, reference], options)
    corpus = _opened(source, options)
    other = _opened(reference, options, corpus.tokeniser)
    found = exploration.keywords(corpus, other, sort, min_count, not no_punctuation)
    output.show(words.keywords(corpus, other, found, None if every else top))


def _opened(source: Source, options: Options, like: Tokeniser | None = None) -> Corpus:
    if like is None and (idle := options.of_the_model):
        console.note(f"This reads the text and needs no model, so it ignores {', '.join(idle)}.")
    return read_corpus(source, vars(options), like, console.note)


def _searched(corpus: Corpus, pattern: str, no_punctuation: bool) -> Hits:
    hits = corpus.find(pattern, not no_punctuation)
    console.note(*concordance.remarks(corpus, hits))
    return hits
