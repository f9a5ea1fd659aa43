"""Absolute discounting: take a little from every seen n-gram, and give it to the order below."""

from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import ClassVar

from smoothlab.errors import SettingError
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.discounts import Discounts, single_discount
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.methods.parameters import Parameter, Table
from smoothlab.methods.terms import NOTHING, Symbol, Term, choose

D = Symbol("d", "what is taken from every seen n-gram", "discount")
D_R = Symbol("D", "what is taken from an n-gram with this count", "discount")
STRENGTH = Symbol("s", "extra weight on the order below")


class Discounting(Backoff):
    """The formula that this family shares. Counts of r lose the r-th discount, or else the last."""

    discounts: ClassVar[str]  # The parameter's name.

    def own(self, g: Grams) -> Term:
        classes = len(self.row(self.discounts, g.tallies.row))
        symbol = D if classes == 1 else D_R
        discount = self.cell(g, symbol, self.discounts, g.count_class(classes))
        return choose(g.r > 0, g.count - discount, g.count) / (g.total + self.strength(g))

    def weight(self, g: Grams) -> Term:
        classes = len(self.row(self.discounts, g.tallies.row))
        taken = (
            self.cell(g, _discount_symbol(r, classes), self.discounts, r - 1)
            * g.successors(r, or_more=r == classes)
            for r in range(1, classes + 1)
        )
        strength = self.strength(g)
        return (reduce(add, taken) + g.dropped + strength) / (g.total + strength)

    def strength(self, g: Grams) -> Term:
        return self.cell(g, STRENGTH, "strength") if "strength" in self.given else NOTHING

    def closed_form(self, tallies: Tallies) -> Discounts:
        raise NotImplementedError

    def estimate(self, row: int) -> Discounts:
        tallies = self.tallies(row)
        return self.counts.remember((self.discounts, tallies), lambda: self.closed_form(tallies))

    def row(self, name: str, order: int) -> tuple[float, ...]:
        if name == self.discounts and name not in self.given:
            return self.estimate(order).values
        return super().row(name, order)

    def fallbacks(self) -> Iterator[tuple[int, str]]:
        if self.discounts not in self.given:
            for order in range(1, self.order + 1):
                if why := self.estimate(order).fallback:
                    yield order, why

    def check(self) -> None:
        for name in ("d", "strength"):
            if any(len(row) > 1 for row in self.values.get(name) or ()):
                raise SettingError(
                    f"{name} takes one number, or one for each order with ; between."
                )


def _discount_symbol(r: int, classes: int) -> Symbol:
    if classes == 1:
        return D
    more = r == classes
    return Symbol(f"D{r}{'+' * more}", f"what is taken from a count of {r}{' or more' * more}")


class AbsoluteDiscounting(Discounting):
    name, title, rank = "absolute-discounting", "Absolute discounting", 70
    summary = "Take d from every seen n-gram, and share it out by the shorter history."
    discounts = "d"
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter(
            "d",
            "the discount; by default N1/(N1 + 2 N2) at each order",
            interval="(0, 1]",
            steps=(0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95),
            table=True,
        ),
    )

    def closed_form(self, tallies: Tallies) -> Discounts:
        return single_discount(tallies.frequencies())

    def free_values(self) -> dict[str, tuple[Table, Table]]:
        start = tuple(self.row("d", order) for order in range(1, self.order + 1))
        return {"d": (start, ((1.0,),) * self.order)}
