"""Which corpus a text sounds like: one sentence word by word, or many texts."""

from collections.abc import Iterator, Sequence

from smoothlab.classifying import Classifier, TokenBits, Verdict
from smoothlab.output import Column, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import Report


def _bits(names: Sequence[str], rows: Sequence[Verdict | TokenBits]) -> Iterator[Column]:
    for name in names:
        yield Column(f"bits_{name}", name, [row.bits[name] for row in rows], figures.amount)


def verdict_columns(names: Sequence[str], verdicts: Sequence[Verdict]) -> Iterator[Column]:
    yield Column("label", "label", [verdict.label for verdict in verdicts])
    yield Column("margin", "margin", [verdict.margin for verdict in verdicts], "%.3f")
    yield from _bits(names, verdicts)
    yield Column("tokens", "tokens", [verdict.tokens for verdict in verdicts], "%d")
    yield Column("unknown", "unknown", [verdict.unknown for verdict in verdicts], "%d")


def in_words(verdict: Verdict) -> str:
    if verdict.margin is None:
        return "No verdict: neither model knows any of its words"
    if verdict.label is None:
        return "No verdict: it sounds as much like one as the other"
    return f"Sounds like {verdict.label}, by {verdict.margin:.2f} bits a token"


def by_word(classifier: Classifier, sentence: str) -> Report:
    """Under two models. A word's lead is positive if it favours the first."""
    (verdict, tokens), (first, second) = classifier.explain(sentence), classifier.names
    leads = [token.bits[second] - token.bits[first] for token in tokens]
    table = Table(
        Column("word", "word", [token.token for token in tokens]),
        *_bits(classifier.names, tokens),
        Column("lead", "lead", leads, "{:+z.2f}".format),
        Column("unknown", None, [token.unknown for token in tokens]),
    )
    return Report(
        f"{first} against {second}",
        table,
        [in_words(verdict)],
        classifier.notes,
        data=lambda: verdict._asdict() | {"words": [token._asdict() for token in tokens]},
    )
