"""Kneser-Ney: absolute discounting, in which the lower orders count contexts, not occurrences.

    P(w | h) = (a(hw) - D) / a(h •)  +  (the sum of what was taken) / a(h •)  ×  P(w | h')

At the top order, a is the count. Below it, a(hw) is the number of different words seen just before
hw: a lower order matters only when the context is new, and a word that has followed many words is
the likelier to follow another.
"""

from smoothlab.methods.catalogue.absolute_discounting import AbsoluteDiscounting
from smoothlab.methods.grams import Tallies
from smoothlab.methods.method import Method


class Continuations(Method):
    def tallies(self, order: int) -> Tallies:
        threshold = self.basis.threshold(order)
        return Tallies(self.counts, order, continuation=order < self.order, threshold=threshold)


class KneserNey(Continuations, AbsoluteDiscounting):
    name, title, rank = "kneser-ney", "Kneser-Ney", 110
    summary = "Absolute discounting, with lower orders that count contexts instead of occurrences."
    about = (
        "It discounts every count, and shares out what it took by how many different words each "
        "word has followed. So “Francisco”, common only after “San”, gets little elsewhere."
    )
    by_counts_alone = True
