"""Scored lines in each output format. Text is made a column at a time, which is the fast way."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from smoothlab import Array
from smoothlab.output import IN_FULL, Cells, Column, Table, as_json, streamed
from smoothlab_tui.cli.output import bold
from smoothlab_tui.cli.scored import Fractions, ScoredLines, bits
from smoothlab_tui.reports import figures

_OWN_FIELDS = {
    *("line", "text", "log10_probability", "log10_score", "fraction", "bits", "perplexity"),
    *("tokens", "unknown", "blame", "normalised", "position", "token", "order"),
}


def written(blocks: Iterable[ScoredLines], style: str, per_word: bool) -> Iterator[str]:
    """The output, a piece for each block."""
    fractions = Fractions()
    if style == "json":
        return (_json_lines(block, fractions, per_word) for block in blocks)
    columns = (
        _word_columns(block) if per_word else _line_columns(block, fractions, style != "csv")
        for block in blocks
    )
    return streamed((Table(*each) for each in columns), style, bold)


def _line_columns(block: ScoredLines, fractions: Fractions, for_people: bool) -> Iterator[Column]:
    method, totals, texts = block.model.method, block.totals, block.scores.texts
    yield Column("line", None, block.numbers)
    yield from _kept_columns(block, np.ones(len(totals), int))
    yield _logarithm(block, totals)
    yield Column(None, "P" if method.normalised else "score", totals, figures.probability)
    if for_people and method.exact:
        yield Column(None, "fraction", fractions.of(block), str)
    if method.normalised:
        yield Column("bits", "bits", bits(totals), "%.2f")
        yield Column("perplexity", "perplexity", block.perplexities, "%.5g")
    yield Column("tokens", "tokens", block.lengths, "%d")
    yield Column("unknown", "unknown", block.unknown_counts, "%d")
    if for_people:
        pairs = zip(texts, block.to_blame, strict=True)
        texts = [f"{text}  [0 because of: {ngram}]" if ngram else text for text, ngram in pairs]
    yield Column("text", "text", Cells.of(texts))
    yield Column("blame", None, block.to_blame)


def _word_columns(block: ScoredLines) -> Iterator[Column]:
    yield Column("line", "line", np.repeat(block.numbers, block.lengths), "%d")
    yield from _kept_columns(block, block.lengths)
    yield Column("position", None, block.places)
    yield Column("token", "token", block.tokens)
    yield _logarithm(block, block.log10)
    yield Column("bits", "bits", bits(block.log10), "%.2f")
    yield Column("order", "order", block.orders, "%d")
    yield Column("unknown", "unknown", block.unknown, lambda unknown: "yes" if unknown else "-")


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


def _json_numbers(values: Array) -> Cells:
    cells = Cells.of_figures(values, IN_FULL)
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
    pieces, bounds = Cells.interleaved(parts), [0, *np.cumsum(block.lengths * len(parts)).tolist()]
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
