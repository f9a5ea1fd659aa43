"""The results of scoring many texts, held as arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.model.entropy import entropies
from smoothlab.model.predictor import Predictor
from smoothlab.model.score import Figures, Score, Scorer, Speller, bits_of, is_unknown
from smoothlab.model.words import WordScores
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.lazy import LazySequence
from smoothlab.text.blocks import Block
from smoothlab.text.encoder import Encoded
from smoothlab.text.sizes import Sizes, sizes, written_words
from smoothlab.text.tokeniser import AS_GIVEN
from smoothlab.text.unknown_spellings import unknown_words
from smoothlab.text.vocabulary import END


class _Detached(NamedTuple):
    """What pickled scores keep of their model."""

    reader: Speller
    scores_end: bool

    @property
    def predictor(self) -> Predictor:
        raise SettingError("These scores have no model. Work out entropies before pickling.")

    def exact_product(self, ids: Ints, first: int, fragment: bool) -> None:
        return None

    def figures(self, text: str) -> Figures:
        raise AssertionError("Only a model makes a score without its figures.")


def results_in(encoded: Encoded) -> tuple[Ints, Ints]:
    """A block's ids, and where each result's end: a record's, or a line of a file's.

    A blank one is scored as a sentence of no words, unless it only parts wrapped paragraphs.
    """
    block, ids, ends, *_ = encoded
    if block.records and len(block.records) < len(ends):
        ends = ends.take(np.append(block.starts[1:], len(ends)) - 1)
    is_blank = np.diff(ends, prepend=0) == 0
    if not is_blank.any() or (block.wrapped and not block.records):
        return ids, ends
    return np.insert(ids, ends[is_blank], END), ends + np.cumsum(is_blank)


def documents_in(ids: Ints, ends: Ints) -> Ints:
    """Where one result gives way to another document. A wrapped line may end mid-sentence."""
    return ends.compress(ids.take(ends - 1) == END)


class Batch(NamedTuple):
    """A block, scored. An end marker that the model doesn't predict has a log10 of 0."""

    block: Block
    ids: Ints
    ends: Ints  # The place after each result's last token.
    log10: Floats
    matched: Array
    documents: Ints | None = None  # Where another starts, for a method that remembers.
    first_line: int = 1
    joined: Block | None = None  # What was scored, if the block's records are rows of groups.

    @property
    def totals(self) -> Floats:
        """Each result's log10 probability."""
        starts, totals = np.append(0, self.ends[:-1]), np.zeros(len(self.ends))
        filled = starts < self.ends
        totals[filled] = np.add.reduceat(self.log10, starts[filled])
        return totals

    def place(self, result: int) -> tuple[str, int]:
        """Its file, and its line there."""
        block = self.block
        if block.records:
            return block.files[0], block.rows[result]
        document = int(block.starts.searchsorted(result, side="right")) - 1
        return block.files[document], self.first_line + result - int(block.starts[document])


