"""Scored lines in each output format. Text is made a column at a time, which is the fast way."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from smoothlab.arrays import Array, offsets
from smoothlab.escaping import inert
from smoothlab_tui import figures, tables
from smoothlab_tui.cli.output import Layout, as_json
from smoothlab_tui.cli.scored import Fractions, ScoredLines, bits

_IN_FULL = f"%.{figures.DATA_DIGITS}g"
_OWN_FIELDS = {
    *("line", "text", "log10_probability", "log10_score", "fraction", "bits", "perplexity"),
    *("tokens", "unknown", "blame", "normalised", "position", "token", "order"),
}


class Column(NamedTuple):
    name: str  # For programs. Empty if the column is only for people.
    title: str  # For people. Empty if it is only for programs.
    values: Array | Sequence[str]  # An array holds figures or flags.
    pattern: str = "%d"  # Of a figure, for people.


def written(blocks: Iterable[ScoredLines], style: str, per_word: bool) -> Iterator[str]:
    """The output, a piece for each block."""
    fractions = Fractions()
    if style == "json":
        return (_json_lines(block, fractions, per_word) for block in blocks)
    for_people = style != "csv"

    def columns(block: ScoredLines) -> list[Column]:
        found = _word_columns(block) if per_word else _line_columns(block, fractions, for_people)
        return [column for column in found if (column.title if for_people else column.name)]

    if style in ("text", "csv"):
        return (_aligned if for_people else _csv)(map(columns, blocks))
    return _typeset(map(columns, blocks), style)


def _line_columns(block: ScoredLines, fractions: Fractions, for_people: bool) -> Iterator[Column]:
    method, totals = block.model.method, block.totals
    yield Column("line", "", block.numbers)
    yield from _kept_columns(block, np.ones(len(totals), int))
    yield _logarithm(block, totals)
    if for_people:
        shown = list(map(figures.probability, totals.tolist()))
        yield Column("", "P" if method.normalised else "score", shown, "")
    if for_people and method.exact:
        yield Column("", "fraction", [fraction or "-" for fraction in fractions.of(block)], "")
    if method.normalised:
        yield Column("bits", "bits", bits(totals), "%.2f")
        yield Column("perplexity", "perplexity", block.perplexities, "%.5g")
    yield Column("tokens", "tokens", block.lengths)
    yield Column("unknown", "unknown", block.unknown_counts)
    if not for_people:
        yield Column("text", "", block.scores.texts)
        yield Column("blame", "", [ngram or "" for ngram in block.to_blame])
        return
    pairs = zip(block.scores.texts, block.to_blame, strict=True)
    yield Column(
        "", "text", [f"{t}  [0 because of: {ngram}]" if ngram else t for t, ngram in pairs]
    )


def _word_columns(block: ScoredLines) -> Iterator[Column]:
    yield Column("line", "line", np.repeat(block.numbers, block.lengths))
    yield from _kept_columns(block, block.lengths)
    yield Column("position", "", block.places)
    yield Column("token", "token", block.tokens)
    yield _logarithm(block, block.log10)
    yield Column("bits", "bits", bits(block.log10), "%.2f")
    yield Column("order", "order", block.orders)
    yield Column("unknown", "unknown", block.unknown)


def _logarithm(block: ScoredLines, log10: Array) -> Column:
    if block.model.method.normalised:
        return Column("log10_probability", "log10 P", log10, "%.4f")
    return Column("log10_score", "log10 score", log10, "%.4f")


def _kept_name(name: str) -> str:
    return f"input_{name}" if name in _OWN_FIELDS or not name else name


def _kept_columns(block: ScoredLines, copies: Array) -> Iterator[Column]:
    """The user's own columns, with each cell repeated for each of its line's rows."""
    for name in block.kept_names:
        cells = (_as_cell(record.get(name)) for record in block.records)
        repeated = list(chain.from_iterable(map(repeat, cells, copies.tolist())))
        yield Column(_kept_name(name), _kept_name(name), repeated)


def _as_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _escaped(texts: Sequence[str], escape: Callable[[str], str]) -> list[str]:
    distinct = {text: escape(text) for text in set(texts)}
    return list(map(distinct.__getitem__, texts))


def _formatted(values: Array, pattern: str) -> list[str]:
    """Most figures recur, and sorting them costs less than formatting each."""
    distinct, places = np.unique(values, return_inverse=True)
    texts = ((pattern + "\n") * len(distinct) % tuple(distinct.tolist())).split("\n")
    formatted: list[str] = np.array(texts, object).take(places).tolist()
    return formatted


def _readable(column: Column) -> list[str]:
    if not isinstance(column.values, np.ndarray):
        return list(column.values)
    if column.values.dtype == bool:
        return ["yes" if flag else "" for flag in column.values.tolist()]
    return _formatted(column.values, column.pattern)


def _aligned(blocks: Iterable[list[Column]]) -> Iterator[str]:
    layout = None
    for columns in blocks:
        numeric = [isinstance(c.values, np.ndarray) or not c.pattern for c in columns]
        layout = layout or Layout([column.title for column in columns], numeric)
        pairs = zip(map(_readable, columns), numeric, strict=True)
        yield layout.lines([cells if safe else _escaped(cells, inert) for cells, safe in pairs])


def _csv(blocks: Iterable[list[Column]]) -> Iterator[str]:
    for number, columns in enumerate(blocks):
        cells = [
            _formatted(values, _IN_FULL)
            if isinstance(values, np.ndarray)
            else _escaped(values, tables.csv_field)
            for _, _, values, _ in columns
        ]
        header = [] if number else [",".join(tables.csv_field(c.name) for c in columns)]
        yield "\n".join([*header, *map(",".join, zip(*cells, strict=True)), ""])


def _typeset(blocks: Iterator[list[Column]], style: str) -> Iterator[str]:
    def cells(column: Column) -> list[Any]:
        is_figure = isinstance(column.values, np.ndarray) and column.values.dtype != bool
        return np.asarray(column.values).tolist() if is_figure else _readable(column)

    if first := next(blocks, None):
        rows = (zip(*map(cells, columns), strict=True) for columns in chain([first], blocks))
        table = tables.Table([column.title for column in first], chain.from_iterable(rows))
        yield from tables.exported_lines(table, style)


def _json_numbers(values: Array) -> list[str]:
    texts = _formatted(values, _IN_FULL)
    for at in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[at] = "null"
    return texts


def _json_tokens(block: ScoredLines, per_word: bool) -> list[str]:
    """Each line's list of tokens, without its brackets."""
    tokens = _escaped(block.tokens, lambda token: f'{{"token": {as_json(token)}, "probability": ')
    parts = [tokens, _json_numbers(10.0**block.log10)]
    if per_word:
        parts += [[', "bits": '] * len(tokens), _json_numbers(bits(block.log10))]
        parts += [_formatted(block.orders, ', "order": %d')]
    endings = np.array([', "unknown": false}', ', "unknown": true}'], object)
    parts.append(endings.take(block.unknown).tolist())
    objects = list(map("".join, zip(*parts, strict=True)))
    return [", ".join(objects[a:b]) for a, b in pairwise(offsets(block.lengths).tolist())]


def _json_lines(block: ScoredLines, fractions: Fractions, per_word: bool) -> str:
    label = "" if block.model.method.normalised else '"normalised": false, '
    lines = zip(
        map(_json_kept, block.records),
        map(as_json, block.scores.texts),
        _json_numbers(block.totals),
        fractions.of(block),
        block.to_blame,
        _json_tokens(block, per_word),
        strict=True,
    )
    return "".join(
        f'{{{own}"text": {text}, "log10_probability": {log10}, {label}'
        f'"fraction": {_or_null(fraction)}, "blame": {_or_null(blame)}, "tokens": [{tokens}]}}\n'
        for own, text, log10, fraction, blame, tokens in lines
    )


def _json_kept(record: Mapping[str, Any]) -> str:
    """The user's own fields, to open an object with. NaN, which JSON lacks, becomes null."""
    if not record:
        return ""
    renamed = json.dumps({_kept_name(name): value for name, value in record.items()})
    return as_json(json.loads(renamed, parse_constant=lambda _: None))[1:-1] + ", "


def _or_null(text: str | None) -> str:
    return "null" if text is None else as_json(text)
