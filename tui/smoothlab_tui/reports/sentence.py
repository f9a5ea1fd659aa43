"""A sentence: its words, what may come next, and how it fares beside others."""

import math
from collections.abc import Mapping, Sequence

from smoothlab import Explanation, Model, Score
from smoothlab.output import Column, Lazy, Table
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.methods import method_columns
from smoothlab_tui.reports.report import Report, bars, letter


def words(model: Model, explanation: Explanation, half_typed: int | None = None) -> Report:
    tokens, contexts = explanation.score.tokens, explanation.contexts
    bits, chances = [token.bits for token in tokens], [token.probability for token in tokens]

    def seen(at: int) -> str:
        return f"{contexts[at].count:,}/{contexts[at].total:,}"

    def remark(at: int) -> str:
        if at == half_typed:
            return "typing…"
        return "unknown" if tokens[at].unknown else "unseen" if contexts[at].count == 0 else ""

    table = Table(
        Column("word", "word", [token.token for token in tokens]),
        Column("history", "after", Lazy(len(tokens), lambda at: " ".join(contexts[at].history))),
        Column("count", None, [context.count for context in contexts]),
        Column("history count", None, [context.total for context in contexts]),
        Column(None, "seen", range(len(tokens)), seen)
        if model.has_counts
        else Column(None, "order", [token.order for token in tokens], str),
        Column("probability", letter(model), chances, figures.small_column(chances)),
        Column("bits", "bits", bits, figures.amount),
        bars(bits, 16, "surprise", most=max(8, math.log2(model.vocabulary_size) * 1.6)),
        Column("unknown", None, [token.unknown for token in tokens]),
        Column(None, "", Lazy(len(tokens), remark)),
    )
    return Report("Words", table)


def by_method(score: Score, scores: Mapping[str, Score | None]) -> Report:
    """A row for each method, and a column for each token of `score`."""
    rows = list(scores.values())

    def column(at: int, token: str) -> Column:
        chances = [found.tokens[at].probability if found else None for found in rows]
        return Column(token, token, chances, figures.small_column(chances))

    columns = [column(at, token.token) for at, token in enumerate(score.tokens)]
    table = Table(*method_columns(list(scores)), *columns)

    def data() -> list[dict[str, object]]:
        return [
            {"method": name, "tokens": [token._asdict() for token in found.tokens]}
            for name, found in scores.items()
            if found
        ]

    return Report("Each word under each method", table, data=data)


def next_words(model: Model, start: str, top: int | None, punctuation: bool = True) -> Report:
    found = model.next_words(start, top, punctuation)
    chances = [candidate.probability for candidate in found]
    kind = "probability" if model.method.normalised else "score"
    table = Table(
        Column("token", "token", [candidate.token for candidate in found]),
        Column(kind, kind, chances, figures.number_column(chances)),
        bars(chances, 30),
    )
    unseen = ["That history was never seen, so every word has a probability of 0."]
    return Report(
        f"After “{start.strip()[-40:]}”" if start.strip() else "The first word",
        table,
        notes=unseen if found and not chances[0] else [],
        data=lambda: [candidate._asdict() for candidate in found],
    )


def pins(model: Model, ranked: Sequence[Score]) -> Report:
    logs = [score.log10_probability for score in ranked]
    in_fractions = all(s.fraction is not None and len(str(s.fraction)) <= 8 for s in ranked)
    as_decimal = figures.chance_column(logs)

    def probability(score: Score) -> str:
        return str(score.fraction) if in_fractions else as_decimal(score.log10_probability)

    table = Table(
        Column("sentence", "sentence", [score.text for score in ranked]),
        Column("log10 probability", None, logs),
        Column(None, letter(model), ranked, probability),
        perplexities([score if model.method.normalised else None for score in ranked]),
    )
    return Report("Pinned, likeliest first", table)


def perplexities(scores: Sequence[Score | None], absent: str = "score") -> Column:
    values = [score.perplexity if score else None for score in scores]
    return Column("perplexity", "ppl", values, figures.amount_column(values), absent)
