"""A corpus that is known only by its counts."""

from typing import Self

from smoothlab.corpus import Corpus
from smoothlab.counts.counts import Counts
from smoothlab.errors import SettingError
from smoothlab.formats.counts.tally import converted
from smoothlab.support.arrays import Ints
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.unknowns import restrict
from smoothlab.text.vocabulary import Vocabulary


class CountsTable(Corpus):
    """A corpus that is known only by its counts. It has its own `order` and `markers`."""

    order: int
    markers: str
    _whole: Counts
    _first_seen: Ints

    @classmethod
    def holding(cls, name: str, tokeniser: Tokeniser, counts: Counts, first_seen: Ints) -> Self:
        table = cls.of(name, tokeniser, None)
        table.order, table.markers, table._whole = counts.order, counts.markers, counts
        table._first_seen = first_seen
        table.keep(counts, "open")
        return table

    def vocabulary(self, unk: str) -> Vocabulary:
        if unk not in self._vocabularies:
            own = self._whole.vocabulary
            frequencies = self._whole.count[: len(own)]
            self._vocabularies[unk] = restrict(
                own, unk, frequencies, self._first_seen, self.tokeniser
            )
        return self._vocabularies[unk]

    def _count(self, order: int, markers: str, unk: str) -> Counts:
        if order > self.order:
            raise SettingError(
                f"{self.name} has counts up to order {self.order}, not {order}. "
                f"Give --order {self.order} or less, or open the text."
            )
        return converted(self._whole, self.vocabulary(unk), markers, order)
