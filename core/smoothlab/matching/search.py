"""Try no change, then every single change, then every pair, until something gives the number."""

from collections.abc import Iterator

from smoothlab.errors import InputError
from smoothlab.matching.calculation import Calculation, Factor
from smoothlab.matching.changes import Changes, combined
from smoothlab.matching.products import Product, forms, omissions, roundings, single_factors
from smoothlab.matching.report import Derivation, Match, Matches
from smoothlab.matching.setups import Setups
from smoothlab.matching.target import Target
from smoothlab.model.model import Model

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
        self._calculation: dict[Changes, Calculation | None] = {}
        self._products: dict[tuple[tuple[Factor, ...], int, int], list[Product]] = {}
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
            searched = size
            if self._steps > _STEPS:
                some = f"some combinations of {size} changes, to keep the search short"
                self._setups.left_out.append(some)
            if found or self._steps > _STEPS:
                break
        calculation = self._calculation[()]
        assert calculation
        every = Product((), tuple(range(len(calculation.factors))))
        found.sort(key=lambda each: sum(change.rarity for change in each.changes))
        return Matches(
            self._target,
            Derivation(calculation, (), every),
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
                if calculation := self._worked(changes):
                    for way in self._fitting(calculation, size - of_setup):
                        yield Match(changes + way.slips + way.product.changes, way)

    def _worked(self, changes: Changes) -> Calculation | None:
        if changes not in self._calculation:
            setup = self._setups.make(changes)
            self._calculation[changes] = made = setup and Calculation(setup, self._setups.afford)
            self._steps += made.steps(()) if made else 0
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
            changes += roundings(target) + forms(target)
            products = [Product.of(each, len(factors), target) for each in combined(changes, size)]
            self._products[key] = list(filter(None, products))
            self._steps += len(products) * (len(factors) + 4 * _COMBINATION_STEPS)
        return self._products[key]
