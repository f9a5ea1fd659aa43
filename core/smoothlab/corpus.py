"""A tokenised text, and the counts that have been made from it."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from smoothlab.counts.counting import count_ngrams
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError, SettingError
from smoothlab.files.sources import Source
from smoothlab.support.memory import require_memory, require_room_for_text, within_memory
from smoothlab.text.inputs import Files, Passage, Sentences, passages_of
from smoothlab.text.stream import Text, read_text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.unknowns import restrict
from smoothlab.text.vocabulary import END, Vocabulary

_WRITTEN_CHARACTERS = 4_000_000  # Up to this size, a corpus also keeps its text as it was written.
_KEPT_COUNTS_NODES = 5_000_000
_MEMORY_CHECK_CHARACTERS = 6_000_000
_USE_A_PART = "Try a part of the text, or a larger machine."


class Corpus:
    """Sentences to learn from: strings, lists of tokens, or `Files`. It is counted on demand."""

    name: str
    tokeniser: Tokeniser
    text: Text | None  # None for a table of counts or probabilities.
    sentence_mode: str  # How the sentences were found: `lines`, `prose`, or both.
    written: tuple[Passage, ...] | None
    sources: tuple[Source, ...] = ()  # The files that it came from, which saving never overwrites.

    def __init__(
        self,
        sentences: Sentences,
        *,
        tokens: str = "words",
        keep_case: bool = False,
        name: str = "",
    ) -> None:
        tokeniser = Tokeniser(tokens, keep_case)
        if not isinstance(sentences, Files):
            self._read(name, tokeniser, passages_of(sentences, tokeniser), 0)
            return
        require_room_for_text(sentences.name, sentences.expected_tokens(tokeniser), order=1)
        self._read(name or sentences.name, tokeniser, sentences.passages(tokeniser), sentences.size)
        self.sources = sentences.paths

    def __repr__(self) -> str:
        return f"<Corpus {self.name}>"

    @classmethod
    def read(
        cls,
        *sources: Source,
        tokens: str | None = None,
        keep_case: bool | None = None,
        sentences: str = "auto",
        encoding: str | None = None,
        column: str | None = None,
    ) -> "Corpus":
        """Read files (plain or compressed), folders, `-`, or built-in corpora.

        A counts table or a saved model gives its own corpus. `tokens` are `words` for text.
        """
        from smoothlab.loading import read_corpus

        files = Files(*sources, sentences=sentences, encoding=encoding, column=column)
        return read_corpus(files, tokens, keep_case)

    @classmethod
    def of(
        cls,
        name: str,
        tokeniser: Tokeniser,
        text: Text | None,
        sentence_mode: str = "lines",
        written: tuple[Passage, ...] | None = None,
    ) -> Self:
        corpus = cls.__new__(cls)
        corpus._hold(name, tokeniser, text, sentence_mode, written)
        return corpus

    def _hold(
        self,
        name: str,
        tokeniser: Tokeniser,
        text: Text | None,
        sentence_mode: str,
        written: tuple[Passage, ...] | None,
    ) -> None:
        self.name, self.tokeniser, self.text = name or "sentences", tokeniser, text
        self.sentence_mode, self.written = sentence_mode, written
        self._vocabularies: dict[str, Vocabulary] = {}
        self._counts: dict[tuple[str, str], Counts] = {}

    def _read(
        self, name: str, tokeniser: Tokeniser, passages: Iterator[Passage], size: int
    ) -> None:
        kept: list[Passage] = []
        modes: set[str] = set()
        characters = 0

        def noting() -> Iterator[Passage]:
            nonlocal characters
            for passage in passages:
                modes.add(passage.mode)
                before, characters = characters, characters + len(passage.text)
                if characters <= _WRITTEN_CHARACTERS:
                    kept.append(passage)
                elif before // _MEMORY_CHECK_CHARACTERS < characters // _MEMORY_CHECK_CHARACTERS:
                    # A pipe's size is unknown. Counting will take at least two bytes a character.
                    so_far = (
                        f"Counting just the first {characters / 1e6:,.0f} MB of {name or 'text'}"
                    )
                    require_memory(2 * characters, so_far, _USE_A_PART, compiling=True)
                yield passage

        with within_memory(f"Reading {name or 'the text'}", _USE_A_PART):
            text = read_text(noting(), tokeniser, size)
        if not text.words:
            raise InputError(
                f"{name} is empty: it has no words. Choose a file that holds some text."
                if name
                else "There are no words in the sentences. (A generator can be read only once.)"
            )
        written = tuple(kept) if characters <= _WRITTEN_CHARACTERS else None
        self._hold(name, tokeniser, text, " and ".join(sorted(modes)), written)

    def retokenised(self, tokeniser: Tokeniser) -> "Corpus":
        """The same sentences under other rules. Only a small corpus keeps what that needs."""
        if self.written is None:
            raise SettingError(f"The tokens of {self.name} are fixed. Open its text again instead.")
        corpus = Corpus.__new__(Corpus)
        corpus._read(self.name, tokeniser, iter(self.written), 0)
        corpus.sources = self.sources
        return corpus

    def plus(self, sentence: str) -> "Corpus":
        """A new corpus with one more sentence."""
        added = Corpus([sentence], tokens=self.tokeniser.kind, keep_case=self.tokeniser.keep_case)
        text = self.require_text().followed_by(added.require_text())
        written = self.written and added.written and self.written + added.written
        return self._with_text(text, written)

    def split(self, share: float) -> tuple["Corpus", Text]:
        """The rest of the corpus, and this share of its sentences, taken evenly throughout."""
        text = self.require_text()
        numbers = np.arange(text.sentences)
        held = np.floor((numbers + 1) * share + 1e-9) > np.floor(numbers * share + 1e-9)
        if held.all() or not held.any():
            raise InputError(
                f"{self.name} has too few sentences ({text.sentences}) to hold out {share:.0%}. "
                "Give a held-out file instead."
            )
        inside = np.repeat(held, np.diff(text.boundaries))
        rest, part = (
            Text(text.vocabulary, {"tokens": np.insert(text.tokens[1:][chosen], 0, END)})
            for chosen in (~inside, inside)
        )
        return self._with_text(rest.compacted()), part

    def _with_text(self, text: Text, written: tuple[Passage, ...] | None = None) -> "Corpus":
        corpus = Corpus.of(self.name, self.tokeniser, text, self.sentence_mode, written)
        corpus.sources = self.sources
        # A word list doesn't depend on the text, and its file may be gone.
        corpus._vocabularies = {
            unk: words for unk, words in self._vocabularies.items() if unk.startswith("list:")
        }
        return corpus

    def require_text(self) -> Text:
        if self.text is None:
            raise SettingError(
                f"This needs the training text, which {self.name} doesn't hold. Open that instead."
            )
        return self.text

    def vocabulary(self, unk: str) -> Vocabulary:
        if unk in ("open", "none"):
            return self.require_text().vocabulary
        if unk not in self._vocabularies:
            text = self.require_text()
            positions, starts = text.positions
            first_seen = positions.take(starts[:-1], mode="clip")
            self._vocabularies[unk] = restrict(
                text.vocabulary, unk, text.frequencies, first_seen, self.tokeniser
            )
        return self._vocabularies[unk]

    def counted(self, order: int, markers: str = "both", unk: str = "open") -> Counts | None:
        """The counts, if they have been made already. Those of a higher order serve as well."""
        counts = self._counts.get(_key(markers, unk))
        return counts if counts and counts.order >= order else None

    def counts(self, order: int, markers: str = "both", unk: str = "open") -> Counts:
        if counts := self.counted(order, markers, unk):
            return counts
        with within_memory(f"Counting {self.name}", "Try a lower --order, or a part of the text."):
            return self.keep(self._count(order, markers, unk), unk)

    def _count(self, order: int, markers: str, unk: str) -> Counts:
        return count_ngrams(self.require_text(), self.vocabulary(unk), order, markers)

    def keep(self, counts: Counts, unk: str) -> Counts:
        """Remember counts of this corpus. Large ones push out the others."""
        if counts.starts[-1] > _KEPT_COUNTS_NODES and self.text is not None:
            self._counts = {}
        self._counts[_key(counts.markers, unk)] = counts
        self._vocabularies[unk] = counts.vocabulary
        return counts


def _key(markers: str, unk: str) -> tuple[str, str]:
    return markers, "open" if unk == "none" else unk
