"""Scored lines in each output format. Text is made a column at a time, which is the fast way."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from smoothlab.output.escaping import inert
from smoothlab.support.arrays import Array, offsets
from smoothlab_tui.cli.cells import Cells, Layout, interleaved, joined
from smoothlab_tui.cli.output import as_json
from smoothlab_tui.cli.scored import Fractions, ScoredLines, bits
from smoothlab_tui.reports import figures, tables

_IN_FULL = f"%.{figures.DATA_DIGITS}g"
_OWN_FIELDS = {
    *("line", "text", "log10_probability", "log10_score", "fraction", "bits", "perplexity"),
    *("tokens", "unknown", "blame", "normalised", "position", "token", "order"),
}


class Column(NamedTuple):
    name: str  # For programs. Empty if the column is only for people.
    title: str  # For people. Empty if it is only for programs.
    values: Array | Cells  # An array holds figures or flags.
    pattern: str = "%d"  # Of a figure, for people. Empty for figures that are text already.

    @property
    def is_numeric(self) -> bool:
        return not (isinstance(self.values, Cells) and self.pattern)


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
        shown = Cells.of(list(map(figures.probability, totals.tolist())))
        yield Column("", "P" if method.normalised else "score", shown, "")
    if for_people and method.exact:
        yield Column("", "fraction", Cells.of([f or "-" for f in fractions.of(block)]), "")
    if method.normalised:
        yield Column("bits", "bits", bits(totals), "%.2f")
        yield Column("perplexity", "perplexity", block.perplexities, "%.5g")
    yield Column("tokens", "tokens", block.lengths)
    yield Column("unknown", "unknown", block.unknown_counts)
    if not for_people:
        yield Column("text", "", Cells.of(block.scores.texts))
        yield Column("blame", "", Cells.of([ngram or "" for ngram in block.to_blame]))
        return
    pairs = zip(block.scores.texts, block.to_blame, strict=True)
    texts = [f"{text}  [0 because of: {ngram}]" if ngram else text for text, ngram in pairs]
    yield Column("", "text", Cells.of(texts))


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
    places = np.repeat(np.arange(len(copies)), copies)
    for name in block.kept_names:
        texts = [_as_cell(record.get(name)) for record in block.records]
        yield Column(_kept_name(name), _kept_name(name), Cells(texts, places))


def _as_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _cells(column: Column, escape: Callable[[str], str], pattern: str) -> Cells:
    if isinstance(column.values, Cells):
        return column.values if column.is_numeric else column.values.each(escape)
    return Cells.of_figures(column.values, pattern)


def _flags_as_words(column: Column) -> Column:
    if isinstance(column.values, Cells) or column.values.dtype != bool:
        return column
    return column._replace(values=Cells(("-", "yes"), column.values.astype(int)), pattern="")


def _aligned(blocks: Iterable[list[Column]]) -> Iterator[str]:
    layout = None
    for columns in blocks:
        layout = layout or Layout([c.title for c in columns], [c.is_numeric for c in columns])
        yield layout.lines([_cells(_flags_as_words(c), inert, c.pattern) for c in columns])


def _csv(blocks: Iterable[list[Column]]) -> Iterator[str]:
    for number, columns in enumerate(blocks):
        header = "" if number else ",".join(tables.csv_field(c.name) for c in columns) + "\n"
        yield header + joined([_cells(c, tables.csv_field, _IN_FULL) for c in columns], ",")


def _typeset(blocks: Iterator[list[Column]], style: str) -> Iterator[str]:
    def cells(column: Column) -> list[Any]:
        values = _flags_as_words(column).values
        return values.rows() if isinstance(values, Cells) else list(values.tolist())

    if first := next(blocks, None):
        rows = (zip(*map(cells, columns), strict=True) for columns in chain([first], blocks))
        table = tables.Table([column.title for column in first], chain.from_iterable(rows))
        yield from tables.exported_lines(table, style)


def _json_numbers(values: Array) -> Cells:
    cells = Cells.of_figures(values, _IN_FULL)
    if np.isfinite(values).all():
        return cells
    return cells.each(lambda text: text if text[-1].isdigit() else "null")


def _json_tokens(block: ScoredLines, per_word: bool) -> list[str]:
    """Each line's list of tokens, without its brackets."""
    parts = [
        block.tokens.each(lambda token: f'{{"token": {as_json(token)}, "probability": '),
        _json_numbers(10.0**block.log10),
    ]
    if per_word:
        parts += [
            _json_numbers(bits(block.log10)).each(', "bits": '.__add__),
            Cells.of_figures(block.orders, ', "order": %d'),
        ]
    parts.append(Cells((', "unknown": false}, ', ', "unknown": true}, '), block.unknown))
    pieces, bounds = interleaved(parts), offsets(block.lengths * len(parts)).tolist()
    return ["".join(pieces[start:stop]).removesuffix(", ") for start, stop in pairwise(bounds)]


def _json_lines(block: ScoredLines, fractions: Fractions, per_word: bool) -> str:
    label = "" if block.model.method.normalised else '"normalised": false, '
    lines = zip(
        map(_json_kept, block.records),
        map(as_json, block.scores.texts),
        _json_numbers(block.totals).rows(),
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
