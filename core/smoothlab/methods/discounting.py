"""What absolute discounting and Kneser-Ney share."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add
from typing import ClassVar

from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.errors import SettingError
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.discounts import Discounts, single_discount
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.methods.terms import NOTHING, Symbol, Term, choose
from smoothlab.support.remembering import remembered

D = Symbol("d", "what is taken from every seen n-gram", "discount")
D_R = Symbol("D", "what is taken from an n-gram with this count", "discount")
STRENGTH = Symbol("s", "extra weight on the order below")


class Discounting(Backoff):
    """The formula that this family shares. Counts of r lose the r-th discount, or else the last."""

    discounts: ClassVar[str]  # The parameter's name.
    closed_form = staticmethod(single_discount)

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

    @remembered
    def estimate(self, row: int) -> Discounts:
        return _estimate(self.counts, self.tallies(row), self.closed_form)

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


@remembered
def _estimate(
    counts: Counts, tallies: Tallies, closed_form: Callable[[Frequencies], Discounts]
) -> Discounts:
    return closed_form(tallies.frequencies())


def _discount_symbol(r: int, classes: int) -> Symbol:
    if classes == 1:
        return D
    name, count = (f"D{r}+", f"{r} or more") if r == classes else (f"D{r}", r)
    return Symbol(name, f"what is taken from a count of {count}")
