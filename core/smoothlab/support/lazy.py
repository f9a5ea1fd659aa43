"""Sequences whose items are made only when they are looked at."""

from collections.abc import Callable, Iterator, Sequence
from typing import overload


class LazySequence[Item](Sequence[Item]):
    """A subclass gives `__len__` and `_item`, and gets slices and negative indices."""

    def _item(self, at: int, /) -> Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, at: int) -> Item: ...
    @overload
    def __getitem__(self, at: slice) -> list[Item]: ...
    def __getitem__(self, at: int | slice) -> Item | list[Item]:
        places = range(len(self))[at]
        return self._item(places) if isinstance(places, int) else list(map(self._item, places))

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, range(len(self)))


class Lazy[Item](LazySequence[Item]):
    def __init__(self, count: int, make: Callable[[int], Item]) -> None:
        self._count, self._make = count, make

    def __len__(self) -> int:
        return self._count

    def _item(self, at: int) -> Item:
        return self._make(at)
