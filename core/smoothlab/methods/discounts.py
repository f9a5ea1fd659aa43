"""Discounts in closed form, from counts of counts (Chen and Goodman, 1998)."""

from fractions import Fraction
from typing import NamedTuple

from smoothlab.counts.counts import Frequencies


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
