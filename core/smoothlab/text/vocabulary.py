"""Words and their ids."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping

from smoothlab.support.caching import cached_property

# A word's id is also its unigram's node in the trie, so the first two ids are not words.
ABSENT = 0  # No such n-gram; also a word outside a closed vocabulary.
ROOT = 1  # The empty history.
START, END, UNKNOWN = 2, 3, 4
FIRST_WORD = 5
LINE_END = -1  # Stands for a newline while text is being encoded.
RESERVED = ("", "", "<s>", "</s>", "<unk>")
MARKER_IDS = {"\n": LINE_END, "<s>": START, "</s>": END, "<unk>": UNKNOWN}


class Vocabulary:
    """The reserved ids, then the words in code point order, so that a prefix is a range of ids."""

    def __init__(
        self, ordered_words: Iterable[str], spellings: Mapping[str, int] | None = None
    ) -> None:
        """`spellings` are an imported model's or a word list's own ways to write the markers."""
        self.words = [*RESERVED, *ordered_words]
        self.spellings = dict(spellings or {})

    @property
    def unknown(self) -> str:
        """How the unknown word is written in a file."""
        return next((word for word, id in self.spellings.items() if id == UNKNOWN), "<unk>")

    def __len__(self) -> int:
        """The number of ids, reserved ones included."""
        return len(self.words)

    @property
    def types(self) -> int:
        return len(self.words) - FIRST_WORD

    @cached_property
    def ids(self) -> dict[str, int]:
        ids = dict(zip(self.words[FIRST_WORD:], range(FIRST_WORD, len(self)), strict=True))
        ids.update(MARKER_IDS | self.spellings)
        return ids

    def starting_with(self, prefix: str) -> range:
        first = bisect_left(self.words, prefix, FIRST_WORD)
        return range(first, bisect_left(self.words, prefix + "\U0010ffff", first))

    def near(self, word: str, limit: int = 3) -> list[int]:
        """The ids of words one or two slips of the finger away, nearest first."""
        from rapidfuzz import distance, process

        found = process.extract(
            word,
            self.words,
            scorer=distance.OSA.distance,
            score_cutoff=1 if len(word) < 5 else 2,
            limit=limit + FIRST_WORD,
        )
        return [index for _, _, index in found if index >= FIRST_WORD][:limit]
