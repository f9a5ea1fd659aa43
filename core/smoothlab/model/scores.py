"""The results of scoring: for a token, a sentence, and many sentences."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol, overload

import numpy as np

from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.caching import cached_property
from smoothlab.text.reader import Reader
from smoothlab.text.vocabulary import ABSENT, END, UNKNOWN

BITS_PER_LOG10 = math.log2(10)
READABLE_DIGITS = 15  # The longest denominator that is still given as a fraction.


def power_of_ten(exponent: float) -> float:
    return 10.0**exponent if exponent < 308 else math.inf


def is_unknown(ids: Ints) -> Flags:
    """A literal <unk> counts as unknown too."""
    unknown: Flags = (ids == UNKNOWN) | (ids == ABSENT)
    return unknown


class Scorer(Protocol):
    @property
    def reader(self) -> Reader: ...

    @property
    def scores_end(self) -> bool: ...

    def exact_product(self, ids: Ints) -> Fraction | None: ...


class TokenScore(NamedTuple):
    token: str
    log10_probability: float
    order: int  # Of the longest n-gram that the model has for it.
    unknown: bool

    @property
    def probability(self) -> float:
        return power_of_ten(self.log10_probability)

    @property
    def bits(self) -> float:
        """Its surprisal."""
        return 0.0 - self.log10_probability * BITS_PER_LOG10


class Score:
    """One line's probability. The end marker is a token."""

    def __init__(
        self,
        scorer: Scorer,
        text: str,
        ids: Ints,
        log10: Floats,
        matched: Array,
        words: list[str] | None = None,
    ) -> None:
        self.text = text
        self.log10_probability: float = sum(log10.tolist())
        self._scorer, self._ids, self._log10, self._matched = scorer, ids, log10, matched
        self._words = words

    def __repr__(self) -> str:
        return f"Score({self.text!r}, log10_probability={self.log10_probability:.6f})"

    @cached_property
    def tokens(self) -> list[TokenScore]:
        words = self._words or self._scorer.reader.sentence(self.text)[0]
        columns = words, self._ids.tolist(), self._log10.tolist(), self._matched.tolist()
        return [
            TokenScore(word, log10, order, known_as in (UNKNOWN, ABSENT))
            for word, known_as, log10, order in zip(*columns, strict=True)
            if known_as != END or self._scorer.scores_end
        ]

    @property
    def probability(self) -> float:
        """0.0 for a long text too; `log10_probability` tells that from a true zero."""
        return power_of_ten(self.log10_probability)

    @property
    def log10_prefix(self) -> float:
        """The log10 probability of the words so far, without the last end marker."""
        return float(self._log10[:-1].sum())

    @property
    def bits(self) -> float:
        return 0.0 - self.log10_probability * BITS_PER_LOG10

    @property
    def length(self) -> int:
        """How many tokens were scored."""
        return len(self._ids) if self._scorer.scores_end else int((self._ids != END).sum())

    @property
    def perplexity(self) -> float:
        return power_of_ten(-self.log10_probability / max(1, self.length))

    @property
    def unknown(self) -> int:
        return int(np.count_nonzero(is_unknown(self._ids)))

    @cached_property
    def fraction(self) -> Fraction | None:
        """The exact probability, if it is a fraction of readable size."""
        if self.log10_probability == -math.inf:
            return Fraction(0)
        if self.log10_probability < -READABLE_DIGITS:
            return None
        exact = self._scorer.exact_product(self._ids)
        return exact if exact and exact.denominator < 10**READABLE_DIGITS else None


class Batch(NamedTuple):
    """A block of lines, scored. An end marker that the model doesn't predict has a log10 of 0."""

    lines: str
    ids: Ints
    line_ends: Ints  # The place after each line's last token.
    log10: Floats
    matched: Array

    @property
    def totals(self) -> Floats:
        """Each line's log10 probability."""
        return np.add.reduceat(self.log10, np.concatenate([[0], self.line_ends[:-1]]))


class Scores(Sequence[Score]):
    """A `Score` for each line, made when asked for; and the same numbers as arrays.

    The token arrays hold each line's tokens and then its end marker, up to its `line_ends` entry.
    """

    def __init__(self, scorer: Scorer, batches: Sequence[Batch]) -> None:
        self._scorer, self._batches = scorer, batches
        self.log10_probabilities = _joined([batch.totals for batch in batches], np.float64)

    @cached_property
    def texts(self) -> list[str]:
        return [line for batch in self._batches for line in batch.lines.split("\n")[:-1]]

    @cached_property
    def token_ids(self) -> Ints:
        return _joined([batch.ids for batch in self._batches], np.int32)

    @cached_property
    def token_log10_probabilities(self) -> Floats:
        return _joined([batch.log10 for batch in self._batches], np.float64)

    @cached_property
    def token_orders(self) -> Array:
        return _joined([batch.matched for batch in self._batches], np.int8)

    @property
    def token_unknown(self) -> Flags:
        return is_unknown(self.token_ids)

    @cached_property
    def line_ends(self) -> Ints:
        lengths = [np.diff(batch.line_ends, prepend=0) for batch in self._batches]
        return np.cumsum(_joined(lengths, np.int64))

    def __len__(self) -> int:
        return len(self.log10_probabilities)

    @overload
    def __getitem__(self, line: int) -> Score: ...

    @overload
    def __getitem__(self, line: slice) -> list[Score]: ...

    def __getitem__(self, line: int | slice) -> Score | list[Score]:
        if isinstance(line, slice):
            return [self[each] for each in range(len(self))[line]]
        line = range(len(self))[line]
        span = slice(self.line_ends[line - 1] if line else 0, self.line_ends[line])
        columns = self.token_ids, self.token_log10_probabilities, self.token_orders
        return Score(self._scorer, self.texts[line], *(column[span] for column in columns))  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[Score]:
        return map(self.__getitem__, range(len(self)))


def _joined(parts: list[Array], kind: type) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0, kind), *parts])
