"""Perplexity, and a test text to measure it on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from smoothlab.errors import InputError
from smoothlab.model.predictor import Predictor
from smoothlab.model.score import bits_of, is_unknown, power_of_ten
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.inputs import Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.vocabulary import END


@dataclass(frozen=True)
class Perplexity:
    """`tokens`, the denominator, is the words plus the end markers. Blank lines are left out."""

    log10_known: float = 0.0
    log10_unknown: float = 0.0
    tokens: int = 0
    unknown: int = 0
    sentences: int = 0
    zeros: int = 0  # Tokens with a probability of 0.
    bytes: int = 0  # In UTF-8, without line ends. With `words`, 0 if the text came as tokens.
    words: int = 0  # As written between spaces.

    @classmethod
    def of(
        cls, ids: Ints, log10: Floats, scores_end: bool, size: tuple[int, int] = (0, 0)
    ) -> Perplexity:
        unknown, sentences = np.flatnonzero(is_unknown(ids)), int(np.count_nonzero(ids == END))
        known = log10.copy()
        known[unknown] = 0
        return cls(
            float(known.sum()),
            float(log10.take(unknown).sum()),
            len(ids) if scores_end else len(ids) - sentences,
            len(unknown),
            sentences,
            int(np.count_nonzero(log10 == -np.inf)),
            *size,
        )

    @classmethod
    def total(cls, parts: Iterable[Perplexity]) -> Perplexity:
        listed = list(parts)
        whole = cls(*map(sum, zip(*(vars(part).values() for part in listed), strict=True)))
        _require_words(whole.tokens)
        is_written = all(part.bytes for part in listed if part.tokens)
        return whole if is_written else replace(whole, bytes=0, words=0)

    @property
    def log10_probability(self) -> float:
        return self.log10_known + self.log10_unknown

    @property
    def perplexity(self) -> float:
        return power_of_ten(-self.log10_probability / self.tokens)

    @property
    def perplexity_known(self) -> float:
        """With unknown words left out: the figure to rank methods by."""
        known = self.tokens - self.unknown
        return power_of_ten(-self.log10_known / known) if known else np.inf

    @property
    def bits_per_byte(self) -> float | None:
        """For comparing tokenisers. Unknown words flatter it, as none is spelt out."""
        return bits_of(self.log10_probability) / self.bytes if self.bytes else None

    @property
    def bits_per_word(self) -> float | None:
        return bits_of(self.log10_probability) / self.words if self.words else None

    @property
    def unknown_rate(self) -> float:
        return self.unknown / self.tokens

    def __repr__(self) -> str:
        return (
            f"Perplexity(perplexity={self.perplexity:.6g}, "
            f"perplexity_known={self.perplexity_known:.6g}, "
            f"tokens={self.tokens}, unknown={self.unknown}, sentences={self.sentences})"
        )


class EncodedTest:
    """A test text, read once, for models that share a vocabulary."""

    def __init__(self, reader: Reader, test: Sentences) -> None:
        self.ids, self.documents = reader.documents(test)
        _require_words(len(self.ids))

    def perplexity(self, predictor: Predictor) -> Perplexity:
        log10, _ = predictor.score(self.ids, self.documents)
        return Perplexity.of(self.ids, log10, predictor.trie.has_end)


def _require_words(tokens: int) -> None:
    if not tokens:
        raise InputError(
            "The test text has no words. Give some sentences. "
            "(In Python, a generator can be read only once.)"
        )
