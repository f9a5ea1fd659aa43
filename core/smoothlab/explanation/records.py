"""One token's arithmetic, read off the terms that scored it."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from smoothlab.methods.formula import Formula
from smoothlab.methods.grams import Grams
from smoothlab.methods.marks import Part
from smoothlab.methods.method import Method
from smoothlab.methods.terms import Symbol, Term, gradients

Number = Fraction | float | int

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left / (right or 1),  # As terms divide.
}

GAP = "<any>"  # A word that a level leaves out of its history.
PROBABILITY = Symbol("P({w} | {h})", bare="P({w})")
SCORE = Symbol("S({w} | {h})", bare="S({w})")
NGRAM = Symbol("Pn({w} | {h})", "the probability from the n-grams alone", bare="Pn({w})")
UNIFORM = Symbol("1/V", "every outcome's equal share")
_OTHER = "model"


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
    operands: tuple[Expression, ...] = ()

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
    """One order's part in a probability. Order 0 is the uniform share below the unigrams.

    A mixture has a rung for the mixing step, and one for each of its parts. These have a `label`.
    """

    order: int
    history: tuple[str, ...]
    equations: list[Equation] = field(default_factory=list)  # P(w | h), then its named parts.
    asides: list[Equation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # Sentences that go with the asides.
    # By role, where the formula has them: `own`, and the ladder's columns.
    figures: dict[str, Number] = field(default_factory=dict)
    contribution: Number = 0  # What its own mass adds to the result. The rungs' sum to it.
    label: str = ""
    below: list[Rung] = field(default_factory=list)  # A part's own ladder, over the same counts.

    @property
    def title(self) -> str:
        return self.label or (f"Order {self.order}" if self.order else "Below the unigrams")

    @property
    def probability(self) -> Number:
        return self.equations[0].value

    def names(self) -> Iterator[Name]:
        for equation in self.equations + self.asides:
            yield equation.name
            yield from equation.expression.names()


class Ladder:
    """Follows the branches that a one-token query took, from the root of its terms down."""

    def __init__(self, method: Formula, result: Term, before: list[str], word: str) -> None:
        self._method, self._before, self._word = method, before, word
        slopes = gradients(result, 1, lambda term: _is_own(term) or self._is_part(term))
        self._slopes = {term: _number(slope) for term, slope in slopes}
        self._rungs: dict[Term, Rung] = {}
        top = _taken(result)
        self._mixed = top.operator != "level" or self._is_part(top)
        root = Rung(len(before) + 1, tuple(before), label="Mixture")
        expression = self._follow(result, root)
        self.value, self.notes = expression.value, root.notes
        self.rungs = sorted(self._rungs.values(), key=lambda rung: (not rung.label, -rung.order))
        if self._mixed and (expression.operator or expression.name):
            self._add_root(root, expression)
        elif self.rungs and not self._slopes:  # A method that answers from one order alone.
            self.rungs[-1].contribution = self.value

    @cached_property
    def _fallbacks(self) -> list[tuple[int, str]]:
        return list(self._method.fallbacks()) if isinstance(self._method, Method) else []

    def _add_root(self, root: Rung, expression: Expression) -> None:
        """The arithmetic above the top level. It contributes whatever no other rung does."""
        root.equations.insert(0, Equation(self._name(root), expression))
        if not math.isclose(rest := sum(rung.contribution for rung in self.rungs), self.value):
            root.contribution = self.value - rest
        self.notes, self.rungs = [], [root, *self.rungs]

    def _name(self, rung: Rung) -> Name:
        symbol = PROBABILITY if self._method.normalised else SCORE
        if rung.order and not rung.label and self._mixed:
            symbol = NGRAM
        return Name(symbol if rung.order else UNIFORM, rung.history, self._word)

    def _is_part(self, term: Term) -> bool:
        """A level of another trie is one too: its n-grams are not this model's."""
        if term.operator == "level" and isinstance(term.detail, Grams):
            return term.detail.tallies.counts is not self._method.basis.trie
        return term.operator == "part"

    def _follow(self, term: Term, rung: Rung) -> Expression:
        value = _number(term.value)
        if term.operator == "choose":
            condition, because = term.detail
            if not condition[0] and because:
                _add_once(rung.notes, self._sentence(because, rung))
            return self._follow(term.operands[not condition[0]], rung)
        if term.operator in ("level", "part"):
            if term not in self._rungs:
                (self._part if self._is_part(term) else self._level)(term)
            return Expression(value, self._rungs[term].equations[0].name)
        if term.symbol is None:
            operands = tuple(self._follow(operand, rung) for operand in term.operands)
            if term.operator == "/" and not operands[1].value:
                taken = "its numerator" if operands[0].value else "0"
                _add_once(rung.notes, f"A divisor is 0, so that quotient is taken as {taken}.")
            return Expression(value, None, term.operator if operands else "", operands)
        if term.symbol.role:
            rung.figures[term.symbol.role] = value
        if _is_own(term):
            rung.contribution = self._slopes[term] * value
        name = Name(term.symbol, rung.history, self._word)
        if not term.operands:
            return Expression(value, name)
        place = len(rung.equations)
        inner = self._follow(term.operands[0], rung)
        if not term.symbol.text:
            return inner
        rung.equations.insert(place, Equation(name, inner))
        return Expression(value, name)

    def _part(self, term: Term) -> None:
        part = term.detail if isinstance(term.detail, Part) else Part(_OTHER, None, None)
        label = part.name if part.name != _OTHER else f"{_OTHER} {len(self._rungs) + 1}"
        rung = Rung(len(self._before) + 1, tuple(self._before), label=label)
        self._rungs[term], value, inside = rung, _number(term.value), term.operands[0]
        if term.operator == "level" or _has_marks(inside):
            expression = Expression(value)
            if part.method and part.method.basis.trie is self._method.basis.trie:
                rung.below = Ladder(part.method, inside, self._before, self._word).rungs
        else:
            expression = self._follow(inside, rung)
        symbol = Symbol(f"P[{label}]({{w}})", f"the probability from the part “{label}”")
        rung.equations.insert(0, Equation(Name(symbol, (), self._word), expression))
        rung.figures["share"] = self._slopes[term]
        rung.contribution = self._slopes[term] * value
        rung.remarks = [part.remark()] if part.remark else []

    def _level(self, term: Term) -> None:
        g: Grams | int = term.detail
        positions = g.tallies.positions if isinstance(g, Grams) else range(g - 1, 0, -1)
        backwards = range(positions[0] if positions else 0, 0, -1)
        history = tuple(self._before[-p] if p in positions else GAP for p in backwards)
        rung = self._rungs[term] = Rung(g.order if isinstance(g, Grams) else g, history)
        expression = self._follow(term.operands[0], rung)
        rung.equations.insert(0, Equation(self._name(rung), expression))
        if isinstance(g, Grams) and isinstance(self._method, Method):
            self._annotate(self._method, rung, g)

    def _annotate(self, method: Method, rung: Rung, g: Grams) -> None:
        for term in (g.count, g.total):
            self._follow(term, rung)
        if g.tallies.continuation and g.tallies.in_trie:
            rung.figures["count"] = int(method.counts.count[g.nodes][0])
        if not g.seen[0]:
            return
        rung.notes += [
            f"Fallback at order {g.order}: {why}."
            for row, why in self._fallbacks
            if row == g.tallies.row
        ]
        if g.tallies.continuation and rung.history[:1] == ("<s>",):
            rung.notes.append("Nothing can come before <s>, so a is the plain count here.")
        rung.remarks = method.remarks(g)
        asides: dict[Name, Equation] = {}
        for term in method.asides(g):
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


def _taken(term: Term) -> Term:
    """Past any choices, to the branch that the token took."""
    return _taken(term.operands[not term.detail[0][0]]) if term.operator == "choose" else term


def _has_marks(term: Term) -> bool:
    return term.operator in ("level", "part") or any(map(_has_marks, term.operands))


def _is_own(term: Term) -> bool:
    return term.symbol is not None and term.symbol.role == "own"


def _number(value: Any) -> Number:
    number: Number = value.item(0) if isinstance(value, np.ndarray | np.generic) else value
    return number


def _add_once(notes: list[str], note: str) -> None:
    if note not in notes:
        notes.append(note)
