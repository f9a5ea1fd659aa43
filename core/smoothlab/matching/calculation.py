"""A sentence's factors under one setup, with another V or with slips in the formula."""

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from smoothlab.errors import SettingError
from smoothlab.explanation.records import Number
from smoothlab.explanation.sentence import Context
from smoothlab.matching.changes import PLAUSIBLE, RARE, USUAL, Change, Changes, by_axis
from smoothlab.matching.setups import WORD_END, WORD_START, Setup, preparing_cost
from smoothlab.methods.backoff import Backoff
from smoothlab.model.model import Model
from smoothlab.text.vocabulary import ABSENT, END

_ADDED = {"mle": 0, "laplace": 1}  # And add-k, which says for itself.
_REFIT = 20_000  # What another V costs Good-Turing, as a pass over this many tokens.
_MOST_PLACES = 12  # In a longer sentence, a slip is tried in every factor or in none.
_SPECIAL = ("</s>", "<unk>", "<s>")
_N_IS_SHORT = "N leaves out the end markers."
_BY_N = "A count is divided by N, not by the count of its history."
_BY_THE_WORD = "A count is divided by that of the predicted word, not of its history."
_SHOWN_AS = {WORD_START: "<s>", WORD_END: "</s>"}


class Factor(NamedTuple):
    history: tuple[str, ...]
    word: str
    unknown: bool

    def __str__(self) -> str:
        return f"P({self.word} | {' '.join(self.history)})" if self.history else f"P({self.word})"


class Ratio(NamedTuple):
    """(seen + added) / (total + extra)."""

    seen: Number
    added: Number
    total: Number
    extra: Number

    @property
    def value(self) -> Number:
        below = self.total + self.extra
        return (self.seen + self.added) / below if below else 0


