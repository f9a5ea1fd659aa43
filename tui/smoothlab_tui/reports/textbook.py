"""The textbook's tables: the whole vocabulary, r*, smoothing's effect, and perplexity's curves."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from smoothlab import Floats, Model, Sentences, exploration
from smoothlab.explanation import Context, short_fraction
from smoothlab.output import Column, Table
from smoothlab_tui.reports import evaluation, figures
from smoothlab_tui.reports.counts import GRIDS
from smoothlab_tui.reports.report import Report, bars, figure

TABLES = (*GRIDS, "good-turing")
CURVES = ("order", "size")


def table(model: Model, kind: str, most: int = 40) -> Report:
    if kind == "good-turing":
        return good_turing(model, model.order)
    found = exploration.whole_table(model, most)
    seen = found.history_counts
    cells, totals = {
        "counts": (found.counts, seen),
        "probabilities": (found.probabilities, found.row_sums),
        "reconstituted": (found.probabilities * seen[:, np.newaxis], found.row_sums * seen),
    }[kind]
    shown = figures.number_column(cells.ravel().tolist(), digits=3)
    if cells[cells > 0].min(initial=1) < 1e-3:
        shown = figures.ranked_column([*cells.ravel().tolist(), *totals.tolist()])
    columns = list(zip(found.words, cells.T.tolist(), strict=True))
    if found.words_left_out:
        columns.append(("(others)", (totals - cells.sum(axis=1)).clip(0).round(12).tolist()))
    # With a word of that name, this would otherwise be a second column called total.
    columns.append(("(total)" if "total" in found.words else "total", totals.tolist()))
    corner = "scores" if kind == "probabilities" and not model.method.normalised else kind
    histories = [" ".join(history) or None for history in found.histories]
    left_out = {"histories": found.histories_left_out, "words": found.words_left_out}
    cut = [f"the {most} commonest of {most + n:,} {noun}" for noun, n in left_out.items() if n]
    return Report(
        f"{corner.capitalize()}: each word after each history",
        Table(
            Column(corner, corner, histories, absent="(any)"),
            *(Column(name, name, values, shown) for name, values in columns),
        ),
        notes=[f"It has {' and '.join(cut)}."] if cut else [],
        data=lambda: {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in found._asdict().items()
        },
    )


def good_turing(model: Model, order: int) -> Report:
    r, n_r, raw, probability, smoothed = zip(
        *exploration.adjusted_counts(model, order), strict=True
    )
    tokens = figures.counted(model.counts.frequencies(order).tokens, figures.ngram_name(order))
    return Report(
        f"Good-Turing: N = {tokens}",
        Table(
            figure("r", r),
            figure("N_r", n_r),
            *_exact("raw r*", raw),
            *_exact("raw r*/N", probability),
            Column("smoothed r*", "smoothed r*", smoothed, figures.number_column(smoothed, 3)),
        ),
        ["N_r were seen r times. Raw r* = (r + 1) × N_(r+1) / N_r."],
    )


def _exact(name: str, values: Sequence[Fraction | None]) -> tuple[Column, Column]:
    """People get fractions, if all of them can be read."""
    numbers = [None if value is None else float(value) for value in values]
    if all(not value or value.denominator == 1 or short_fraction(value) for value in values):
        return Column(name, None, numbers), Column(None, name, values, str)
    shown = figures.number_column(numbers, 3)
    return Column(name, None, numbers), Column(None, name, numbers, shown)


def smoothing(model: Model, context: Context, row: Floats, most: int, keeping: int = 0) -> Report:
    """`row` is the distribution after the context's history."""
    found = exploration.shares(model, context.ids[:-1], row, most, keeping)
    before, after = [each.before for each in found], [each.after for each in found]
    names = [
        each.word or f"+{each.types:,} {'seen' if each.count_seen else 'unseen'}" for each in found
    ]
    unseen = sum(each.after for each in found if not each.count_seen)
    summary = f"Unseen words had 0, and now have {figures.percent(unseen)}."
    if not context.total:
        summary = "This history was never seen: unsmoothed, it has no distribution."
    elif not model.method.normalised:
        summary = f"These are scores: they sum to {sum(after):.3g}, not to 1."
    shown = figures.ranked_column([*before, *after])
    given = f" | {' '.join(context.history)}" if context.history else ""
    return Report(
        f"P(word{given}), before and after smoothing",
        Table(
            Column("word", "word", names),
            figure("count", [each.count_seen for each in found]),
            Column("before", "before", before, shown),
            bars(before, 20, most=1),  # One scale, which stays put as a parameter turns.
            Column("after", "after", after, shown),
            bars(after, 20, most=1),
        ),
        [summary],
    )


def curve(model: Model, test: Sentences | float, against: str) -> Report:
    model.require_counts()
    model, notes = evaluation.unflattered(model, test)
    model, text, cautions = evaluation.leaving_out(model, test)
    by_order = against == "order"
    measure = exploration.perplexity_by_order if by_order else exploration.perplexity_by_size
    points = measure(model, text)
    known = [point.result.perplexity_known for point in points]
    summary = f"On the {points[0].result.tokens - points[0].result.unknown:,} known test tokens."
    name, title = ("order", "order") if by_order else ("training words", "training tokens")
    return Report(
        f"{model.method.title}: perplexity against {title}",
        Table(
            figure(name, [point.at for point in points])._replace(title=title),
            Column("perplexity", "perplexity", known, figures.amount_column(known)),
            bars(known, 24),
        ),
        [summary if by_order else f"{summary} V is the same throughout."],
        notes + cautions,
    )
