"""A written text in rows of a pane's width. Only those near the cursor are ever made."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from smoothlab.surprise import Passage, Word, WrittenText
from smoothlab_tui.panes.lines import folded


class TextRow(NamedTuple):
    passage: Passage
    start: int
    end: int

    @property
    def words(self) -> list[Word]:
        """Those that start in it."""
        return [word for word in self.passage.words if self.start <= word.start < self.end]


def _rows(written: WrittenText, numbers: range, width: int) -> Iterator[TextRow]:
    for passage in map(written.passage, numbers):
        spans = folded(passage.text.replace("\t", " "), width)[:: numbers.step]
        yield from (TextRow(passage, *span) for span in spans)


class Page:
    """The cursor's row is in the middle, except at the ends of the text."""

    def __init__(self, written: WrittenText, position: int, width: int, height: int) -> None:
        self._written, self._position, self._height = written, position, height
        number = written.passage_at(position)
        self.passage = written.passage(number)
        self.word = next(word for word in self.passage.words if word.position == position)
        own = list(_rows(written, range(number, number + 1), width))
        before = list(islice(_rows(written, range(number - 1, -1, -1), width), 2 * height))
        after = islice(_rows(written, range(number + 1, len(written)), width), 2 * height)
        self._near = [*reversed(before), *own, *after]
        self._at = len(before) + sum(row.end <= self.word.start for row in own[:-1])
        self._top = max(0, min(self._at - height // 2, len(self._near) - height))
        self.rows = self._near[self._top : self._top + height]
        self.current = self._at - self._top

    def rows_on(self, step: int) -> int:
        """The word above or below the cursor."""
        return self._first_word(self._at + step, step, self.word.start - self._near[self._at].start)

    def pages_on(self, step: int) -> int:
        """A word in the middle of the next page or the last. It leaves no row unseen."""
        row = self._top + self._height // 2 + step * max(1, self._height - 1)
        row = max(0, min(row, len(self._near) - 1))
        found = self._first_word(row, -step, 0)
        return found if (found - self._position) * step > 0 else self.rows_on(step)

    def _first_word(self, row: int, step: int, column: int) -> int:
        for near in self._near[row::step] if row >= 0 else ():
            if words := near.words:
                earlier = [word for word in words if word.start - near.start <= column]
                return (earlier or words[:1])[-1].position
        return self._written.word_from(self._position + step, step)
