"""Scored lines in each output format. Text is made a column at a time, which is the fast way."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from smoothlab import Array, bits_of
from smoothlab.explanation import from_log10
from smoothlab.output import IN_FULL, Cells, Column, Table, as_json, streamed
from smoothlab_tui.cli.output import bold
from smoothlab_tui.cli.scored import Fractions, ScoredLines

_OWN_FIELDS = {
    *("line", "text", "log10_probability", "log10_score", "fraction", "bits", "perplexity"),
    *("tokens", "unknown", "blame", "normalised", "position", "token", "order", "sentences"),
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
    yield from block.kept_columns(_OWN_FIELDS)
    yield _logarithm(block, totals)
    yield Column(None, "P" if method.normalised else "score", totals, from_log10)
    if for_people and method.exact:
        yield Column(None, "fraction", fractions.of(block), str)
    if method.normalised:
        yield Column("bits", "bits", bits_of(totals), "%.2f")
        yield Column("perplexity", "perplexity", block.scores.perplexities, "%.5g")
    yield Column("tokens", "tokens", block.lengths, "%d")
    yield Column("unknown", "unknown", block.unknown_counts, "%d")
    if for_people:
        pairs = zip(texts, block.to_blame, strict=True)
        texts = [f"{text}  [0 because of: {ngram}]" if ngram else text for text, ngram in pairs]
    yield Column("text", "text", Cells.of(texts))
    yield Column("blame", None, block.to_blame)


def _word_columns(block: ScoredLines) -> Iterator[Column]:
    yield Column("line", "line", np.repeat(block.numbers, block.lengths), "%d")
    yield from block.kept_columns(_OWN_FIELDS, block.lengths)
    yield Column("position", None, block.places)
    yield Column("token", "token", block.tokens)
    yield _logarithm(block, block.log10)
    yield Column("bits", "bits", bits_of(block.log10), "%.2f")
    yield Column("order", "order", block.orders, "%d")
    yield Column("unknown", "unknown", block.unknown, lambda unknown: "yes" if unknown else "-")


def _logarithm(block: ScoredLines, log10: Array) -> Column:
    if block.model.method.normalised:
        return Column("log10_probability", "log10 P", log10, "%.4f")
    return Column("log10_score", "log10 score", log10, "%.4f")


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
            _json_numbers(bits_of(block.log10)).each(', "bits": '.__add__),
            Cells.of_figures(block.orders, ', "order": %d'),
        ]
    parts.append(Cells((', "unknown": false}, ', ', "unknown": true}, '), block.unknown))
    pieces, bounds = Cells.interleaved(parts), [0, *np.cumsum(block.lengths * len(parts)).tolist()]
    return ["".join(pieces[start:stop]).removesuffix(", ") for start, stop in pairwise(bounds)]


def _json_lines(block: ScoredLines, fractions: Fractions, per_word: bool) -> str:
    if block.model.method.normalised:
        perplexities = np.where(block.lengths > 0, block.scores.perplexities, np.nan)
        labels = _json_numbers(perplexities).each('"perplexity": '.__add__).rows()
    else:
        labels = ['"normalised": false'] * len(block.scores)
    lines = zip(
        block.json_openings(_OWN_FIELDS, block.scores.texts),
        _json_numbers(block.totals).rows(),
        labels,
        block.scores.sentences.tolist(),
        fractions.of(block),
        block.to_blame,
        _json_tokens(block, per_word),
        strict=True,
    )
    return "".join(
        f'{opening}, "log10_probability": {log10}, {label}, "sentences": {sentences}, '
        f'"fraction": {_or_null(fraction)}, "blame": {_or_null(blame)}, "tokens": [{tokens}]}}\n'
        for opening, log10, label, sentences, fraction, blame, tokens in lines
    )


def _or_null(text: str | None) -> str:
    return "null" if text is None else as_json(text)