class Calculation:
    def __init__(self, setup: Setup, afford: Callable[[int], bool]) -> None:
        self._setup, self._afford = setup, afford
        self.model = model = setup.model
        self.explanation = explanation = model.explain(setup.sentence)
        self._contexts = explanation.contexts[setup.unscored :]
        self._tokens = explanation.score.tokens[setup.unscored :]
        self._totals = tuple(context.total for context in self._contexts)
        self.factors = [
            Factor(tuple(map(_shown, context.history)), _shown(context.word), token.unknown)
            for context, token in zip(self._contexts, self._tokens, strict=True)
        ]
        name = model.settings.method
        self._k = model.method.values["k"] if name == "add-k" else _ADDED.get(name)
        self._logs: dict[Changes, list[float] | None] = {}
        self.changes = self._of_size() if model.has_counts and name != "mle" else []
        if self._k is not None:
            self.changes += self._of_denominators() + self._of_smoothing()

    def steps(self, changes: Changes) -> int:
        """About how much work the factors take, in the steps of a search's budget."""
        if changes in self._logs:
            return 0
        if changes and self._k is not None:
            return 8 * len(self.factors)
        return 1_000 + (600 + 10 * len(self.factors)) * self.model.method.levels

    def _of_size(self) -> list[Change]:
        ours = self._setup.plain.vocabulary_size
        new = {token.token for token in self._tokens if token.unknown} - {"<unk>"}
        changes = []
        for size, ways in _sizes(self._setup.plain, len(new)).items():
            text = f"V is {size:,}, not {ours:,}: it counts {'; or '.join(ways)}."
            if size - self._setup.plain.vocabulary.types not in range(len(_SPECIAL) + 1):
                rarity = PLAUSIBLE if self._k else RARE
                changes.append(Change("V", size, text, rarity, "V does not count word types."))
            else:
                fault = "leaves out </s> or <unk>" if size < ours else "counts a marker too many"
                changes.append(Change("V", size, text, USUAL, f"V {fault}."))
        return [change for change in changes if change.value not in (0, ours)]

    def _of_denominators(self) -> list[Change]:
        model, counts = self.model, self.model.counts
        if model.order == 1:
            words = counts.tokens - int(counts.count[END])
            text = f"N is {words:,}, not {counts.tokens:,}: it leaves out the end markers."
            change = Change("total", (words,) * len(self.factors), text, USUAL, _N_IS_SHORT)
            return [change] if model.scores_end else []
        totals = self._totals
        own = tuple(int(counts.count[context.ids[-1]]) for context in self._contexts)
        every = "Every factor" if len(own) > 1 else "It"
        every += " is divided by {}, not by the count of its history."
        by_n = every.format("N, the number of tokens")
        changes = [Change("total", (counts.tokens,) * len(own), by_n, PLAUSIBLE, _BY_N)]
        if len(own) > 1:
            by_own = every.format("the count of the predicted word")
            changes.insert(0, Change("total", own, by_own, PLAUSIBLE, _BY_THE_WORD))
        for at in range(len(own))[-1 if len(own) > _MOST_PLACES else 0 :]:
            factor = self.factors[at]
            if factor.history and own[at] != totals[at]:
                what = "the end marker" if factor.word == "</s>" else "the predicted word"
                text = (
                    f"{factor} is divided by the count of {what}, c({factor.word}) = {own[at]:,}, "
                    f"not by the count of its history, c({' '.join(factor.history)}) = "
                    f"{totals[at]:,}."
                )
                slipped = (*totals[:at], own[at], *totals[at + 1 :])
                changes.append(Change("total", slipped, text, PLAUSIBLE, _BY_THE_WORD))
        if model.scores_end:
            return changes
        occurrences = tuple(
            int(counts.count[counts.node(context.ids[:-1])]) if context.history else context.total
            for context in self._contexts
        )
        if occurrences != totals:
            single = counts.source and counts.source.sentences == 1
            last = "The text's last token" if single else "Each sentence's last token"
            text = f"{last} is counted as a history, though nothing follows it."
            changes.append(Change("total", occurrences, text))
        return changes

    def _of_smoothing(self) -> list[Change]:
        slips = {
            "no V": ("Nothing is added to the denominators.", USUAL),
            "zeros": ("Only the factors with a count of 0 are smoothed.", PLAUSIBLE),
        }
        if self._k != 1:
            slips["whole V"] = "V is added to the denominators, in the place of k × V.", USUAL
        return [Change("smoothing", name, *slip) for name, slip in slips.items() if self._k]

    def ratios(self, changes: Changes, exact: bool = False) -> list[Ratio] | None:
        """For the additive family, the counts that make each factor."""
        if self._k is None:
            return None
        chosen = by_axis(changes)
        k = Fraction(str(self._k)) if exact else self._k
        size, slip = chosen.get("V", self.model.vocabulary_size), chosen.get("smoothing")
        extra = size if slip == "whole V" else 0 if slip == "no V" else k * size

        def ratio(context: Context, total: Any) -> Ratio:
            smoothed = context.ids[-1] != ABSENT and not (slip == "zeros" and context.count)
            return Ratio(context.count or 0, k * smoothed, total, extra * smoothed)

        return list(map(ratio, self._contexts, chosen.get("total", self._totals), strict=True))

    def values(self, changes: Changes) -> list[Number]:
        """Each factor, as a fraction if it is one."""
        if ratios := self.ratios(changes, exact=True):
            return [ratio.value for ratio in ratios]
        explanation = self._resized(changes).explain(self._setup.sentence)
        return [token.probability for token in explanation][self._setup.unscored :]

    def logs(self, changes: Changes) -> list[float] | None:
        """Each factor's log10. None if the method refuses, or it would take too long."""
        if changes not in self._logs:
            self._logs[changes] = self._worked(changes)
        return self._logs[changes]

    def _worked(self, changes: Changes) -> list[float] | None:
        if not changes:
            return [token.log10_probability for token in self._tokens]
        if (ratios := self.ratios(changes)) is not None:
            return [log10(ratio.value) for ratio in ratios]
        try:
            model = self._resized(changes)
        except SettingError:
            return None
        refit = 0 if isinstance(model.method, Backoff) else _REFIT
        cost = refit if model.method.ready else preparing_cost(model)
        if not self._afford(cost):
            return None
        tokens = model.explain(self._setup.sentence).score.tokens[self._setup.unscored :]
        return [token.log10_probability for token in tokens]

    def _resized(self, changes: Changes) -> Model:
        return self.model.vary(vocabulary_size=changes[0].value) if changes else self.model


def log10(number: Number) -> float:
    return math.log10(number) if number > 0 else -math.inf


def _shown(word: str) -> str:
    return _SHOWN_AS.get(word, word)


def _sizes(model: Model, new_words: int) -> dict[int, list[str]]:
    """What V could be, and the ways to count that give each figure."""
    counts, types = model.counts, model.vocabulary.types
    sizes: dict[int, list[str]] = defaultdict(list)
    sizes[types].append(f"the {types:,} word types only")
    for many in range(1, len(_SPECIAL) + 1):
        ways = ", or ".join(map(_listed, combinations(_SPECIAL, many)))
        sizes[types + many].append(f"the {types:,} word types plus {ways}")
    if new_words > 1:
        way = f"the word types and the sentence's {new_words} new words"
        for many, markers in enumerate(("", ", with one marker", ", with both markers")):
            sizes[types + new_words + many].append(way + markers)
    words = counts.tokens - int(counts.count[END])
    sizes[words].append("word tokens in the place of types")
    if counts.source:
        for many, markers in enumerate(("the end markers", "both markers"), start=1):
            way = f"tokens in the place of types, with {markers}"
            sizes[words + many * counts.source.sentences].append(way)
    if model.order > 1:
        way = f"the different {model.order}-grams in the place of words"
        sizes[counts.frequencies(model.order).types].append(way)
    return sizes


def _listed(parts: tuple[str, ...]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
