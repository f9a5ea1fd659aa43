"""Scored lines in each output format. Text is made a column at a time, which is the fast way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from json.encoder import encode_basestring
from math import isnan

import numpy as np

from smoothlab import Array, Ints, WordScores, bits_of
from smoothlab.explanation import from_log10
from smoothlab.output import IN_FULL, Cells, Column, Table, as_json, streamed
from smoothlab_tui.cli.output import bold
from smoothlab_tui.cli.scored import Fractions, ScoredLines, places_within

# In a table these are ours whichever columns it has, so that a user's column has one name in all.
_OWN_NAMES = {
    *("line", "text", "log10_probability", "log10_score", "fraction", "bits", "perplexity"),
    *("tokens", "unknown", "blame", "normalised", "position", "token", "order", "sentences"),
}


@dataclass(frozen=True)
class Detail:
    """What is asked for, beyond each line's figures."""

    per_word: bool = False
    align: bool = False
    entropy: bool = False
    per_byte: bool = False
    brief: bool = False


def written(blocks: Iterable[ScoredLines], style: str, detail: Detail) -> Iterator[str]:
    """The output, a piece for each block."""
    fractions = Fractions()
    if style == "json":
        return (_json_lines(block, fractions, detail) for block in blocks)

    def table(block: ScoredLines) -> Table:
        rows: Ints | int
        if detail.align:
            words = block.scores.words(entropy=detail.entropy)
            rows = np.bincount(words.result, minlength=len(block.scores))
            own = list(_word_columns(words, rows))
        elif detail.per_word:
            rows, own = block.lengths, list(_token_columns(block, detail))
        else:
            rows, own = 1, list(_line_columns(block, fractions, detail, style != "csv"))
        line = Column(
            "line", "line" if detail.per_word else None, np.repeat(block.numbers, rows), "%d"
        )
        names = _OWN_NAMES | {column.name for column in own if column.name}
        return Table(line, *block.kept_columns(names, rows), *own)

    return streamed(map(table, blocks), style, bold)


def _line_columns(
    block: ScoredLines, fractions: Fractions, detail: Detail, for_people: bool
) -> Iterator[Column]:
    method, scores, totals = block.model.method, block.scores, block.totals
    yield _logarithm(block, totals)
    yield Column(None, "P" if method.normalised else "score", totals, from_log10)
    if for_people and method.exact:
        yield Column(None, "fraction", fractions.of(block), str)
    if method.normalised:
        yield Column("bits", "bits", bits_of(totals), "%.2f")
        yield Column("perplexity", "perplexity", scores.perplexities, "%.5g")
    if detail.per_byte:
        yield Column("bits_per_byte", "bits per byte", _or_none(scores.bits_per_byte), "%.3f")
        yield Column("bits_per_word", "bits per word", _or_none(scores.bits_per_word), "%.2f")
    yield Column("tokens", "tokens", block.lengths, "%d")
    yield Column("unknown", "unknown", block.unknown_counts, "%d")
    texts = scores.texts
    if for_people:
        pairs = zip(texts, block.to_blame, strict=True)
        texts = [f"{text}  [0 because of: {ngram}]" if ngram else text for text, ngram in pairs]
    yield Column("text", "text", Cells.of(texts))
    yield Column("blame", None, block.to_blame)


def _token_columns(block: ScoredLines, detail: Detail) -> Iterator[Column]:
    yield Column("position", None, places_within(block.lengths))
    yield Column("token", "token", block.tokens)
    yield _logarithm(block, block.log10)
    yield Column("bits", "bits", bits_of(block.log10), "%.2f")
    if detail.entropy:
        yield Column("entropy", "entropy", block.entropies, "%.2f")
    yield Column("order", "order", block.orders, "%d")
    yield Column("unknown", "unknown", block.unknown, lambda unknown: "yes" if unknown else "-")


def _word_columns(words: WordScores, rows: Ints) -> Iterator[Column]:
    yield Column("position", None, places_within(rows))
    yield Column("word", "word", Cells.of(words.word))
    yield Column("bits", "bits", words.bits, "%.2f")
    if words.entropy is not None:
        yield Column("entropy", "entropy", _or_none(words.entropy), "%.2f")
    yield Column(
        "end_bits", "end bits", words.end_bits, lambda bits: f"{bits:.2f}" if bits else "-"
    )
    yield Column("tokens", "tokens", words.tokens, "%d")
    yield Column("unknown", "unknown", words.unknown, "%d")


