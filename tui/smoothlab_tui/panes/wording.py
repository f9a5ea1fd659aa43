"""Names and figures that several panes share."""

import math

from smoothlab import Model, Score, TokenScore
from smoothlab.explanation.sentence import Context
from smoothlab.methods.parameters import written
from smoothlab_tui.panes.lines import Span
from smoothlab_tui.reports import figures

_NGRAMS = {1: "unigram", 2: "bigram", 3: "trigram"}


def ngram_name(order: int) -> str:
    return _NGRAMS.get(order, f"{order}-gram")


def ngram_text(context: Context) -> str:
    return " ".join([*context.history, context.word])


def letter(model: Model) -> str:
    """P for a probability, and S for a mere score."""
    return "P" if model.method.normalised else "S"


def small(value: float) -> str:
    """A probability in at most eight cells, nearly always."""
    if value == 0:
        return "0"
    return f"{value:.3f}" if value >= 0.01 else f"{value:.5f}" if value >= 1e-3 else f"{value:.2e}"


def chance(score: Score | TokenScore) -> Span:
    log10 = score.log10_probability
    if log10 == -math.inf:
        return Span("0", "bad")
    return Span(small(10**log10) if log10 > -99 else figures.probability(log10, 1 + (log10 > -999)))


def amount(value: float) -> str:
    """Bits or a perplexity, in at most seven cells."""
    if value == math.inf:
        return "∞"
    return f"{value:.2f}" if value < 1000 else f"{value:,.0f}" if value < 1e6 else f"{value:.1e}"


def perplexity(model: Model, score: Score) -> str:
    return amount(score.perplexity) if model.method.normalised else "score"


def dial(model: Model, always: bool = True) -> str:
    """The parameter that the keys turn, as in `k=0.5`, and any others that were set."""
    method, values = model.method, dict(model.method.given)
    if always and (parameter := method.dial()) and not values.keys() & set(parameter.displaces):
        values = {parameter.name: method.setting(parameter.name)} | values
    text = " ".join(f"{name}={written(value, 3)}" for name, value in values.items())
    return text if len(text) <= 24 else "tuned"
