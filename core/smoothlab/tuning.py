"""Fitting any method's parameters to held-out text.

The held-out tokens are looked up once. Each step then runs the method's own formula over their
statistics, and one walk back through its terms gives the gradient.
"""

import math
from itertools import islice

import numpy as np
lazy from scipy.optimize import minimize

from smoothlab.errors import InputError, SettingError
from smoothlab.methods.marks import MOST_TRACED
from smoothlab.methods.method import Method, Source
from smoothlab.methods.parameters import Parameter, Table, Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Term, gradients
from smoothlab.support.arrays import Floats, Ints, offsets
from smoothlab.support.memory import require_addresses
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads
from smoothlab.text.vocabulary import END

_SCIPY_ADDRESSES = 200_000_000
_MOST_STEPS = 100
_LEAST = 1e-6  # Of a value that must stay above 0.
_PRIOR = 0.5  # How firmly, in tokens, each value's logarithm is held where it started.


class HeldOut:
    """The held-out tokens that have a training count. Methods differ too much over the others."""

    def __init__(self, method: Method, stream: Ints, documents: Ints | None = None) -> None:
        chosen = np.flatnonzero(method.counts.count.take(stream) > 0)
        if not np.any(stream.take(chosen) != END):
            raise InputError(
                "The held-out text has no word of the training text. Give similar text."
            )
        self.query = Query(method.counts, method.order, stream, chosen, documents=documents)
        self.tokens = len(chosen)

    def perplexity(self, method: Method) -> float:
        with np.errstate(divide="ignore"):
            return float(np.exp(-np.log(method.probability(self.query).value).mean()))

    def curve(self, method: Method, parameter: Parameter) -> list[tuple[float, float]]:
        """Perplexity at each stop of a parameter's dial, the same at every order."""
        points: list[tuple[float, float]] = []
        for step in parameter.steps:
            report(f"Trying {parameter.name}", len(points) / len(parameter.steps))
            values = dict.fromkeys(parameter.displaces) | {parameter.name: parameter.parse(step)}
            points.append((step, self.perplexity(method.with_values(values))))
        return points


def fit(method: Method, held_out: HeldOut) -> dict[str, Value]:
    method.require_probabilities()
    if not method.parameters:
        raise SettingError(f"{method.name} has no parameters to tune. Choose another method.")
    if (own := method.fit(held_out.query)) is not None:
        return own
    if free := method.free_values():
        return method.given | _Descent(method, held_out, free).run()
    for parameter in (each for each in method.parameters if each.tuned):
        tried: list[tuple[Value, float]] = list(held_out.curve(method, parameter))
        tried = tried or [
            (choice, held_out.perplexity(method.with_values({parameter.name: choice})))
            for choice in parameter.choices
        ]
        value, perplexity = min(tried, key=lambda point: point[1], default=(0, math.inf))
        if perplexity < held_out.perplexity(method):
            method = method.with_values({parameter.name: value})
    return method.given


class _Descent:
    """L-BFGS-B over the logarithms of the free values."""

    def __init__(
        self, method: Method, held_out: HeldOut, free: dict[str, tuple[Table, Table]]
    ) -> None:
        self._method, self._free = method, free
        # Shares that fit in the cache; tokens with one history go together, to look it up once.
        query = held_out.query
        together = np.argsort(query.stream.take(query.at - 1), kind="stable")
        shares = np.array_split(together, -(-held_out.tokens // MOST_TRACED))
        self._queries = [query.part(share) for share in shares]
        rows = [(name, n, row) for name, (table, _) in free.items() for n, row in enumerate(table)]
        starts = offsets(np.array([len(row) for _, _, row in rows]))
        self._spans = {row[:2]: slice(starts[at], starts[at + 1]) for at, row in enumerate(rows)}
        # A value that may be 0 is moved as log(1 + value).
        may_be_zero = [method.parameter(name).interval.startswith("[0,") for name, _, _ in rows]
        self._shift = np.repeat(may_be_zero, np.diff(starts)).astype(float)
        self._most = np.concatenate([row for _, most in free.values() for row in most])
        self._least = _LEAST * (1 - self._shift)
        start = np.concatenate([row for _, _, row in rows])
        self._start = np.log(np.clip(start, self._least, self._most) + self._shift)
        self._steps = 0

    def run(self) -> dict[str, Value]:
        require_addresses(_SCIPY_ADDRESSES, "Tuning")
        # Some values meet every token and some a handful. In units of their standard errors, the
        # search takes a few dozen steps instead of hundreds.
        unit = 1 / np.sqrt(self._measure(self._start, power=2)[1] + _PRIOR)

        def loss(point: Floats) -> tuple[float, Floats]:
            report("Tuning", self._steps / _MOST_STEPS)
            self._steps += 1
            moved = point * unit
            likelihood, slope = self._measure(self._start + moved)
            return _PRIOR / 2 * float(moved @ moved) - likelihood, (_PRIOR * moved - slope) * unit

        low, high = (
            (np.log(b + self._shift) - self._start) / unit for b in (self._least, self._most)
        )
        found = minimize(
            loss,
            np.zeros(len(unit)),
            jac=True,
            method="L-BFGS-B",
            bounds=list(zip(low, high, strict=True)),
            options={"maxfun": _MOST_STEPS, "ftol": 2e-6, "maxcor": 30},
        )
        return self._values(self._start + found.x * unit)

    def _values(self, logs: Floats) -> dict[str, Value]:
        flat = iter(np.clip(np.exp(logs) - self._shift, self._least, self._most).tolist())
        tables = {
            name: tuple(tuple(islice(flat, len(row))) for row in table)
            for name, (table, _) in self._free.items()
        }
        return {n: t if self._method.parameter(n).table else t[0][0] for n, t in tables.items()}

    def _measure(self, logs: Floats, power: int = 1) -> tuple[float, Floats]:
        """The log likelihood, and the sum over tokens of its slope to this power."""
        method = self._method.with_values(self._values(logs))

        def is_free(term: Term) -> bool:
            """A part's parameter moves only if the method hands its own value on to it."""
            source = term.detail
            return (
                isinstance(source, Source)
                and source.name in self._free
                and (source.owner or method).values[source.name] is method.values[source.name]
            )

        def measure(query: Query) -> tuple[float, Floats]:
            result, slopes = method.probability(query), np.zeros(len(logs))
            for term, slope in gradients(result, 1 / result.value, is_free):
                source: Source = term.detail
                row = slopes[self._spans[source.name, source.row]]
                slope = slope if power == 1 else slope**power
                if isinstance(source.column, int):
                    row[source.column] += slope.sum()
                else:
                    row += np.bincount(source.column, slope, len(row))
            return float(np.log(result.value).sum()), slopes

        likelihoods, slopes = zip(*in_threads(measure, self._queries), strict=True)
        return sum(likelihoods), sum(slopes) * np.exp(logs) ** power
