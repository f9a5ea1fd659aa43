"""Words that are more frequent than chance would have them: collocates and keywords."""

from typing import Any

from smoothlab import Corpus, Hits
from smoothlab.exploration import Collocate, Keyword, WordList
from smoothlab.output import Column, Lazy, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.concordance import quoted
from smoothlab_tui.reports.report import Report

COLLOCATE_SORTS = ("log_likelihood", "t_score", "mi", "log_dice", "count", "word")
KEYWORD_SORTS = ("log_likelihood", "log_ratio", "count", "reference_count", "word")

_TITLES = {
    "log_likelihood": "log-likelihood",
    "t_score": "t-score",
    "mi": "MI",
    "log_dice": "logDice",
    "log_ratio": "log ratio",
    "reference_count": "in reference",
}


def _table(found: WordList[Any], top: int | None) -> Table:
    rows = len(range(len(found))[:top])
    columns = [Column("word", "word", Lazy(rows, found.word))]
    for name, values in found.figures.items():
        shown = figures.number if values.dtype.kind == "i" else "%.2f"
        columns.append(Column(name, _TITLES.get(name, name), Lazy(rows, values.item), shown))
    return Table(*columns)


def collocates(
    hits: Hits, found: WordList[Collocate], window: int, top: int | None = None
) -> Report:
    within = f"within {figures.counted(window, 'word')} of {figures.counted(len(hits), 'hit')}"
    return Report(f"Collocates of {quoted(hits)}, {within}", _table(found, top))


def keywords(
    corpus: Corpus, reference: Corpus, found: WordList[Keyword], top: int | None = None
) -> Report:
    return Report(f"Keywords of {corpus.name} against {reference.name}", _table(found, top))
