"""The vocabularies and counts that have been made of a corpus, and the making of more."""

from functools import cached_property
from typing import NamedTuple

from smoothlab.counts.counts import Counts
from smoothlab.errors import SettingError
from smoothlab.formats.conventions import Conventions
from smoothlab.support.arrays import Ints
from smoothlab.support.memory import within_memory
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.unknowns import parse_unk, restrict
from smoothlab.text.vocabulary import Vocabulary
lazy from smoothlab.counts.counting import count_ngrams
lazy from smoothlab.formats.counts.tally import converted

_KEPT_COUNTS_NODES = 5_000_000
WITH_TEXT = "Open the text, or a model that was saved --with-text."


class Tallied(NamedTuple):
    """All that is known of a corpus without its text."""

    counts: Counts
    conventions: Conventions
    first_seen: Ints | None = None  # For each word, to break ties between rare ones.
    pruned_for: tuple[str, tuple[int, ...]] | None = None  # The only method and --prune they serve.


class Countable:
    """A text, or counts alone. What is made of it is kept, for every model that asks again."""

    name: str
    tokeniser: Tokeniser
    text: Text | None = None  # None for a table of counts or probabilities.
    tallied: Tallied | None = None

    def require_text(self) -> Text:
        if self.text is None:
            raise SettingError(
                f"This needs the training text, which {self.name} doesn't hold. {WITH_TEXT}"
            )
        return self.text

    @cached_property
    def _vocabularies(self) -> dict[str, Vocabulary]:
        return {}

    @cached_property
    def _counts(self) -> dict[tuple[str, str], Counts]:
        return {}

    def vocabulary(self, unk: str) -> Vocabulary:
        if (unk := _applied(unk)) in self._vocabularies:
            return self._vocabularies[unk]
        if self.tallied:
            own, frequencies, first_seen = self._tallied_words(self.tallied, unk)
        elif unk == "open":
            return self.require_text().vocabulary
        else:
            text = self.require_text()
            own, frequencies = text.vocabulary, text.frequencies
            positions, starts = text.positions
            first_seen = positions.take(starts[:-1], mode="clip")
        self._vocabularies[unk] = restrict(own, unk, frequencies, first_seen, self.tokeniser)
        return self._vocabularies[unk]

    def _tallied_words(self, tallied: Tallied, unk: str) -> tuple[Vocabulary, Ints, Ints]:
        counts, own, first_seen, _ = tallied
        if _applied(own.unk) != "open":
            raise SettingError(
                f"{self.name} was made with --unk {own.unk}, and doesn't hold the words that "
                f"became <unk>. {WITH_TEXT}"
            )
        if first_seen is None and parse_unk(unk)[0] in ("rarest", "top"):
            raise SettingError(
                f"--unk {unk} breaks ties by the order of the text, which {self.name} doesn't "
                f"hold. Use min-count:N. {WITH_TEXT}"
            )
        frequencies = counts.count[: len(counts.vocabulary)]
        return counts.vocabulary, frequencies, frequencies if first_seen is None else first_seen

    def counted(self, order: int, markers: str = "both", unk: str = "open") -> Counts | None:
        """The counts, if they have been made already. Those of a higher order serve as well."""
        counts = self._counts.get((markers, _applied(unk)))
        return counts if counts and counts.order >= order else None

    def counts(self, order: int, markers: str = "both", unk: str = "open") -> Counts:
        if counts := self.counted(order, markers, unk):
            return counts
        with within_memory(f"Counting {self.name}", "Try a lower --order, or a part of the text."):
            return self.keep(self._count(order, markers, self.vocabulary(unk)), unk)

    def _count(self, order: int, markers: str, vocabulary: Vocabulary) -> Counts:
        if self.tallied is None:
            return count_ngrams(self.require_text(), vocabulary, order, markers)
        if self.tallied.pruned_for:
            raise self.pruned_error()
        if order > (highest := self.tallied.counts.order):
            raise SettingError(
                f"{self.name} has counts only up to order {highest}. Give --order {highest} or "
                "less; or open the text, or a model that was saved --with-text."
            )
        return converted(self.tallied.counts, vocabulary, markers, order)

    def pruned_error(self) -> SettingError:
        return SettingError(
            f"{self.name} was pruned, and holds only what its own settings need. {WITH_TEXT}"
        )

    def keep(self, counts: Counts, unk: str) -> Counts:
        """Remember counts of this corpus. Large ones push out the others."""
        if counts.starts[-1] > _KEPT_COUNTS_NODES and self.text is not None:
            self._counts.clear()
        self._counts[counts.markers, _applied(unk)] = counts
        self._vocabularies[_applied(unk)] = counts.vocabulary
        return counts

    def _take_word_lists(self, other: Countable) -> None:
        """A word list doesn't depend on the text, and its file may be gone."""
        self._vocabularies.update(
            (unk, words) for unk, words in other._vocabularies.items() if unk.startswith("list:")
        )


def _applied(unk: str) -> str:
    """Closing the vocabulary changes no count."""
    return "open" if unk == "none" else unk
