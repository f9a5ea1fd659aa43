"""One token's arithmetic, read off the terms that scored it."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from smoothlab.methods.grams import Grams
from smoothlab.methods.method import Method
from smoothlab.methods.terms import Symbol, Term, gradients

Number = Fraction | float | int

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left / (right or 1),  # As terms divide.
}

GAP = "<any>"  # A word that a skip-gram level leaves out.
PROBABILITY = Symbol("P({w} | {h})", bare="P({w})")
SCORE = Symbol("S({w} | {h})", bare="S({w})")
UNIFORM = Symbol("1/V", "every outcome's equal share")


class Name(NamedTuple):
    """A symbol, with the words that it is about."""

    symbol: Symbol
    history: tuple[str, ...]
    word: str

    @property
    def template(self) -> str:
        return self.symbol.text if self.history else self.symbol.bare or self.symbol.text

    @property
    def words(self) -> dict[str, str]:
        """What stands in each of the template's fields."""
        history, ngram = " ".join(self.history), " ".join([*self.history, self.word])
        return {"w": self.word, "h": history, "hw": ngram}

    def __str__(self) -> str:
        return self.template.format_map(self.words)


class Expression(NamedTuple):
    """`left operator right`; or, with no operator, a number that may have a name."""

    value: Number
    name: Name | None = None
    operator: str = ""
    operands: tuple["Expression", ...] = ()

    def names(self) -> Iterator[Name]:
        if self.name:
            yield self.name
        for operand in self.operands:
            yield from operand.names()


class Equation(NamedTuple):
    name: Name
    expression: Expression

    @property
    def value(self) -> Number:
        return self.expression.value


@dataclass
class Rung:
    """One order's part in a probability. Order 0 is the uniform share below the unigrams."""

    order: int
    history: tuple[str, ...]
    equations: list[Equation] = field(default_factory=list)  # P(w | h), then its named parts.
    asides: list[Equation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # Sentences that go with the asides.
    # By role: count, continuation, total, discount, weight and own, where the formula has them.
    figures: dict[str, Number] = field(default_factory=dict)
    contribution: Number = 0  # What its own mass adds to the result. The rungs' sum to it.

    @property
    def probability(self) -> Number:
        return self.equations[0].value


class Ladder:
    """Follows the branches that a one-token query took, from the top order down."""

    def __init__(self, method: Method, result: Term, before: list[str], word: str) -> None:
        self._method, self._before, self._word = method, before, word
        self._slopes = {id(term): _number(slope) for term, slope in gradients(result, 1, _is_own)}
        self._rungs: dict[int, Rung] = {}
        self._fallbacks = list(method.fallbacks())
        outside = Rung(0, ())
        self.value = self._follow(result, outside).value
        self.notes = outside.notes
        self.rungs = sorted(self._rungs.values(), key=lambda rung: -rung.order)
        if self.rungs and not self._slopes:  # A method that answers from one order alone.
            self.rungs[-1].contribution = self.value

    def _follow(self, term: Term, rung: Rung) -> Expression:
        value = _number(term.value)
        if term.operator == "choose":
            condition, because = term.detail
            if not condition[0] and because:
                _add_once(rung.notes, self._sentence(because, rung))
            return self._follow(term.operands[not condition[0]], rung)
        if term.operator == "level":
            return Expression(value, self._descend(term).equations[0].name)
        if term.symbol is None:
            operands = tuple(self._follow(operand, rung) for operand in term.operands)
            if term.operator == "/" and not operands[1].value:
                _add_once(rung.notes, "A divisor is 0, so that quotient is taken as 0.")
            return Expression(value, None, term.operator if operands else "", operands)
        if term.symbol.role:
            rung.figures[term.symbol.role] = value
        if _is_own(term):
            rung.contribution = self._slopes[id(term)] * value
        name = Name(term.symbol, rung.history, self._word)
        if not term.operands:
            return Expression(value, name)
        place = len(rung.equations)
        inner = self._follow(term.operands[0], rung)
        if not term.symbol.text:
            return inner
        rung.equations.insert(place, Equation(name, inner))
        return Expression(value, name)

    def _descend(self, term: Term) -> Rung:
        if id(term) in self._rungs:
            return self._rungs[id(term)]
        g: Grams | None = term.detail
        positions = g.tallies.positions if g else ()
        backwards = range(positions[0] if positions else 0, 0, -1)
        history = tuple(self._before[-p] if p in positions else GAP for p in backwards)
        rung = self._rungs[id(term)] = Rung(g.order if g else 0, history)
        symbol = UNIFORM if g is None else PROBABILITY if self._method.normalised else SCORE
        expression = self._follow(term.operands[0], rung)
        rung.equations.insert(0, Equation(Name(symbol, history, self._word), expression))
        if g and self._method.counts.has_counts:
            self._annotate(rung, g)
        return rung

    def _annotate(self, rung: Rung, g: Grams) -> None:
        for term in (g.count, g.total):
            self._follow(term, rung)
        if g.tallies.continuation and g.tallies.in_trie:
            rung.figures["count"] = int(self._method.counts.count[g.nodes][0])
        if not g.seen[0]:
            return
        rung.notes += [
            f"Fallback at order {g.order}: {why}."
            for row, why in self._fallbacks
            if row == g.tallies.row
        ]
        if g.tallies.continuation and rung.history[:1] == ("<s>",):
            rung.notes.append("Nothing can come before <s>, so a is the plain count here.")
        rung.remarks = self._method.remarks(g)
        asides: dict[Name, Equation] = {}
        for term in self._method.asides(g):
            aside = Rung(rung.order, rung.history)
            found = self._follow(term, aside)
            stated = [Equation(found.name, found)] if found.name else []
            asides |= {equation.name: equation for equation in aside.equations or stated}
        rung.asides = list(asides.values())

    def _sentence(self, template: str, rung: Rung) -> str:
        if not rung.history:
            template = template.replace(" after {h}", "").replace("follows {h}", "was seen")
        fields = Name(PROBABILITY, rung.history, self._word).words
        return template.format_map({key: f"“{words}”" for key, words in fields.items()})


def _is_own(term: Term) -> bool:
    return term.symbol is not None and term.symbol.role == "own"


def _number(value: Any) -> Number:
    number: Number = value.item(0) if isinstance(value, np.ndarray | np.generic) else value
    return number


def _add_once(notes: list[str], note: str) -> None:
    if note not in notes:
        notes.append(note)
