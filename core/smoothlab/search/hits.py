"""A pattern's hits. They are found, and traced to the text as written, only when asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, overload

import numpy as np

from smoothlab.errors import InputError, SettingError, one_of
from smoothlab.search.neighbours import ranks, walk
from smoothlab.search.pattern import Pattern
from smoothlab.search.scanning import Spans, leading_markers
from smoothlab.support.arrays import Flags, Ints
from smoothlab.support.lazy import Lazy
from smoothlab.support.sorting import sorting
from smoothlab.text.documents import Documents
from smoothlab.text.vocabulary import ABSENT

HIT_SORTS = ("text", "left", "right", "match")
CONTEXT, WINDOW = 8, 5  # Words on each side: that are shown, and that count as near.

_SORTED_WORDS = 5
_CHARACTERS_PER_WORD = 12  # Bounds the context in a script that has no spaces.


class Hit(NamedTuple):
    """In the text's own spelling, with one space for each run of white space."""

    file: str
    line: int
    left: str
    match: str
    right: str


class Form(NamedTuple):
    """Tokens that matched, and how often."""

    words: tuple[str, ...]
    count: int  # type: ignore[assignment]


class Hits(Sequence[Hit]):
    page = 200  # The fewest hits that `first_page` looks for.

    def __init__(
        self,
        documents: Documents,
        pattern: Pattern,
        pieces: Callable[[], Iterable[Spans]],
        skipped: Flags,
    ) -> None:
        """`skipped` are the ids that don't count as neighbours."""
        self.documents, self.text, self.pattern = documents, documents.text, pattern
        self._pieces, self.skipped = pieces, skipped

    def __repr__(self) -> str:
        return f"<Hits of {self.pattern}>"

    @cached_property
    def spans(self) -> Spans:
        return Spans.joined(list(self._pieces()))

    @cached_property
    def first_page(self) -> Spans:
        """A page of hits or more, if there are so many, without a search of the whole text."""
        parts = []
        for part in self._pieces():
            parts.append(part)
            if sum(len(each.starts) for each in parts) >= self.page:
                break
        else:
            self.spans = Spans.joined(parts)
        return Spans.joined(parts)

    @property
    def is_counted(self) -> bool:
        return "spans" in vars(self)

    def __len__(self) -> int:
        return len(self.spans.starts)

    def __bool__(self) -> bool:
        return len(self.first_page.starts) > 0

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        if isinstance(at, int | np.integer):
            return self.hit(at)
        is_early = 0 <= (at.start or 0) <= (at.stop or -1) <= self.page
        spans = self.first_page if is_early else self.spans
        return list(map(self.hit, range(len(spans.starts))[at]))

    def span(self, at: int) -> range:
        """The positions of a hit's tokens."""
        spans = self.first_page if 0 <= at < len(self.first_page.starts) else self.spans
        return range(spans.starts[at], spans.stops[at])

    def hit(self, at: int, context: int = CONTEXT) -> Hit:
        """With this many written words on each side, as far as a line that ends a sentence."""
        reach = context * _CHARACTERS_PER_WORD
        found = self.documents.excerpt(self.span(at), reach, running=True)
        left = _spaced(found.before[::-1], context)[::-1]
        right = _spaced(found.after, context)
        return Hit(found.document.file, found.line, left, _spaced(found.text), right)

    def _chosen(self, chosen: Ints | Flags) -> Hits:
        spans = self.spans.take(chosen)
        hits = Hits(self.documents, self.pattern, lambda: [spans], self.skipped)
        hits.spans = spans
        return hits

    def sorted(self, by: str) -> Hits:
        """By the words to the `left` or `right`, nearest first; the `match`; or the `text`."""
        starts, stops, _ = self.spans
        if one_of("order of hits", by, HIT_SORTS) == "text":
            return self._chosen(starts.argsort(kind="stable"))
        columns = self._columns(starts, stops) if by == "match" else self._neighbours(by)
        return self._chosen(sorting(ranks(len(self), columns))[0])

    def _walk(self, side: str) -> Iterator[tuple[Ints, Ints]]:
        if side == "left":
            return walk(self.text.tokens, self.spans.starts - 1, -1, self.skipped)
        return walk(self.text.tokens, self.spans.stops, 1, self.skipped)

    def _neighbours(self, side: str) -> Iterator[Ints]:
        for hits, places in islice(self._walk(side), _SORTED_WORDS):
            column = np.zeros(len(self), np.int32)
            column[hits] = self.text.tokens.take(places)
            yield column

    def _columns(self, starts: Ints, stops: Ints) -> Iterator[Ints]:
        for offset in range((stops - starts).max(initial=0)):
            words = self.text.tokens.take(starts + offset, mode="clip")
            yield np.where(starts + offset < stops, words, ABSENT)

    def windows(self, size: int) -> Iterator[tuple[Ints, Ints]]:
        """For each distance on each side: the hits that have a token there, and its position."""
        if size < 1:
            raise SettingError(f"The window can't be {size} words. Give 1 or more.")
        for side in ("left", "right"):
            yield from islice(self._walk(side), min(size, len(self.text.tokens)))

    def near(self, word: str, window: int = WINDOW) -> Hits:
        """Those that have this token within the window."""
        ids = self.text.vocabulary.ids
        tokens = [word] if word in ids else self.documents.tokeniser.split(word)
        if len(tokens) != 1:
            raise InputError(f"{word!r} is {len(tokens)} tokens here. Give just one.")
        wanted, is_near = ids.get(tokens[0], ABSENT), np.zeros(len(self), np.bool_)
        for hits, places in self.windows(window):
            is_near[hits[self.text.tokens.take(places) == wanted]] = True
        return self._chosen(is_near)

    def within(self, document: int) -> Hits:
        """Those in one document, by its number in `corpus.documents`."""
        positions, starts = self.documents[document].positions, self.spans.starts
        return self._chosen((starts >= positions.start) & (starts < positions.stop))

    def forms(self) -> Sequence[Form]:
        """The different matches, commonest first."""
        return self._tally(self.spans.starts, self.spans.stops)

    def fillers(self, word: int) -> Sequence[Form]:
        """What stood for one word of the pattern, counting from 0; commonest first."""
        if word not in range(words := len(self.pattern.words)):
            raise SettingError(f"The pattern has no word {word}. Give 0 to {words - 1}.")
        starts, stops, branches = self.spans
        bounds = np.array([np.array(b.bounds) - leading_markers(b) for b in self.pattern.branches])
        first, stop = (bounds[:, at].take(branches) + starts for at in (word, word + 1))
        return self._tally(np.maximum(first, starts), np.minimum(stop, stops))

    def _tally(self, starts: Ints, stops: Ints) -> Sequence[Form]:
        kinds = ranks(len(starts), self._columns(starts, stops))
        counts = np.bincount(kinds)
        examples = np.empty(len(counts), np.intp)
        examples[kinds] = np.arange(len(kinds))
        order = np.argsort(-counts, kind="stable")

        def form(at: int) -> Form:
            hit, words = examples[order[at]], self.text.vocabulary.words
            ids = self.text.tokens[starts[hit] : stops[hit]].tolist()
            return Form(tuple(words[word] for word in ids), int(counts[order[at]]))

        return Lazy(len(order), form)


def _spaced(text: str, most: int = -1) -> str:
    """With single spaces, and up to `most` words. A space at the start is kept."""
    words = text.split(maxsplit=min(most, len(text)))[: most if most >= 0 else None]
    return (" " if words and text[0].isspace() else "") + " ".join(words)
