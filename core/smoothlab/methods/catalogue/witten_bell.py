"""Witten-Bell: a history that many different words follow is likely to meet a new one."""

from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams
from smoothlab.methods.terms import Term


class WittenBell(Backoff):
    name, title, rank = "witten-bell", "Witten-Bell", 60
    summary = "Trust the shorter history as much as this one has different successors."
    about = (
        "It blends in the shorter history, and more so after a history that many different words "
        "have followed. Such a history is likely to be followed by yet another."
    )
    by_counts_alone = True

    def own(self, g: Grams) -> Term:
        return g.count / (g.total + g.types)

    def weight(self, g: Grams) -> Term:
        return (g.types + g.dropped) / (g.total + g.types)
