"""Try no change, then every single change, then every pair, until something gives the number."""

from collections.abc import Iterator

from smoothlab.errors import InputError
from smoothlab.matching.changes import Changes, combined
from smoothlab.matching.readings import Reading, forms, omissions, roundings, single_factors
from smoothlab.matching.report import Match, Matches, Working
from smoothlab.matching.setups import Setups
from smoothlab.matching.target import Target
from smoothlab.matching.workings import Factor, Workings
from smoothlab.model import Model

MOST_CHANGES = 4

_MOST_SETUP_CHANGES = 3
_STEPS = 2_500_000  # A search's budget. A step is about the work of adding in one factor.
_COMBINATION_STEPS = 8
_NEAR = 0.1  # In log10: results this close to the target show how crowded its neighbourhood is.
_ALWAYS_TOLD = 2  # With more changes than this, what is likely to be luck is not a match.
_LIKELY_LUCK = 0.3


def match(model: Model, sentence: str, number: str) -> Matches:
    """The fewest changes to the model's conventions and arithmetic that give this number."""
    return _Search(model, sentence, Target.parse(number)).run()


class _Search:
    def __init__(self, model: Model, sentence: str, target: Target) -> None:
        if len(model.reader.sentence(sentence)[0]) < 2:
            raise InputError("There is no sentence to match a number for. Type one first.")
        self._target, self._setups = target, Setups(model, sentence)
        self._workings: dict[Changes, Workings | None] = {}
        self._readings: dict[tuple[tuple[Factor, ...], int, int], list[Reading]] = {}
        self._near: set[float] = set()
        self._steps = self._tried = 0

    def run(self) -> Matches:
        found: list[Match] = []
        searched, vague = 0, False
        for size in range(MOST_CHANGES + 1):
            found = list(self._matches(size))
            if vague := size > _ALWAYS_TOLD and self._luck() > _LIKELY_LUCK:
                found = []
                break
            if self._steps > _STEPS:
                self._setups.left_out.append(
                    f"some combinations of {size} changes, to keep the search short"
                )
            searched = size
            if found or self._steps > _STEPS:
                break
        workings = self._workings[()]
        assert workings
        every = Reading((), tuple(range(len(workings.factors))))
        found.sort(key=lambda each: sum(change.rarity for change in each.changes))
        return Matches(
            self._target,
            Working(workings, (), every),
            found,
            searched,
            self._tried,
            vague or (bool(found) and not found[0].is_ours and self._could_be_luck(searched)),
            self._setups.left_out,
        )

    def _luck(self) -> float:
        """How many of the results so far would be expected to fit by chance."""
        low, high = self._target.rounded
        return 0 if self._target.exact else len(self._near) * (high - low) / (2 * _NEAR)

    def _could_be_luck(self, changes: int) -> bool:
        """It takes more digits than changes to be convincing."""
        low, high = self._target.rounded
        few_digits = not self._target.exact and high - low > 0.43 * 10**-changes
        return few_digits or self._luck() > _LIKELY_LUCK

    def _matches(self, size: int) -> Iterator[Match]:
        for of_setup in range(min(size, _MOST_SETUP_CHANGES) + 1):
            for changes in combined(self._setups.changes, of_setup):
                if self._steps > _STEPS:
                    return
                if workings := self._worked(changes):
                    for working in self._fitting(workings, size - of_setup):
                        yield Match(changes + working.slips + working.reading.changes, working)

    def _worked(self, changes: Changes) -> Workings | None:
        if changes not in self._workings:
            setup = self._setups.make(changes)
            self._workings[changes] = made = setup and Workings(setup, self._setups.afford)
            self._steps += made.steps(()) if made else 0
        return self._workings[changes]

    def _fitting(self, workings: Workings, size: int) -> Iterator[Working]:
        for of_working in range(size + 1):
            readings = self._read(workings, size - of_working)
            for slips in combined(workings.changes, of_working) if readings else ():
                if size and self._steps > _STEPS:
                    return
                self._steps += workings.steps(slips) if slips and not workings.knows(slips) else 0
                if (logs := workings.logs(slips)) is None:
                    continue
                for reading in readings:
                    if self._fits(reading, logs):
                        yield Working(workings, slips, reading)

    def _fits(self, reading: Reading, logs: list[float]) -> bool:
        self._tried += 1
        self._steps += _COMBINATION_STEPS + len(reading.places)
        size = reading.size(logs)
        if reading.bounds[0] <= size <= reading.bounds[1]:
            return True
        if abs(size - self._target.size) < _NEAR:
            self._near.add(round(size, 10))
        return False

    def _read(self, workings: Workings, size: int) -> list[Reading]:
        factors, order, target = tuple(workings.factors), workings.model.order, self._target
        if (key := (factors, order, size)) not in self._readings:
            changes = omissions(factors, order) + single_factors(factors)
            changes += roundings(target) + forms(target)
            readings = [Reading.of(each, len(factors), target) for each in combined(changes, size)]
            self._readings[key] = list(filter(None, readings))
            self._steps += len(readings) * (len(factors) + 4 * _COMBINATION_STEPS)
        return self._readings[key]
