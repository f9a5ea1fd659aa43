"""Try no change, then every single change, then every pair, until something gives the number."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from smoothlab.errors import InputError, SmoothlabError
from smoothlab.explanation.records import Number
from smoothlab.matching.calculation import Calculation, Factor, log10
from smoothlab.matching.changes import Changes, combined
from smoothlab.matching.figures import Figure, figures
from smoothlab.matching.products import (
    PERPLEXITY,
    PROBABILITY,
    Form,
    Product,
    forms,
    omissions,
    roundings,
    single_factors,
)
from smoothlab.matching.report import Derivation, Match, Matches
from smoothlab.matching.setups import Setup, Setups
from smoothlab.matching.target import Target
from smoothlab.model.model import Model

MOST_CHANGES = 4

_MOST_SETUP_CHANGES = 3
_STEPS = 2_500_000  # A search's budget. A step is about the work of adding in one factor.
_COMBINATION_STEPS = 8
_EXPLAINING_STEPS = 4_000
_NEAR = 0.1  # In log10: results this close to the target show how crowded its neighbourhood is.
_ALWAYS_TOLD = 2  # With more changes than this, what is likely to be luck is not a match.
_LIKELY_LUCK = 0.3
_MOST_EXPLAINED = 50  # Tokens whose intermediate figures are looked at.


def match(
    model: Model,
    sentence: str,
    number: str,
    *,
    most_changes: int = MOST_CHANGES,
    perplexity: bool = False,
) -> Matches:
    """The fewest changes to the model's conventions and arithmetic that give this number.

    `sentence` may be `P(word | history)`. With `perplexity`, that is what the number should be.
    """
    asked = PERPLEXITY if perplexity else PROBABILITY
    return _Search(model, sentence, Target.parse(number), asked).run(most_changes)


class _Search:
    def __init__(self, model: Model, sentence: str, target: Target, asked: Form) -> None:
        if len(model.reader.sentence(sentence)[0]) < 2:
            raise InputError("There is no sentence to match a number for. Type one first.")
        self._target, self._setups = target, Setups(model, sentence)
        self._asked = asked
        self._ours = Calculation(Setup(model, sentence, model), self._setups.afford)
        self._calculation: dict[Changes, Calculation | None] = {(): self._ours}
        self._products: dict[tuple[tuple[Factor, ...], int, int], list[Product]] = {}
        self._near: set[float] = set()
        self._steps = self._tried = 0

    def run(self, most_changes: int) -> Matches:
        found: list[Match] = []
        searched, vague = 0, False
        for size in range(most_changes + 1):
            found = list(self._matches(size))
            if vague := size > _ALWAYS_TOLD and self._luck() > _LIKELY_LUCK:
                found = []
                break
            searched = size
            if self._steps > _STEPS:
                some = f"some combinations of {size} changes, to keep the search short"
                self._setups.left_out.append(some)
            if found or self._steps > _STEPS:
                break
        found.sort(key=lambda each: each.rarity)
        return Matches(
            self._target,
            Derivation.whole(self._ours),
            found,
            searched,
            self._tried,
            vague or (bool(found) and not found[0].is_ours and self._could_be_luck(searched)),
            self._setups.left_out,
            self._expected_by_chance() > _LIKELY_LUCK,
        )

    def _expected_by_chance(self) -> float:
        """How many of the results so far would fit any number that is written as briefly."""
        return max(1, len(self._near)) * self._target.spacing / (2 * _NEAR)

    def _luck(self) -> float:
        """A fraction is never turned away as luck, since it has no more digits to give."""
        return self._expected_by_chance() if self._near and not self._target.exact else 0

    def _could_be_luck(self, changes: int) -> bool:
        """It takes more digits than changes to be convincing."""
        few_digits = not self._target.exact and self._target.spacing > 0.43 * 10**-changes
        return few_digits or self._luck() > _LIKELY_LUCK

    def _matches(self, size: int) -> Iterator[Match]:
        for of_setup in range(min(size, _MOST_SETUP_CHANGES) + 1):
            for changes in combined(self._setups.changes, of_setup):
                if self._steps > _STEPS:
                    return
                if calculation := self._worked(changes):
                    for way in self._fitting(calculation, size - of_setup):
                        yield Match(changes + way.slips + way.product.changes, way)
                    if of_setup == size - 1:
                        for figure in self._figures(calculation):
                            yield Match((*changes, figure.change), Derivation.whole(calculation))

    def _figures(self, calculation: Calculation) -> Iterable[Figure]:
        """Those that fit. Under other settings, only Good-Turing's joint figures are tried."""
        is_ours = calculation is self._ours
        if self._target.negative or not (is_ours or calculation.model.method.name == "good-turing"):
            return ()
        low, high = self._target.rounded
        fitting: dict[tuple[str, Number], Figure] = {}
        for token in islice(calculation.explanation, _MOST_EXPLAINED):
            self._steps += _EXPLAINING_STEPS
            for figure in figures(token):
                if (is_ours or figure.is_aside) and low <= log10(figure.value) <= high:
                    fitting.setdefault((figure.name, figure.value), figure)
        return fitting.values()

    def _worked(self, changes: Changes) -> Calculation | None:
        if changes not in self._calculation:
            self._calculation[changes] = None
            with suppress(SmoothlabError):  # The changes don't apply together.
                if setup := self._setups.make(changes):
                    self._calculation[changes] = made = Calculation(setup, self._setups.afford)
                    self._steps += made.steps(())
        return self._calculation[changes]

    def _fitting(self, calculation: Calculation, size: int) -> Iterator[Derivation]:
        for of_derivation in range(size + 1):
            products = self._products_of(calculation, size - of_derivation)
            for slips in combined(calculation.changes, of_derivation) if products else ():
                if size and self._steps > _STEPS:
                    return
                self._steps += calculation.steps(slips) if slips else 0
                if (logs := calculation.logs(slips)) is None:
                    continue
                for product in products:
                    if self._fits(product, logs):
                        yield Derivation(calculation, slips, product)

    def _fits(self, product: Product, logs: list[float]) -> bool:
        self._tried += 1
        self._steps += _COMBINATION_STEPS + len(product.places)
        size = product.size(logs)
        if product.bounds[0] <= size <= product.bounds[1]:
            return True
        if abs(size - self._target.size) < _NEAR:
            self._near.add(round(size, 10))
        return False

    def _products_of(self, calculation: Calculation, size: int) -> list[Product]:
        factors, order, target = tuple(calculation.factors), calculation.model.order, self._target
        if (key := (factors, order, size)) not in self._products:
            changes = omissions(factors, order) + single_factors(factors)
            changes += roundings(target) + forms(target, self._asked)
            products = [
                Product.of(each, len(factors), target, self._asked)
                for each in combined(changes, size)
            ]
            self._products[key] = list(filter(None, products))
            self._steps += len(products) * (len(factors) + 4 * _COMBINATION_STEPS)
        return self._products[key]
