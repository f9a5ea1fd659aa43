"""A search's hits, their forms and their spread; and the parts of a sentence that a corpus has."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import PurePath

from smoothlab import Corpus, Hit, Hits, Match, SettingError
from smoothlab.exploration import CONTEXT, Dispersion, Form, pattern_of
from smoothlab.output import Column, Lazy, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import Report, figure

_PLOT_CELLS = 40
_HEIGHTS = "·▁▂▃▄▅▆▇█"


def times(count: int) -> str:
    return {0: "never occurs", 1: "occurs once"}.get(count, f"occurs {count:,} times")


def quoted(hits: Hits) -> str:
    return f"“{hits.pattern}”"


def how_often(hits: Hits) -> str:
    return f"{quoted(hits)} {times(len(hits))}"


def place(hit: Hit, hits: Hits) -> str:
    """With its file, if the corpus has several."""
    return f"{file_name(hit.file)}:{hit.line}" if len(hits.documents.files) > 1 else str(hit.line)


def file_name(path: str) -> str:
    return PurePath(path).stem


def remarks(corpus: Corpus, hits: Hits) -> list[str]:
    """On what may not have been meant as it was read."""
    *earlier, last = hits.pattern.words
    notes = []
    if re.search(r"\w\?$", last) and (earlier or not hits):
        notes.append("? in a word is any one character. For a question mark, write \\? or ? alone.")
    if not hits and any(re.search(r"[.!?]\W*$", word) for word in earlier):
        notes.append("A match stays within one sentence, unless </s> stands where that ends.")
    if not hits and corpus.tokeniser.kind == "whitespace":
        notes.append("With whitespace tokens, case counts, and punctuation is part of its word.")
    return notes


def lines(hits: Hits, chosen: range, context: int = CONTEXT, side: int | None = None) -> Table:
    """For people, each side may be cut to so many characters."""
    found = [hits.hit(at, context) for at in chosen]
    lefts = [hit.left.rstrip()[-side if side else 0 :] for hit in found]
    return Table(
        Column("file", None, [hit.file for hit in found]),
        Column("line", None, [hit.line for hit in found]),
        Column(None, "line", [place(hit, hits) for hit in found]),
        Column("left", None, [hit.left for hit in found]),
        Column(None, "left", lefts, is_flush_right=True),
        Column("match", "match", [hit.match for hit in found]),
        Column("right", None, [hit.right for hit in found]),
        Column(None, "right", [hit.right.lstrip()[:side] for hit in found]),
    )


def concordance(hits: Hits, top: int | None) -> Report:
    return Report(how_often(hits), lines(hits, range(len(hits))[:top]))


def tallied(hits: Hits, word: int) -> Sequence[Form]:
    """The whole matches for 0, and otherwise what stood for that word of the pattern."""
    if word > (most := len(hits.pattern.words)):
        raise SettingError(
            f"The pattern has {figures.counted(most, 'word')}. Give a number from 1 to {most}."
        )
    return hits.fillers(word - 1) if word else hits.forms()


def forms(
    hits: Hits,
    found: Sequence[Form],
    word: int,
    join: Callable[[list[str]], str],
    top: int | None = None,
) -> Report:
    rows, name = len(range(len(found))[:top]), "filler" if word else "form"
    counts = Lazy(rows, lambda at: found[at].count)
    table = Table(
        Column(name, name, Lazy(rows, lambda at: join(list(found[at].words)))),
        figure("count", counts),
        Column(None, "share", Lazy(rows, lambda at: 100 * counts[at] / len(hits)), "%.1f%%"),
        _bars(rows, lambda at: counts[at] / counts[0]),
    )
    of = f"word {word} of {quoted(hits)}" if word else quoted(hits)
    size = figures.counted(len(hits), "hit")
    return Report(f"{figures.counted(len(found), name)} of {of}, in {size}", table)


def _bars(rows: int, share: Callable[[int], float]) -> Column:
    return Column(None, "", Lazy(rows, share), partial(figures.bar, width=20), is_bar=True)


def dispersion(
    hits: Hits, found: Dispersion, top: int | None = None, cells: int = _PLOT_CELLS
) -> Report:
    """A row for each document that has a hit. Each plot has its own scale."""
    numbers, rates = found.having, found.per_thousand
    rows = len(numbers[:top])
    names = Lazy(rows, lambda at: hits.documents[numbers[at]].name)
    folders = {file.removesuffix(PurePath(file).name) for file in hits.documents.files}
    folder = min(folders) if max(folders).startswith(min(folders)) else ""  # That all are in.

    def plot(at: int) -> str:
        parts = found.plot(numbers[at], cells).tolist()
        most = max(*parts, 4)
        return "".join(_HEIGHTS[-(-part * (len(_HEIGHTS) - 1) // most)] for part in parts)

    table = Table(
        Column("document", None, names),
        Column(None, "document", Lazy(rows, lambda at: names[at].removeprefix(folder))),
        figure("count", Lazy(rows, lambda at: int(found.hits[numbers[at]]))),
        figure("words", Lazy(rows, lambda at: int(found.words[numbers[at]]))),
        Column(
            "per_thousand", "per 1,000", Lazy(rows, lambda at: float(rates[numbers[at]])), "%.2f"
        ),
        Column(None, "from start to end", Lazy(rows, plot)),
    )
    summary = how_often(hits)
    if len(hits.documents) > 1 and (deviation := found.deviation) is not None:
        summary += f", in {len(numbers):,} of {len(hits.documents):,} documents; DP {deviation:.3f}"
    return Report(summary, table, [summary])


def longest(corpus: Corpus, matches: Sequence[Match]) -> Report:
    """In the order of the sentence, each with the first place that has it."""

    @cache
    def first(at: int) -> tuple[Hit, Hits]:
        hits = corpus.find(pattern_of(matches[at].words, corpus.tokeniser))
        return hits[0], hits

    table = Table(
        Column("match", "match", [match.text for match in matches]),
        Column("start", None, [match.start for match in matches]),
        Column("end", None, [match.end for match in matches]),
        figure("tokens", [len(match.words) for match in matches]),
        figure("count", [match.count for match in matches]),
        Column("file", None, Lazy(len(matches), lambda at: first(at)[0].file)),
        Column("line", None, Lazy(len(matches), lambda at: first(at)[0].line)),
        Column(None, "first at line", Lazy(len(matches), lambda at: place(*first(at)))),
    )
    notes = [] if matches else ["The corpus has none of these words."]
    return Report("The longest parts that the corpus has", table, notes=notes)
