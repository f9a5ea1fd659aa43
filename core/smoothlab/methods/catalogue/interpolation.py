"""Jelinek-Mercer interpolation: a weighted mean of every order's relative frequency."""

import math

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.grams import Grams
from smoothlab.methods.parameters import Parameter, Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.progress import report

L = Symbol("L", "this order's share; the orders below have the rest")

_EM_STEPS = 200
_THIN_BUCKET = 100


class Interpolation(Backoff):
    name, title, rank = "interpolation", "Interpolation", 50
    summary = "A weighted mean of the relative frequencies of every order (Jelinek-Mercer)."
    about = (
        "It always blends the estimates from long and short histories, with set weights. The long"
        " ones are precise, and the short ones are rarely 0."
    )
    by_counts_alone = True
    parameters = (
        Parameter(
            "weight",
            "L, each order's share; with `edges`, one for each bucket",
            default=((0.5,),),
            interval="[0, 1)",
            steps=(0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95),
            displaces=("lambdas", "edges"),
            table=True,
        ),
        Parameter(
            "lambdas",
            "flat weights instead, highest order first, with an optional last one for 1/V",
            interval="[0, 1]",
            table=True,
        ),
        Parameter("edges", "where each bucket of c(h)/T(h) starts; tuning sets them", table=True),
    )

    def own(self, g: Grams) -> Term:
        return self.share(g) * (g.count / g.total)

    def weight(self, g: Grams) -> Term:
        share = self.share(g)
        return 1 - share + share * (g.dropped / g.total)

    def share(self, g: Grams) -> Term:
        if "edges" not in self.given:
            return self.cell(g, L, "weight")
        return self.cell(g, L, "weight", _bucket(g, np.array(self.row("edges", g.order))))

    def row(self, name: str, order: int) -> tuple[float, ...]:
        if name != "weight" or "lambdas" not in self.given:
            return super().row(name, order)
        # A flat weight is this order's share of what the orders above have left.
        left = self.values["lambdas"][0][self.order - order :]
        return (round(left[0] / math.fsum(left), 15) if any(left) else 0.0,)

    def check(self) -> None:
        if "lambdas" in self.given:
            self._check_lambdas()
        for order in range(1, self.order + 1):
            edges = self.row("edges", order) if "edges" in self.given else (0,)
            if len(self.row("weight", order)) != len(edges) or list(edges) != sorted(edges):
                raise SettingError(
                    "weight takes one number for each order, with ; between them, or one for each "
                    "of the rising `edges`. For flat weights, use lambdas=0.6,0.3,0.1."
                )

    def _check_lambdas(self) -> None:
        lambdas, *others = self.values["lambdas"]
        if len(self.given) > 1:
            raise SettingError("lambdas replaces weight and edges. Give one or the other.")
        if others or len(lambdas) not in (self.order, self.order + 1):
            raise SettingError(
                f"At order {self.order}, lambdas takes {self.order} weights, highest order first, "
                f"or {self.order + 1} with the last for 1/V."
            )
        if abs(sum(lambdas) - 1) > 1e-6:
            raise SettingError(
                f"lambdas sum to {sum(lambdas):.6g}. Give weights from 0 to 1 that sum to 1."
            )

    def fit(self, query: Query) -> dict[str, Value]:
        """EM, for an L for each order and bucket of c(h)/T(h)."""
        levels = [query.grams(self.tallies(order)) for order in range(1, self.order + 1)]
        edges = [_edges(repetition(g)[g.seen]) for g in levels]
        buckets = list(map(_bucket, levels, edges, strict=True))
        frequencies = [(g.count / g.total).value * g.kept for g in levels]
        passed_on = [(g.dropped / g.total).value for g in levels]
        shares = [np.full(len(starts), 0.5) for starts in edges]
        previous = -math.inf
        for step in range(_EM_STEPS):
            report("Fitting weights by EM", step / _EM_STEPS)
            below, passes = np.full(len(query.words), 1 / self.basis.size), []
            for k, g in enumerate(levels):
                share = shares[k].take(buckets[k]) * g.seen
                here = share * (frequencies[k] + passed_on[k] * below)
                below = here + (1 - share) * below
                passes.append((here, below, 1 - share + share * passed_on[k]))
            if (likelihood := np.log(below).mean()) < previous + 1e-6:
                break
            previous, reach = likelihood, 1 / below
            for k, (here, whole, weight) in reversed(list(enumerate(passes))):
                stayed, arrived = (
                    np.bincount(buckets[k], reach * mass, len(edges[k]))
                    for mass in (here, whole * levels[k].seen)
                )
                shares[k] = np.clip((stayed + 1e-9) / (arrived + 2e-9), 0.001, 0.999)
                reach = reach * weight
        return {
            "weight": tuple(tuple(row.tolist()) for row in shares),
            "edges": tuple(tuple(row.tolist()) for row in edges),
        }


def _edges(ratios: Floats) -> Floats:
    """Where buckets start: at steps of 15%, merged until each has enough held-out tokens."""
    candidates = np.round(1.15 ** np.arange(100), 2)
    below = np.sort(ratios).searchsorted(candidates)
    kept = [0]
    for index, tokens in enumerate(below.tolist()):
        if min(tokens - below[kept[-1]], len(ratios) - tokens) >= _THIN_BUCKET:
            kept.append(index)
    return candidates[kept]


def _bucket(g: Grams, edges: Floats) -> Ints:
    return edges[1:].searchsorted(repetition(g), side="right")


def repetition(g: Grams) -> Floats:
    """c(h)/T(h): how often the history's successors repeat."""
    ratio: Floats = (g.total / g.types).value.astype(np.float64)
    return ratio
