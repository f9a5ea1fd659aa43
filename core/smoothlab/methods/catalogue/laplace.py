"""Laplace smoothing: as if every word had been seen once more."""

from smoothlab.methods.grams import Grams
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Term


class Laplace(SingleOrder):
    name, title, rank = "laplace", "Laplace", 20
    summary = "Add 1 to every count."
    about = (
        "It pretends that every word was seen once more after every history. Nothing gets 0, but "
        "with a large vocabulary far too much goes to unseen words."
    )
    by_counts_alone = True
    short_fractions = True

    def conditional(self, g: Grams) -> Term:
        return (g.count + 1) / (g.total + self.size(g.exact))
