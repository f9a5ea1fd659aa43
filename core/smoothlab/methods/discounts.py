"""What absolute discounting and Kneser-Ney share, with Chen and Goodman's (1998) closed forms."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from operator import add
from typing import ClassVar, NamedTuple

from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.errors import SettingError
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams, Tallies
from smoothlab.methods.terms import NOTHING, Symbol, Term, choose
from smoothlab.support.caching import remembered

D = Symbol("d", "what is taken from every seen n-gram", "discount")
D_R = Symbol("D", "what is taken from an n-gram with this count", "discount")
STRENGTH = Symbol("s", "extra weight on the order below")


class Discounts(NamedTuple):
    values: tuple[float, ...]
    fallback: str = ""  # Why the closed form failed, if it did.


def single_discount(counts: Frequencies) -> Discounts:
    n1, n2 = counts.at(1), counts.at(2)
    if n1 and n2:
        return Discounts((n1 / (n1 + 2 * n2),))
    return Discounts((0.75,), f"nothing has a count of {2 if n1 else 1}, so d is 0.75")


def three_discounts(counts: Frequencies) -> Discounts:
    t = [counts.at(r) for r in range(5)]
    if 0 in t[1:4]:
        why = f"nothing has a count of {t.index(0, 1)}"
    else:
        y = Fraction(t[1], t[1] + 2 * t[2])
        found = [r - (r + 1) * y * t[r + 1] / t[r] for r in (1, 2, 3)]
        wrong = [r for r, d in enumerate(found, start=1) if not 0 < d <= r]
        if not wrong:
            return Discounts(tuple(map(float, found)))
        why = f"D{wrong[0]} would be {float(found[wrong[0] - 1]):.3g}"
    return Discounts((0.5, 1.0, 1.5), f"{why}, so the discounts are 0.5, 1 and 1.5")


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
        for order in range(1, self.order + 1):
            if self.discounts not in self.given and (why := self.estimate(order).fallback):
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
