"""The tables that textbooks print: every word after every history, and Good-Turing's r*."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, cast

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.exploration.ngrams import look_up
from smoothlab.methods.catalogue.good_turing import GoodTuring
from smoothlab.methods.query import Query
from smoothlab.model.model import Model
from smoothlab.support.arrays import Floats, Ints, best
from smoothlab.text.vocabulary import ABSENT, FIRST_WORD


class WholeTable(NamedTuple):
    """A row for each history that was seen, and a column for each outcome."""

    histories: list[tuple[str, ...]]
    words: list[str]
    counts: Ints
    probabilities: Floats
    history_counts: Ints  # c(h).
    row_sums: Floats  # Of the probabilities, over every outcome: those left out as well.
    histories_left_out: int
    words_left_out: int


class AdjustedCount(NamedTuple):
    r: int
    n_r: int
    raw: Fraction | None  # Turing's r*. For r = 0 there is none if every n-gram was seen.
    raw_probability: Fraction | None  # That over N: one n-gram's share among all of this order.
    smoothed: float  # The r* that the method `good-turing` uses.


class Share(NamedTuple):
    """What one word, or several together, have of a history's probability."""

    word: str | None
    types: int
    count_seen: int
    before: float | None  # None if the history was never seen.
    after: float


def whole_table(model: Model, most: int = 40) -> WholeTable:
    """Where there are over `most` histories or outcomes, it takes the commonest."""
    counts, order = model.counts, model.order
    span = counts.history_span(order)
    is_history = counts.widths(span) > 0
    totals = counts.total[span] * is_history
    rows = best(totals, most)
    rows = np.sort(rows[totals.take(rows) > 0])
    if not len(rows):
        raise SettingError(f"No sentence is long enough for order {order}. Choose a lower one.")
    histories = counts.spell(span.start + rows, order - 1).tolist()
    outcomes = np.flatnonzero(model.outcomes)
    chosen = outcomes.take(best(counts.count.take(outcomes), most)).tolist()
    words = sorted(chosen, key=lambda word: (word < FIRST_WORD, word))
    found, nodes = look_up(model, [(*history, word) for history in histories for word in words])
    probabilities, spelled = found.reshape(len(rows), -1), model.vocabulary.words
    sums = probabilities.sum(axis=1)
    if len(words) < len(outcomes):
        queries = (Query.after(counts, order, history) for history in histories)
        sums = np.array([model.method.distribution(query).sum() for query in queries])
    return WholeTable(
        [tuple(spelled[word] for word in history) for history in histories],
        [spelled[word] for word in words],
        counts.count.take(nodes).reshape(probabilities.shape),
        probabilities,
        totals.take(rows),
        sums,
        int(is_history.sum()) - len(rows),
        len(outcomes) - len(words),
    )


def adjusted_counts(model: Model, order: int) -> list[AdjustedCount]:
    """Good-Turing's table for one order, from r = 0, whatever the model's own method."""
    chosen = model.settings.method == GoodTuring.name
    smoother = model if chosen else model.vary(method=GoodTuring.name, prune=())
    estimate = cast(GoodTuring, smoother.vary(estimator="simple").method).estimate(order)
    seen = estimate.counts

    def row(r: int, n_r: int, smoothed: float) -> AdjustedCount:
        if not n_r:
            return AdjustedCount(r, 0, None, None, smoothed)
        raw = Fraction((r + 1) * seen.at(r + 1), n_r)
        return AdjustedCount(r, n_r, raw, raw / max(1, seen.tokens), smoothed)

    rows = map(row, seen.r.tolist(), seen.n.tolist(), estimate.seen.tolist(), strict=True)
    return [row(0, int(estimate.unseen_types), estimate.unseen), *rows]


def shares(
    model: Model, history: Sequence[int], row: Floats, most: int, keeping: int = ABSENT
) -> list[Share]:
    """A history's distribution `row`, beside the unsmoothed one: seen words, and then unseen ones.

    It has about `most` shares, one of them the word `keeping`. The rest of each kind are summed.
    """
    counts, node = model.counts, model.counts.node(history)
    seen, total = np.zeros(len(row), np.int64), 0
    if not history:
        seen, total = counts.count[: len(row)] * model.outcomes, counts.tokens
    elif node != ABSENT:
        children = counts.children(node)
        seen[counts.last_words(children, len(history) + 1)] = counts.count.take(children)
        total = int(counts.total[node])

    def share(word: str | None, ids: Ints) -> Share:
        count = int(seen.take(ids).sum())
        before = count / total if total else None
        return Share(word, len(ids), count, before, float(row.take(ids).sum()))

    def listed(ids: Ints, rank_by: Floats | Ints, room: int) -> list[Share]:
        named = ids.take(best(rank_by.take(ids), max(1, room - (len(ids) > room)))).tolist()
        if keeping not in named and keeping in ids:
            named[-1] = keeping
        rest = ids[~np.isin(ids, named)]
        found = [share(model.vocabulary.words[word], np.array([word])) for word in named]
        return [*found, share(None, rest)] if len(rest) else found

    present, absent = np.flatnonzero(seen), np.flatnonzero(model.outcomes & (seen == 0))
    first = listed(present, seen, most - min(len(absent), max(2, most // 3)))
    return first + listed(absent, row, most - len(first))
