"""The counts as a whole: an overview, the vocabulary, the commonest n-grams, a grid, and plots."""

import math
from collections.abc import Mapping, Sequence
from operator import attrgetter

import smoothlab
from smoothlab import END, FIRST_WORD, UNKNOWN, Model, Occurrences, SettingError, exploration
from smoothlab.output import Column, Lazy, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import Report, alike, bars, figure

GRIDS = ("counts", "probabilities", "reconstituted")
SORTS = ("count", "unsmoothed", "smoothed", "words")

_HIDDEN_SHOWN = 20
_CONCORDANCE_LINES = 10_000


def overview(model: Model) -> Report:
    found = exploration.overview(model)
    sizes = {"sentence": found.sentences, "word": found.words, "type": found.types}
    summary = [", ".join(figures.counted(n, noun) for noun, n in sizes.items() if n)]
    summary.append(exploration.vocabulary_contents(model))
    if hidden := found.hidden:
        some = " ".join([*hidden[:_HIDDEN_SHOWN], "…"][: len(hidden)])
        summary.append(f"{figures.counted(len(hidden), 'type')} became <unk>: {some}")
    orders, ngrams, once = zip(*found.orders, strict=True)
    columns = [figure("order", orders), figure("n-grams", ngrams)]
    if model.has_counts:
        shares = [singles / max(1, every) for singles, every in zip(once, ngrams, strict=True)]
        columns += [figure("singletons", once), Column(None, "share", shares, figures.percent)]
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
    return Report(exploration.vocabulary_contents(model), table)


def ngrams(
    model: Model,
    order: int,
    top: int | None,
    containing: str = "",
    sort: str = "count",
    reverse: bool = False,
) -> Report:
    model.require_counts()
    name = figures.ngram_name(order)
    if (length := len(model.tokeniser.split(containing))) > order:
        raise SettingError(
            f"The phrase has {length} tokens, so it is longer than the order, {order}, and no "
            f"{name} can hold it. Give a shorter phrase, or an order of at least {length}."
        )
    found = exploration.commonest(model, order, top, containing)
    found.sort(key=attrgetter(sort), reverse=(sort != "words") != reverse)
    table = Table(
        Column("n-gram", "n-gram", [" ".join(ngram.words) for ngram in found]),
        figure("count", [ngram.count for ngram in found]),
        alike("unsmoothed P", [ngram.unsmoothed for ngram in found]),
        alike("smoothed P" if model.method.normalised else "score", [n.smoothed for n in found]),
    )
    kind = f"{name}s with “{containing}”" if containing else f"{name}s"
    return Report(
        f"The {top:,} commonest {kind}" if len(found) == top else f"All {len(found):,} {kind}",
        table,
        notes=[f"No {order}-gram contains {containing!r}."] if containing and not found else [],
        data=lambda: list(map(vars, found)),
    )


def grid(model: Model, sentence: str, kind: str, most: int = 30) -> Report:
    """A row for each history and a column for each word. The corner names the figures."""
    model.require_counts()
    found = exploration.grid(model, sentence, most)
    corner = "scores" if kind == "probabilities" and not model.method.normalised else kind
    histories = [" ".join(history) or None for history in found.histories]
    table = Table(
        Column(corner, corner, histories, absent="(start)"),
        *map(alike, found.words, getattr(found, kind).T.tolist()),
    )
    tokens = model.reader.sentence(sentence)[0]
    is_cut = len(tokens) - (not model.scores_end) > most
    return Report(
        f"Grid of the first {most} tokens" if is_cut else "Grid: each word after each history",
        table,
        notes=[f"The grid takes the first {most} tokens."] if is_cut else [],
        data=lambda: found._asdict() | {name: getattr(found, name).tolist() for name in GRIDS},
    )


def concordance(model: Model, found: Occurrences) -> Report:
    lines = list(map(found.line, range(min(len(found), _CONCORDANCE_LINES))))
    parts = (
        Column(name, name, [model.tokeniser.join(getattr(line, name)) for line in lines])
        for name in ("before", "phrase", "after")
    )
    table = Table(figure("sentence", [line.sentence + 1 for line in lines]), *parts)
    cut = [f"It has the first {len(lines):,} of {len(found):,} lines."]
    return Report("Concordance", table, notes=cut if len(lines) < len(found) else [])


def points(title: str, axes: Mapping[str, Sequence[float]], *summary: str) -> Report:
    """A plot's data."""
    return Report(title, Table(*map(alike, axes, map(tuple, axes.values()))), summary)


def zipf(model: Model) -> Report:
    ranks, counts = exploration.rank_frequencies(model)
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
