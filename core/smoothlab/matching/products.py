"""From factors to a number: which are multiplied, and what is done with the product."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from smoothlab.matching.calculation import Factor, log10
from smoothlab.matching.changes import PLAUSIBLE, RARE, USUAL, Change, Changes, by_axis
from smoothlab.matching.target import Target

_BASES = {"log10": 1.0, "ln": math.log(10), "log2": math.log2(10)}
_BASE_NAMES = {"log10": "base-10", "ln": "natural", "log2": "base-2"}


class Form(NamedTuple):
    """A probability, its logarithm, or its perplexity."""

    name: str = "P"
    scale: float = 0  # For a logarithm, what log10 is multiplied by.
    more_tokens: int | None = None  # For a mean, what is added to the number of factors.

    def size(self, log: float, factors: int) -> float:
        """log10 of the absolute value, given log10 of the product."""
        if self.more_tokens is not None:
            log /= max(1, factors + self.more_tokens)
        if self.scale:
            return log10(-log * self.scale)
        return log if self.more_tokens is None else -log


PROBABILITY, PERPLEXITY = Form(), Form("perplexity", 0, 0)


def forms(target: Target, asked: Form) -> list[Change]:
    """What else the number could be, going by its sign and size."""
    found = {PROBABILITY: "The number is the probability, not the perplexity."}
    if not (target.exact or target.percentage):
        found |= _other_forms(target)
    return [
        Change("form", form, text, PLAUSIBLE if "per token" in text else USUAL)
        for form, text in found.items()
        if form != asked
    ]


def _other_forms(target: Target) -> dict[Form, str]:
    sign, minus = ("", "") if target.negative else ("-", "minus ")
    found = {}
    for base, scale in _BASES.items():
        logarithm = f"{minus}the {_BASE_NAMES[base]} logarithm of the probability"
        bits = ", in bits" if base == "log2" and not target.negative else ""
        said = f"The number is {logarithm}{bits}"
        found[Form(f"{sign}{base} P", scale)] = f"{said}."
        found[Form(f"{sign}{base} P per token", scale, 0)] = f"{said}, per token."
    if not target.negative and target.size >= 0:
        perplexity = "The number is the perplexity"
        found[PERPLEXITY] = f"{perplexity}, not the probability."
        found[Form("perplexity", 0, -1)] = f"{perplexity}, over one token fewer (without </s>)."
        found[Form("perplexity", 0, 1)] = f"{perplexity}, over one token more (with <s>)."
    return found


def roundings(target: Target) -> list[Change]:
    if target.exact:
        return []
    early = "Each factor is rounded to {} decimal places before multiplying."
    return [
        Change("rounding", None, "The last digit is cut off, not rounded.", USUAL),
        *(Change("rounding", places, early.format(places), RARE) for places in (2, 3, 4)),
    ]


def omissions(factors: Sequence[Factor], order: int) -> list[Change]:
    """Each value is the places of the factors that are left out."""
    places = range(len(factors))
    opening = "<s>" if factors and factors[0].word == "<s>" else "The first word"
    ends = [at for at in places if factors[at].word == "</s>"]
    unknown = [at for at in places if factors[at].unknown]
    found = [
        ("start", [0], f"{opening} is not scored."),
        ("end", ends, "The end marker is not scored."),
        ("unknown", unknown, "Unknown words are not scored."),
    ]
    if order > 2:
        whole = "Only whole n-grams are scored: the first {} words are not."
        found.append(("start", list(range(order - 1)), whole.format(order - 1)))
    return [
        Change(axis, frozenset(out), text, USUAL if axis == "end" else PLAUSIBLE)
        for axis, out, text in found
        if out
    ]


def single_factors(factors: Sequence[Factor]) -> list[Change]:
    firsts = {factor: at for at, factor in reversed(list(enumerate(factors)))}
    one = "The number is one factor{}, not the whole product."
    return [
        Change("only", at, one.format(f", {factors[at]}"), PLAUSIBLE, one.format(""))
        for at in sorted(firsts.values())
        if len(factors) > 1
    ]


class Product(NamedTuple):
    changes: Changes
    places: tuple[int, ...]  # Of the factors that are multiplied.
    form: Form = PROBABILITY
    decimals: int | None = None  # To which each factor is rounded.
    bounds: tuple[float, float] = (-math.inf, math.inf)

    @classmethod
    def of(cls, changes: Changes, factors: int, target: Target, asked: Form) -> Product | None:
        """None if it could never be the simplest way to the target."""
        chosen = by_axis(changes)
        out = set().union(*(chosen.get(axis, ()) for axis in ("start", "end", "unknown")))
        if "only" in chosen and (out or chosen.get("rounding")):
            return None
        places = (chosen["only"],) if "only" in chosen else sorted(set(range(factors)) - out)
        form = chosen.get("form", asked)
        if not places or (target.negative and not form.scale):
            return None
        if len(places) == 1 and form.more_tokens and form.scale == 0:
            return None
        cut = target.cut if chosen.get("rounding", 0) is None else None
        return cls(changes, tuple(places), form, chosen.get("rounding"), cut or target.rounded)

    def rounded(self, factor: float) -> float:
        """Halves go up, as they do by hand."""
        return round(factor + 1e-13, self.decimals)

    def size(self, logs: Sequence[float]) -> float:
        chosen = [logs[at] for at in self.places]
        if self.decimals:
            chosen = [log10(self.rounded(10**log)) for log in chosen]
        return self.form.size(sum(chosen), len(chosen))
