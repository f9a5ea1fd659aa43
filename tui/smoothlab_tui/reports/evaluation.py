"""Perplexity on a test text: of one model, of every method, or of several models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from smoothlab import (
    Model,
    Perplexity,
    Sentences,
    SharedVocabulary,
    TunedOn,
    fingerprint,
    repeated_share,
)
from smoothlab.comparison import Compared, compare, ranked
from smoothlab.output import Column, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.figures import counted
from smoothlab_tui.reports.methods import method_columns, method_title
from smoothlab_tui.reports.report import Report, capped_bars, figure

_SET_ASIDE = "at the defaults, as tuning saw this text"
_FIELDS = (
    *("perplexity", "perplexity_known", "tokens", "unknown", "unknown_rate", "sentences"),
    *("log10_probability", "zeros"),
)
_AS_WRITTEN = ("bits_per_byte", "bits_per_word", "bytes", "words")


def leaving_out(model: Model, test: Sentences | float) -> tuple[Model, Sentences, list[str]]:
    """For a share: the model of the rest of the corpus, the share's sentences, and any caution."""
    if not isinstance(test, float):
        return model, test, []
    rest, part = model.corpus.split(test)
    model, notes = Model(rest, model.settings), []
    if (repeated := repeated_share(model.counts, part.within(model.vocabulary).tokens[1:])) > 0.5:
        notes.append(
            f"{repeated:.0%} of the test text is repeated in the rest of the corpus. "
            "Text that repeats less will have a higher perplexity."
        )
    return model, list(map(part.sentence, range(part.sentences))), notes


def unflattered(model: Model, test: Sentences | float) -> tuple[Model, list[str]]:
    """Without the values that were tuned on this test text, and with a note if there were any."""
    tuned_on = model.settings.tuned_on
    if tuned_on is None or not _overlaps(tuned_on, model, test):
        return model, []
    which = f"{method_title(model.settings.method)}: {', '.join(tuned_on.parameters)}"
    if not model.has_counts:
        return model, [f"{which} tuned on this text, which flatters it, and fixed by pruning."]
    return model.vary(**dict.fromkeys(tuned_on.parameters)), [f"{which} {_SET_ASIDE}."]


def _overlaps(tuned_on: TunedOn, model: Model, test: Sentences | float) -> bool:
    if isinstance(test, float):
        return tuned_on.overlaps(test, model.vocabulary)
    # Without a fingerprint the text, which may be a pipe, needs no reading.
    return bool(tuned_on.fingerprint) and tuned_on.overlaps(
        model.reader.stream(test), model.vocabulary
    )


def perplexity(result: Perplexity) -> Report:
    data = _fields(result) | {name: getattr(result, name) for name in _AS_WRITTEN}
    table = Table(*(figure(name, [value]) for name, value in data.items()))
    return Report("Perplexity", table, data=lambda: data)


def perplexity_in_words(result: Perplexity, scores_end: bool) -> Table:
    """The same with a line for each figure, and what it is over."""
    ends = result.sentences if scores_end else 0
    own = result.tokens - ends
    in_text = counted(own, "word") if result.words in (0, own) else f"{own:,} in the text"
    made_of = f"{in_text} + {counted(ends, 'end marker')}"
    names = ["perplexity", "without unknown words", "unknown rate", "log10 P"]
    values = [*map(figures.perplexity, (result.perplexity, result.perplexity_known))]
    values += [figures.percent(result.unknown_rate), f"{result.log10_probability:.3f}"]
    over = [
        f"({result.tokens:,} tokens: {made_of})",
        f"({counted(result.tokens - result.unknown, 'token')})",
        f"({counted(result.unknown, 'token')})",
        f"({counted(result.sentences, 'sentence')})",
    ]
    if result.bytes and result.words:
        caution = "; unknown words flatter this, as none is spelt out" if result.unknown else ""
        names += ["bits per written word", "bits per byte"]
        values += [f"{result.bits_per_word:.3f}", f"{result.bits_per_byte:.3f}"]
        over += [
            f"({counted(result.words, 'word')})",
            f"({counted(result.bytes, 'byte')}{caution})",
        ]
    return Table(Column(None, "", names), Column(None, "", values, str), Column(None, "", over))


