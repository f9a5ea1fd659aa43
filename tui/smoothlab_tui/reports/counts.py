"""The counts as a whole: an overview, the vocabulary, the commonest n-grams, a grid, and plots."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import smoothlab
from smoothlab import END, FIRST_WORD, UNKNOWN, Model, SettingError, exploration
from smoothlab.exploration import Ngram, NgramList
from smoothlab.output import Column, Lazy, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import Report, alike, bars, figure

GRIDS = ("counts", "probabilities", "reconstituted")

_HIDDEN_SHOWN = 20
_SAMPLED = 1000
_PAGE = 64  # N-grams that are looked up together.


def overview(model: Model) -> Report:
    found = exploration.overview(model)
    sizes = {"sentence": found.sentences, "token": found.words, "type": found.types}
    summary = [", ".join(figures.counted(n, noun) for noun, n in sizes.items() if n)]
    summary.append(model.vocabulary_contents)
    if hidden := found.hidden:
        some = " ".join([*hidden[:_HIDDEN_SHOWN], "…"][: len(hidden)])
        summary.append(f"{figures.counted(len(hidden), 'type')} became <unk>: {some}")
    orders, ngrams, once = zip(*found.orders, strict=True)
    columns = [figure("order", orders), figure("n-grams", ngrams)]
    if model.has_counts:
        shares = [singles / max(1, every) for singles, every in zip(once, ngrams, strict=True)]
        columns += [figure("singletons", once), Column(None, "share", shares, "{:.1%}".format)]
        columns.append(bars(shares, 16, most=1))
    else:
        columns.append(Column("singletons", None, once))
    data = found._asdict() | {
        "vocabulary_size": model.vocabulary_size,
        "orders": [order._asdict() for order in found.orders],
    }
    return Report(f"Overview of {model.corpus.name}", Table(*columns), summary, data=lambda: data)


def vocabulary(model: Model) -> Report:
    """The outcomes, and then the words that became <unk>."""
    hidden = exploration.overview(model).hidden
    markers = [marker for marker in (END, UNKNOWN) if model.outcomes[marker]]
    size = len(markers) + model.vocabulary.types

    def id_of(at: int) -> int:
        return markers[at] if at < len(markers) else at - len(markers) + FIRST_WORD

    def word(at: int) -> str:
        return model.vocabulary.words[id_of(at)] if at < size else hidden[at - size]

    def count(at: int) -> int | None:
        return int(model.counts.count[id_of(at)]) if at < size and model.has_counts else None

    rows, title = size + len(hidden), "count" if model.has_counts else None
    table = Table(
        Column(None, "", Lazy(rows, lambda at: at + 1 if at < size else None), figures.number, ""),
        Column("outcome", "outcome", Lazy(rows, word)),
        Column("count", title, Lazy(rows, count), figures.number, absent="is <unk>"),
    )
    return Report(model.vocabulary_contents, table)


def ngrams(found: NgramList, top: int | None = None) -> Report:
    @lru_cache(maxsize=4)
    def page(number: int) -> list[Ngram]:
        return found[number * _PAGE : (number + 1) * _PAGE]

    rows = (
        Lazy(len(found), lambda at: page(at // _PAGE)[at % _PAGE]) if top is None else found[:top]
    )

    def column(read: Callable[[Ngram], Any]) -> Sequence[Any]:
        return Lazy(len(rows), lambda at: read(rows[at])) if top is None else list(map(read, rows))

    def probabilities(name: str, read: Callable[[Ngram], float]) -> Column:
        """All to as many places as the first need. One that is smaller still has its own."""
        sample = list(map(read, found[:_SAMPLED] if top is None else rows))
        usual, least = figures.number_column(sample), min(filter(None, sample), default=0)

        def shown(value: float) -> str:
            return figures.number(value) if 0 < value < least else usual(value)

        return Column(name, name, column(read), shown)

    smoothed = "smoothed P" if found.model.method.normalised else "score"
    table = Table(
        Column("n-gram", "n-gram", column(lambda ngram: " ".join(ngram.words))),
        figure("count", column(attrgetter("count"))),
        probabilities("unsmoothed P", attrgetter("unsmoothed")),
        probabilities(smoothed, attrgetter("smoothed")),
    )
    title, phrase = figures.counted(len(found), figures.ngram_name(found.order)), found.containing
    return Report(
        f"{title} with “{phrase}”" if phrase else title,
        table,
        notes=[f"No {found.order}-gram contains {phrase!r}."] if phrase and not found else [],
        data=lambda: list(map(vars, rows)),
    )


def ngram_list(
    model: Model, order: int, containing: str, sort: str, reverse: bool, punctuation: bool
) -> NgramList:
    found = NgramList(model, order, containing, sort, reverse, punctuation)
    if (length := found.phrase_length) > order:
        raise SettingError(
            f"The phrase has {length} tokens, so it is longer than the order, {order}, and no "
            f"{figures.ngram_name(order)} can hold it. Give a shorter phrase, or an order of at "
            f"least {length}."
        )
    return found


def grid(model: Model, sentence: str, kind: str, most: int = 30) -> Report:
    """A row for each history and a column for each word. The corner names the figures."""
    model.require_counts()
    found = exploration.grid(model, sentence, most)
    corner = "scores" if kind == "probabilities" and not model.method.normalised else kind
    histories = [" ".join(history) or None for history in found.histories]
    cells = getattr(found, kind)
    shown = figures.number_column(cells.ravel().tolist(), digits=3)
    table = Table(
        Column(corner, corner, histories, absent="(start)"),
        *(
            Column(word, word, column, shown)
            for word, column in zip(found.words, cells.T.tolist(), strict=True)
        ),
    )
    tokens = model.reader.sentence(sentence)[0]
    is_cut = len(tokens) - (not model.scores_end) > most
    return Report(
        f"Grid of the first {most} tokens" if is_cut else "Grid: each word after each history",
        table,
        notes=[f"The grid takes the first {most} tokens."] if is_cut else [],
        data=lambda: found._asdict() | {name: getattr(found, name).tolist() for name in GRIDS},
    )


def points(title: str, axes: Mapping[str, Sequence[float]], *summary: str) -> Report:
    """A plot's data."""
    return Report(title, Table(*map(alike, axes, map(tuple, axes.values()), strict=True)), summary)


def zipf(model: Model, punctuation: bool = True) -> Report:
    ranks, counts = exploration.rank_frequencies(model, punctuation)
    if not len(ranks):
        raise SettingError("Every word became <unk>. Choose another rule for it.")
    return points("Rank against frequency", {"rank": ranks.tolist(), "count": counts.tolist()})


def counts_of_counts(model: Model, order: int) -> Report:
    found = model.counts.frequencies(order)
    if len(r := found.r.tolist()) < 2:
        raise SettingError("A line needs two different counts. Try a lower order.")
    fit = smoothlab.fit_line(found)
    fitted = [math.exp(fit.intercept) * x**fit.slope for x in r]
    adjusted = exploration.adjusted_counts(model, order)[1:]
    r_star = {
        "raw r*": [float(row.raw or 0) for row in adjusted],
        "smoothed r*": [row.smoothed for row in adjusted],
    }
    return points(
        f"N_r: how many {figures.ngram_name(order)}s were seen r times",
        {"r": r, "N_r": found.n.tolist(), "Z_r": fit.z.tolist(), "fit": fitted, **r_star},
        f"fit, slope {fit.slope:.2f}",
    )
