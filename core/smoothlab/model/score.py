"""The result of scoring one text: in all, by token and by written word."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from smoothlab.model.predictor import Predictor
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.text.sizes import byte_count, written_words
from smoothlab.text.tokeniser import AS_GIVEN, Tokeniser
from smoothlab.text.vocabulary import ABSENT, END, UNKNOWN, Vocabulary

READABLE_DIGITS = 15  # The longest denominator that is still given as a fraction.


def bits_of[Figure: (float, Floats)](log10: Figure) -> Figure:
    """Surprisal."""
    return 0.0 - log10 * math.log2(10)


def power_of_ten(exponent: float) -> float:
    return 10.0**exponent if exponent < 308 else math.inf


def is_unknown(ids: Ints) -> Flags:
    """A literal <unk> counts as unknown too."""
    unknown: Flags = (ids == UNKNOWN) | (ids == ABSENT)
    return unknown


class Speller(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...
    def spell(self, ids: Ints, text: str, tokeniser: Tokeniser) -> list[str]: ...
    def excerpt(self, ids: Ints) -> Speller: ...


class Scorer(Protocol):
    @property
    def reader(self) -> Speller: ...
    @property
    def predictor(self) -> Predictor: ...
    @property
    def scores_end(self) -> bool: ...
    def exact_product(self, ids: Ints, first: int, fragment: bool) -> Fraction | None: ...
    def figures(self, text: str) -> Figures: ...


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
        return bits_of(self.log10_probability)


class WordScore(NamedTuple):
    """A word as it is written between spaces, with its tokens' bits summed."""

    word: str
    start: int
    end: int
    bits: float


class Figures(NamedTuple):
    """One text, token by token. An end marker that isn't scored has a log10 of 0."""

    ids: Ints
    log10: Floats
    matched: Array
    tokeniser: Tokeniser
    spelled: list[str] | None = None


class Score:
    """The probability of one line or record: the product over its sentences and end markers."""

    file, line = "", 1  # Where the text starts, if it came from a file.
    is_part = False  # Whether it is a row of a group or a line of wrapped prose, which run on.
    given: Ints = np.zeros(0, np.int32)  # For P(word | history), the ids before the scored ones.
    is_fragment = False

    def __init__(self, scorer: Scorer, text: str, log10_probability: float) -> None:
        """Anything more than the total is worked out when it is asked for."""
        self._scorer, self.text, self.log10_probability = scorer, text, log10_probability

    @classmethod
    def of(cls, scorer: Scorer, text: str, figures: Figures, fragment: bool = False) -> Score:
        score = cls(scorer, text, sum(figures.log10.tolist()))
        score._figures, score.is_fragment = figures, fragment
        return score

    def __getstate__(self) -> dict[str, Any]:
        """The model stays behind, as does a tokeniser that isn't ours."""
        figures = self._figures._replace(spelled=self._spelled)
        state = vars(self) | {"scores_end": self.scores_end, "fraction": self.fraction}
        if figures.tokeniser.splitter:
            state["_every_span"] = self._every_span
            figures = figures._replace(tokeniser=Tokeniser())
        return state | {"_figures": figures, "_scorer": None}

    @cached_property
    def _figures(self) -> Figures:
        return self._scorer.figures(self.text)

    @cached_property
    def scores_end(self) -> bool:
        return self._scorer.scores_end and not self.is_fragment

    def __repr__(self) -> str:
        return f"Score({self.text!r}, log10_probability={self.log10_probability:.6f})"

    @cached_property
    def _spelled(self) -> list[str]:
        ids, _, _, tokeniser, spelled = self._figures
        return spelled or self._scorer.reader.spell(ids, self.text, tokeniser)

    @cached_property
    def tokens(self) -> list[TokenScore]:
        ids, logs, matched, *_ = self._figures
        columns = self._spelled, ids.tolist(), logs.tolist(), matched.tolist()
        return [
            TokenScore(word, log10, order, known_as in (UNKNOWN, ABSENT))
            for word, known_as, log10, order in zip(*columns, strict=True)
            if known_as != END or self.scores_end
        ]

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where in the text each token is written. An end marker has no width."""
        pairs = zip(self._every_span, self._figures.ids.tolist(), strict=True)
        return [span for span, known_as in pairs if known_as != END or self.scores_end]

    @cached_property
    def _every_span(self) -> list[tuple[int, int]]:
        return self._figures.tokeniser.spans(self.text, self._spelled)

    @cached_property
    def token_words(self) -> list[int]:
        """Which of `words` has each token. A gap goes with the next, </s> with the last."""
        ends, at, owners = [word.end() for word in written_words(self.text)], 0, []
        for known_as, (start, _) in zip(self._figures.ids.tolist(), self._every_span, strict=True):
            while known_as != END and at + 1 < len(ends) and ends[at] <= start:
                at += 1
            owners.append(at)
        return owners

    @cached_property
    def words(self) -> list[WordScore]:
        """As written between spaces. Their bits, and the end markers', sum to the text's."""
        written, (ids, log10, *_) = written_words(self.text), self._figures
        bits = np.bincount(self.token_words, np.where(ids == END, 0, bits_of(log10)), len(written))
        pairs = zip(written, bits.tolist(), strict=False)
        return [WordScore(word[0], *word.span(), float(total)) for word, total in pairs]

    @property
    def probability(self) -> float:
        """0.0 for a long text too; `log10_probability` tells that from a true zero."""
        return power_of_ten(self.log10_probability)

    @property
    def log10_prefix(self) -> float:
        """The log10 probability of the words so far, without the last end marker."""
        return float(self._figures.log10[:-1].sum())

    @property
    def bits(self) -> float:
        return bits_of(self.log10_probability)

    @property
    def bits_per_byte(self) -> float | None:
        """In UTF-8. None for a list of tokens, which has no written form, or an empty text."""
        return self._bits_per(byte_count(self.text))

    @property
    def bits_per_word(self) -> float | None:
        return self._bits_per(len(self.text.split()))

    def _bits_per(self, size: int) -> float | None:
        return self.bits / size if size and self._figures.tokeniser is not AS_GIVEN else None

    @property
    def length(self) -> int:
        """How many tokens were scored."""
        ids = self._figures.ids
        return len(ids) if self.scores_end else int((ids != END).sum())

    @property
    def sentences(self) -> int:
        """How many end in it. A blank text has none, though its end marker is scored."""
        return int((self._figures.ids == END).sum()) if len(self._figures.ids) > 1 else 0

    @property
    def perplexity(self) -> float:
        return power_of_ten(-self.log10_probability / max(1, self.length))

    @property
    def unknown(self) -> int:
        return int(np.count_nonzero(is_unknown(self._figures.ids)))

    @cached_property
    def fraction(self) -> Fraction | None:
        """The exact probability, if it is a fraction of readable size."""
        if self.log10_probability == -math.inf:
            return Fraction(0)
        if self.log10_probability < -READABLE_DIGITS or self.is_part:
            return None
        ids = np.append(self.given, self._figures.ids)
        exact = self._scorer.exact_product(ids, len(self.given), self.is_fragment)
        return exact if exact and exact.denominator < 10**READABLE_DIGITS else None
