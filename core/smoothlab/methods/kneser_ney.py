"""Kneser-Ney: absolute discounting, in which the lower orders count contexts, not occurrences.

    P(w | h) = (a(hw) - D) / a(h •)  +  (the sum of what was taken) / a(h •)  ×  P(w | h')

At the top order, a is the count. Below it, a(hw) is the number of different words seen just before
hw: a lower order matters only when the context is new, and a word that has followed many words is
the likelier to follow another.
"""

from typing import ClassVar

from smoothlab.errors import SettingError
from smoothlab.methods.absolute_discounting import AbsoluteDiscounting, Discounting
from smoothlab.methods.discounts import Discounts, three_discounts
from smoothlab.methods.grams import Tallies
from smoothlab.methods.method import Method
from smoothlab.methods.parameters import Parameter, Table

_MOST_STRENGTH = 1e4


class _Continuations(Method):
    def tallies(self, order: int) -> Tallies:
        threshold = self.basis.threshold(order)
        return Tallies(self.counts, order, continuation=order < self.order, threshold=threshold)


class KneserNey(_Continuations, AbsoluteDiscounting):
    name, title, rank = "kneser-ney", "Kneser-Ney", 110
    summary = "Absolute discounting, with lower orders that count contexts instead of occurrences."


class ModifiedKneserNey(_Continuations, Discounting):
    name, title, rank = "modified-kneser-ney", "Modified Kneser-Ney", 120
    summary = "Kneser-Ney with a discount each for counts of 1, 2, and 3 or more."
    discounts = "discounts"
    tuned_discounts: ClassVar[int] = 8
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter(
            "discounts",
            "for counts of 1, 2, ..., the last for all higher; by default three in closed form",
            interval="(0, inf)",
            table=True,
        ),
        Parameter(
            "strength",
            "added to each history's total and to its backoff mass",
            default=((0.0,),),
            interval="[0, 1e100]",
            steps=(0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50),
            table=True,
        ),
    )

    def closed_form(self, tallies: Tallies) -> Discounts:
        return three_discounts(tallies.frequencies())

    def check(self) -> None:
        super().check()
        for row in self.values["discounts"] or ():
            for r, discount in enumerate(row, start=1):
                if discount > r:
                    raise SettingError(
                        f"A discount of {discount:g} is more than its count of {r}. "
                        "Give discounts above 0 and at most 1, 2, 3 and so on."
                    )

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        levels, classes = range(1, self.levels + 1), range(self.tuned_discounts)
        rows = [self.row("discounts", level) for level in levels]
        discounts = tuple(tuple(row[min(r, len(row) - 1)] for r in classes) for row in rows)
        strengths = tuple(self.row("strength", level) for level in levels)
        return {
            "discounts": (discounts, (tuple(r + 1.0 for r in classes),) * self.levels),
            "strength": (strengths, ((_MOST_STRENGTH,),) * self.levels),
        }
