"""The figures that an explanation prints on the way to its result."""

from collections.abc import Iterator
from typing import NamedTuple

from smoothlab.explanation.notation import TEXT
from smoothlab.explanation.records import Equation, Expression, Number
from smoothlab.explanation.sentence import TokenExplanation
from smoothlab.matching.changes import PLAUSIBLE, RARE, USUAL, Change

_A_STEP = "The number is a step of the working, not its result."


class Figure(NamedTuple):
    name: str
    value: Number
    rarity: int = RARE
    equation: Equation | None = None
    is_aside: bool = False

    @property
    def change(self) -> Change:
        steps = TEXT.steps(self.equation) if self.equation else [self.name, TEXT.result(self.value)]
        text = f"The number is {' = '.join(steps)}."
        return Change("figure", self.name, text, self.rarity, _A_STEP)


def figures(token: TokenExplanation) -> Iterator[Figure]:
    """The likeliest first. The token's own probability is a factor, and is not among them."""
    rungs = [each for rung in token.rungs for each in (rung, *rung.below)]
    for rung in rungs:
        for each in rung.asides:
            yield Figure(str(each.name), each.value, USUAL, each, is_aside=True)
        for each in rung.equations:
            if each.value != token.probability:
                yield Figure(str(each.name), each.value, PLAUSIBLE, each)
    for rung in rungs:
        given = [f for each in rung.equations + rung.asides for f in _given(each.expression)]
        yield from (figure for figure in given if figure.value != token.probability)
        where = f"for “{token.context.word}” ({rung.title.lower()})"
        if len(token.rungs) > 1:
            for role, value in {**rung.figures, "contribution": rung.contribution}.items():
                if role != "own" and all(value != figure.value for figure in given):
                    yield Figure(f"the ladder's {role} {where}", value)
    if mass := token.mass:
        after = f" after “{' '.join(mass.history)}”" if mass.history else ""
        yield Figure(f"the mass that moved to unseen words{after}", mass.moved)


def _given(expression: Expression) -> Iterator[Figure]:
    """Counts and parameters, as they are put into a formula."""
    if expression.name:
        yield Figure(str(expression.name), expression.value)
    for operand in expression.operands:
        yield from _given(operand)
