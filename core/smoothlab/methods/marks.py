"""Marks in a formula, by which its explanation is laid out: levels, and a mixture's parts."""

from collections.abc import Callable
from typing import NamedTuple

from smoothlab.methods.formula import Formula
from smoothlab.methods.grams import Grams
from smoothlab.methods.terms import Term

UNSEEN_HISTORY = "The history {h} was never seen, so a shorter one stands in."
MOST_TRACED = 20_000  # A larger query keeps no tree: it would take gigabytes.


class Part(NamedTuple):
    name: str
    remark: Callable[[], str] | None
    method: Formula | None


def level(g: Grams | int, term: Term) -> Term:
    """Mark a term as P(w | h) for these n-grams, or at this order; 0 lies below them all."""
    if isinstance(g, Grams):
        g.release_rows()
        if len(g.histories) > MOST_TRACED:
            return Term("number", term.value)
    return Term("level", term.value, (term,), detail=g)


def part(
    name: str, term: Term, remark: Callable[[], str] | None = None, method: Formula | None = None
) -> Term:
    """Mark a term as one part's probability, and name the `method` that gave it, if one did.

    `remark` puts it in plain words. It is called only when the query has one token.
    """
    return Term("part", term.value, (term,), detail=Part(name, remark, method))
