"""Perplexity on a test text: of one model, of every method, or of several models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from smoothlab import Model, Perplexity, Sentences
from smoothlab.comparison import Compared, ranked
from smoothlab.output import Column, Table
from smoothlab.ranking import SharedVocabulary
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.figures import counted
from smoothlab_tui.reports.methods import method_columns
from smoothlab_tui.reports.report import Report, bars, figure

_FIELDS = (
    *("perplexity", "perplexity_known", "tokens", "unknown", "unknown_rate", "sentences"),
    *("log10_probability", "zeros"),
)


def leaving_out(model: Model, share: float) -> tuple[Model, list[list[str]]]:
    """The model of the rest of the corpus, and the sentences of this share to test it on."""
    rest, part = model.corpus.split(share)
    sentences = list(map(part.sentence, range(part.sentences)))
    return Model(rest, model.settings), sentences


def perplexity(result: Perplexity) -> Report:
    data = _fields(result)
    table = Table(*(figure(name, [value]) for name, value in data.items()))
    return Report("Perplexity", table, data=lambda: data)


def perplexity_in_words(result: Perplexity, scores_end: bool) -> Table:
    """The same with a line for each figure, and what it is over."""
    ends = result.sentences if scores_end else 0
    made_of = f"{counted(result.tokens - ends, 'word')} + {counted(ends, 'end marker')}"
    names = "perplexity", "without unknown words", "unknown rate", "log10 P"
    values = [*map(figures.perplexity, (result.perplexity, result.perplexity_known))]
    values += [figures.percent(result.unknown_rate), f"{result.log10_probability:.3f}"]
    over = (
        f"({result.tokens:,} tokens: {made_of})",
        f"({counted(result.tokens - result.unknown, 'token')})",
        f"({counted(result.unknown, 'token')})",
        f"({counted(result.sentences, 'sentence')})",
    )
    return Table(Column(None, "", names), Column(None, "", values, str), Column(None, "", over))


def _fields(result: Perplexity | None) -> dict[str, Any]:
    if result is None:
        return dict.fromkeys(_FIELDS[:2])
    return {name: getattr(result, name) for name in _FIELDS}


def of_models(names: Sequence[str], models: Sequence[Model], test: Sentences) -> Report:
    shared = SharedVocabulary(models)
    types, results = shared.reader.vocabulary.types, []
    for name, model, result in zip(names, models, shared.perplexities(test), strict=True):
        lacked = types - model.vocabulary.types
        note = f"It lacks {lacked:,} of the models' {types:,} words, which share its <unk>."
        results.append(Compared(name, result, [note] if lacked else []))
    return ranking(results, "model")


def ranking(
    results: Iterable[Compared], key: str = "method", untuned: Mapping[str, float] | None = None
) -> Report:
    """Best first. `untuned` has each method's perplexity on known words before it was tuned."""
    rows = ranked(results)
    names = [row.method for row in rows]

    def column(name: str, values: Sequence[float | None]) -> Column:
        return Column(name, name, values, figures.amount)

    def each(field: str) -> list[float | None]:
        return [getattr(row.result, field) if row.result else None for row in rows]

    rates = each("unknown_rate")
    columns = [
        *(method_columns(names) if key == "method" else [Column(key, key, names)]),
        column("perplexity (known words)", each("perplexity_known")),
        bars(each("perplexity_known"), 16),
        column("perplexity (all)", each("perplexity")),
        Column("unknown %", None, [rate and 100 * rate for rate in rates]),
        Column(None, "unknown", rates, figures.percent),
    ]
    if untuned:
        columns.append(column("untuned (known words)", list(map(untuned.get, names))))
    data = [
        {key: name}
        | _fields(result)
        | ({"perplexity_known_untuned": untuned.get(name)} if untuned else {})
        | {"notes": notes}
        for name, result, notes in rows
    ]
    row_notes = [(row.method, row.notes) for row in rows]
    return Report("Perplexity", Table(*columns), row_notes=row_notes, data=lambda: data)
