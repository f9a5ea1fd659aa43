"""Maximum likelihood: relative frequencies as they are."""

from smoothlab.methods.grams import Grams
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Term, choose


class MaximumLikelihood(SingleOrder):
    name, title, rank = "mle", "Unsmoothed", 10
    summary = "Relative frequency: whatever was never seen gets 0."
    about = (
        "A word's probability is its share of what followed the history in the corpus. Anything "
        "unseen gets 0, which is the problem that every other method mends."
    )
    by_counts_alone = True
    short_fractions = True

    def conditional(self, g: Grams) -> Term:
        return choose(g.seen, g.count / g.total, 0, "The history {h} was never seen.")