def _logarithm(block: ScoredLines, log10: Array) -> Column:
    if block.model.method.normalised:
        return Column("log10_probability", "log10 P", log10, "%.4f")
    return Column("log10_score", "log10 score", log10, "%.4f")


def _or_none(values: Array) -> Sequence[float | None] | Array:
    if not np.isnan(values).any():
        return values
    return [None if isnan(value) else value for value in values.tolist()]


def _json_numbers(values: Array) -> Cells:
    cells = Cells.of_figures(values, IN_FULL)
    if np.isfinite(values).all():
        return cells
    return cells.each(lambda text: text if text[-1].isdigit() else "null")


def _json_strings(cells: Cells) -> Cells:
    return cells.each(encode_basestring if "".join(cells.texts).isprintable() else as_json)


def _members(fields: dict[str, Cells], first: str, last: str) -> list[Cells]:
    """Each field's values after its name, with `first` before them all and `last` after."""
    names = [f', "{name}": ' for name in fields]
    names[0] = first + names[0].removeprefix(", ")
    parts = zip(names, fields.values(), [""] * (len(fields) - 1) + [last], strict=True)
    return [Cells([f"{name}{text}{end}" for text in c.texts], c.places) for name, c, end in parts]


def _json_lists(fields: dict[str, Cells], lengths: Ints) -> Cells:
    """For each line, a list of so many objects."""
    pieces = Cells.interleaved(_members(fields, "{", "}, "))
    bounds = pairwise([0, *np.cumsum(lengths * len(fields)).tolist()])
    return Cells.of([f"[{''.join(pieces[a:b]).removesuffix(', ')}]" for a, b in bounds])


def _json_tokens(block: ScoredLines, detail: Detail) -> Cells:
    fields = {"token": _json_strings(block.tokens), "probability": _json_numbers(10.0**block.log10)}
    if detail.per_word:
        fields["bits"] = _json_numbers(bits_of(block.log10))
        fields["order"] = _json_numbers(block.orders)
    if detail.entropy:
        fields["entropy"] = _json_numbers(block.entropies)
    fields["unknown"] = Cells(("false", "true"), block.unknown)
    return _json_lists(fields, block.lengths)


def _json_words(block: ScoredLines, detail: Detail) -> Cells:
    words = block.scores.words(entropy=detail.entropy)
    fields = {"word": _json_strings(Cells.of(words.word))}
    for name in ("bits", "entropy", "end_bits", "tokens", "unknown"):
        if (values := getattr(words, name)) is not None:
            fields[name] = _json_numbers(values)
    return _json_lists(fields, np.bincount(words.result, minlength=len(block.scores)))


def _json_lines(block: ScoredLines, fractions: Fractions, detail: Detail) -> str:
    scores = block.scores
    fields = {"log10_probability": _json_numbers(block.totals)}
    if block.model.method.normalised:
        perplexities = np.where(block.lengths > 0, scores.perplexities, np.nan)
        fields["perplexity"] = _json_numbers(perplexities)
    else:
        fields["normalised"] = Cells.of(["false"] * len(scores))
    fields["sentences"] = _json_numbers(scores.sentences)
    if detail.per_byte:
        fields["bits_per_byte"] = _json_numbers(scores.bits_per_byte)
        fields["bits_per_word"] = _json_numbers(scores.bits_per_word)
        fields["unknown"] = _json_numbers(block.unknown_counts)
    if not detail.brief:
        fields["fraction"] = _or_null(fractions.of(block))
        fields["blame"] = _or_null(block.to_blame)
        fields["tokens"] = _json_tokens(block, detail)
    if detail.align:
        fields["words"] = _json_words(block, detail)
    texts = None if detail.brief and block.records else scores.texts
    openings = Cells.of(list(block.json_openings(set(fields), texts)))
    return "".join(Cells.interleaved([openings, *_members(fields, ", ", "}\n")]))


def _or_null(texts: Sequence[str | None]) -> Cells:
    return Cells.of(["null" if text is None else as_json(text) for text in texts])