class Scores(LazySequence[Score]):
    """A `Score` for each line or record, made when asked for; and the same numbers as arrays.

    The token arrays hold each one's tokens and end markers, up to its `line_ends` entry.
    """

    def __init__(self, scorer: Scorer, batches: Sequence[Batch], fragment: bool = False) -> None:
        self._scorer, self._batches, self.is_fragment = scorer, batches, fragment
        self.scores_end = scorer.scores_end and not fragment
        self.log10_probabilities = _joined([batch.totals for batch in batches], np.float64)
        self._firsts = np.cumsum([0, *(len(batch.ends) for batch in batches)])

    def __reduce__(self) -> tuple[Any, ...]:
        """The model stays behind, but for the words that are used. So there are no fractions."""
        scorer = _Detached(self._scorer.reader.excerpt(self.token_ids), self.scores_end)
        found = {name: held for name, held in vars(self).items() if name == "token_entropies"}
        return Scores, (scorer, self._batches, self.is_fragment), found

    @cached_property
    def texts(self) -> list[str]:
        return [text for batch in self._batches for text in batch.block.texts]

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
        lengths = [np.diff(batch.ends, prepend=0) for batch in self._batches]
        return np.cumsum(_joined(lengths, np.int64))

    def tally(self, flags: Flags) -> Ints:
        """For each result, how many of its tokens have this flag."""
        return np.diff(np.flatnonzero(flags).searchsorted(self.line_ends), prepend=0)

    @cached_property
    def lengths(self) -> Ints:
        """How many tokens of each were scored."""
        if self.scores_end:
            return np.diff(self.line_ends, prepend=0)
        return self.tally(self.token_ids != END)

    @property
    def sentences(self) -> Ints:
        ended: Ints = self.tally(self.token_ids == END) * (np.diff(self.line_ends, prepend=0) > 1)
        return ended

    @property
    def perplexities(self) -> Floats:
        with np.errstate(over="ignore"):
            return 10.0 ** (-self.log10_probabilities / np.maximum(1, self.lengths))

    @property
    def bits_per_byte(self) -> Floats:
        """NaN where `Score` has None."""
        return self._bits_per(self._sizes.bytes)

    @property
    def bits_per_word(self) -> Floats:
        return self._bits_per(self._sizes.words)

    @cached_property
    def _sizes(self) -> Sizes:
        parts = [np.array(sizes(b.block)) * (not b.block.is_tokens) for b in self._batches]
        return Sizes(*np.concatenate([np.zeros((2, 0), np.int64), *parts], axis=1))

    def _bits_per(self, size: Ints) -> Floats:
        return bits_of(self.log10_probabilities) / np.where(size > 0, size, np.nan)

    @cached_property
    def token_entropies(self) -> Floats:
        """In bits, of the distribution that each token was drawn from."""
        predictor, fragment = self._scorer.predictor, self.is_fragment
        parts = [entropies(predictor, b.ids, b.documents, fragment) for b in self._batches]
        return _joined(parts, np.float64)

    @cached_property
    def spellings(self) -> tuple[list[str], Ints]:
        """Some spellings, and which of them each token has. An unknown word has its own."""
        reader = self._scorer.reader
        ids, places = np.unique(self.token_ids, return_inverse=True)
        texts = reader.spell(np.where(is_unknown(ids), END, ids), "", AS_GIVEN)
        unknown = np.flatnonzero(self.token_unknown)
        places[unknown] = len(texts) + np.arange(len(unknown))
        for batch in self._batches:
            if is_unknown(batch.ids).any():
                texts += unknown_words(batch.joined or batch.block, reader.vocabulary)
        return texts, places

    def words(self, *, entropy: bool = False) -> WordScores:
        """Every text's written words, as columns."""
        return WordScores.of(
            [[word[0] for word in written_words(text)] for text in self.texts],
            [score.token_words for score in self],
            self.token_ids == END,
            bits_of(self.token_log10_probabilities),
            self.token_unknown,
            self.token_entropies if entropy else None,
        )

    def _span(self, result: int) -> slice:
        return slice(self.line_ends[result - 1] if result else 0, self.line_ends[result])

    def _batch_of(self, result: int) -> tuple[Batch, int]:
        number = int(self._firsts.searchsorted(result, side="right")) - 1
        return self._batches[number], result - int(self._firsts[number])

    def __len__(self) -> int:
        return len(self.log10_probabilities)

    def _item(self, result: int) -> Score:
        (batch, within), span = self._batch_of(result), self._span(result)
        ids, log10 = self.token_ids[span], self.token_log10_probabilities[span]
        block, matched = batch.block, self.token_orders[span]
        is_part = bool(batch.joined or (block.wrapped and not block.records))
        figures = Figures(ids, log10, matched, block.tokeniser)
        if is_part:  # Cut by itself, it might give other tokens.
            texts, places = self.spellings
            figures = figures._replace(spelled=[texts[place] for place in places[span].tolist()])
        score = Score.of(self._scorer, self.texts[result], figures, self.is_fragment)
        score.file, score.line = batch.place(within)
        score.is_part = is_part
        return score


def _joined(parts: list[Array], kind: type) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0, kind), *parts])
