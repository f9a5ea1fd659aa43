"""Witten-Bell: a history that many different words follow is likely to meet a new one."""

from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams
from smoothlab.methods.terms import Term


class WittenBell(Backoff):
    name, title, rank = "witten-bell", "Witten-Bell", 60
    summary = "Trust the shorter history as much as this one has different successors."
    by_counts_alone = True

    def own(self, g: Grams) -> Term:
        return g.count / (g.total + g.types)

    def weight(self, g: Grams) -> Term:
        return (g.types + g.dropped) / (g.total + g.types)