def _fields(result: Perplexity | None) -> dict[str, Any]:
    if result is None:
        return dict.fromkeys(_FIELDS[:2])
    return {name: getattr(result, name) for name in _FIELDS}


def of_methods(
    model: Model,
    test: Sentences | float,
    others: Iterable[Model] = (),
    heldout: Sentences | float | None = None,
    only: Sequence[str] = (),
) -> Report:
    """Every method, or `only` some: with values from `model` or `others`, or tuned on `heldout`."""
    if not model.has_counts:  # A table of probabilities has only its own figure.
        result = model.perplexity(leaving_out(model, test)[1])
        report = _ranking([Compared(model.settings.method, result, [])], "method", {})
        return report._replace(notes=unflattered(model, test)[1])
    fair = {each.settings.method: unflattered(each, test) for each in (model, *others)}
    given = {name: each.settings.parameters for name, (each, _) in fair.items()}
    notes = [note for _, found in fair.values() for note in found]
    model, test, cautions = leaving_out(fair[model.settings.method][0], test)
    notes += cautions
    if heldout is not None and not isinstance(heldout, float):
        sample = fingerprint(model.reader.stream(heldout), model.vocabulary)
        if _overlaps(TunedOn("", (), sample), model, test):
            heldout, notes = None, [*notes, "Nothing is tuned: the held-out text is test text too."]
    results, untuned = compare(model, test, parameters=given, only=only), {}
    if heldout is not None:
        untuned = {name: result.perplexity_known for name, result, _ in results if result}
        results = compare(model, test, heldout, given, only)
    return _ranking(results, "method", untuned)._replace(notes=notes)


def of_models(names: Sequence[str], models: Sequence[Model], test: Sentences) -> Report:
    models, notes = zip(*(unflattered(model, test) for model in models), strict=True)
    shared = SharedVocabulary(models)
    types = shared.reader.vocabulary.types
    for model, remarks in zip(models, notes, strict=True):
        if lacked := types - model.vocabulary.types:
            remarks.append(f"It lacks {lacked:,} of the {types:,} words, which share its <unk>.")
    return _ranking(
        map(Compared, names, shared.perplexities(test), notes, strict=True), "model", {}
    )


def _ranking(results: Iterable[Compared], key: str, untuned: Mapping[str, float]) -> Report:
    """Best first. `untuned` has each method's perplexity on known words before it was tuned."""
    rows = ranked(results)
    names = [row.method for row in rows]

    def column(name: str, values: Sequence[float | None]) -> Column:
        return Column(name, name, values, figures.amount_column(values))

    def each(field: str) -> list[float | None]:
        return [getattr(row.result, field) if row.result else None for row in rows]

    rates = each("unknown_rate")
    columns = [
        *(method_columns(names) if key == "method" else [Column(key, key, names)]),
        column("perplexity (known words)", each("perplexity_known")),
        capped_bars(each("perplexity_known"), 16),
        column("perplexity (all)", each("perplexity")),
        Column("unknown %", None, [rate and 100 * rate for rate in rates]),
        Column(None, "unknown", rates, figures.percent),
    ]
    without = [row.without_memory and row.without_memory.perplexity_known for row in rows]
    if any(without):
        name = "without memory (known words)"
        shown = figures.amount_column(each("perplexity_known"))  # To be read beside those.
        columns.append(Column(name, name, without, shown, absent=""))
    if untuned:
        columns.append(column("untuned (known words)", list(map(untuned.get, names))))
    data = [
        {key: name}
        | _fields(row.result)
        | ({"perplexity_known_untuned": untuned.get(name)} if untuned else {})
        | ({"without_memory": _fields(row.without_memory)} if row.without_memory else {})
        | {"notes": row.notes}
        for name, row in zip(names, rows, strict=True)
    ]
    row_notes = [(row.method, row.notes) for row in rows]
    size = counted(rows[0].result.tokens if rows[0].result else 0, "token")
    summary = f"{size}. Ranked on known words, as {key}s differ widely on <unk>."
    return Report("Perplexity", Table(*columns), [summary], row_notes=row_notes, data=lambda: data)
