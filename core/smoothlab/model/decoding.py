"""Scoring a word at a time, from a state that a decoder keeps for each hypothesis."""

import struct
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from smoothlab.errors import InputError
from smoothlab.model.predictor import Predictor, State
from smoothlab.support.arrays import Floats
from smoothlab.text.reader import Reader
from smoothlab.text.splitters import text_of
from smoothlab.text.vocabulary import ABSENT, END, START

Word = str | int
_MOST_WORDS_KEPT = 2_000_000
_STRANGE_STATE = "That is not a state of this model. Give one from its start() or advance()."
_NOT_A_WORD = "A word must be one string or one integer. For a beam, use advance_many()."


class _Ids(dict[Word, int]):
    """The model's id for each word that has been given, so that it is checked only once."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def __missing__(self, word: Word) -> int:
        token = text_of([word], self._reader.tokeniser.splitter)
        (found,) = self._reader.identify([token])
        if found == START:
            raise InputError(f"{word!r} can't be predicted. Give a word, or begin with start().")
        if len(self) < _MOST_WORDS_KEPT:
            self[word] = found
        return found


class Decoder:
    """For any method. A state is the ids that its formula may still read."""

    def __init__(self, predictor: Predictor, reader: Reader) -> None:
        self._predictor, self._ids = predictor, _Ids(reader)

    def start(self, memory: State, fragment: bool) -> Hashable:
        return self._predictor.start(fragment) if fragment else memory

    def advance(self, state: Any, word: Word) -> tuple[float, Hashable]:
        log10, after = self.advance_many([state], [word])
        return log10.item(), after[0]

    def advance_many(
        self, states: Sequence[Any], words: Iterable[Word]
    ) -> tuple[Floats, list[Any]]:
        try:
            ids = list(map(self._ids.__getitem__, _listed(words)))
        except TypeError:
            raise InputError("Give a list of words, each one string or one integer.") from None
        if len(states) != len(ids):
            raise InputError(
                f"The beam has {len(states):,} states and {len(ids):,} words. "
                "Give one word for each state."
            )
        return self._steps(_listed(states), ids) if ids else (np.zeros(0), [])

    def _steps(self, states: Sequence[Any], ids: list[int]) -> tuple[Floats, list[Any]]:
        predictor, size = self._predictor, len(self._predictor.trie.vocabulary)
        if not all(isinstance(s, tuple) and max(s, default=0) < size for s in states):
            raise InputError(_STRANGE_STATE)
        pairs = list(zip(states, ids, strict=True))
        log10 = predictor.score_each([(*state, id) for state, id in pairs])
        return log10, [predictor.after(state, [id]) for state, id in pairs]


class TableDecoder(Decoder):
    """For a backoff model. A state is an integer, the same for histories that predict alike."""

    def __init__(self, predictor: Predictor, reader: Reader) -> None:
        super().__init__(predictor, reader)
        self._automaton, self._step = predictor.automaton, predictor.automaton.step

    def start(self, memory: State, fragment: bool) -> Hashable:
        return ABSENT if fragment else self._step.call(ABSENT, END)[1]

    def advance(self, state: Any, word: Word) -> tuple[float, Hashable]:
        try:
            return self._step.call(state, self._ids[word])
        except IndexError, TypeError, OverflowError:
            raise InputError(_STRANGE_STATE if isinstance(word, Word) else _NOT_A_WORD) from None

    def _steps(self, states: Sequence[Any], ids: list[int]) -> tuple[Floats, list[Any]]:
        try:
            log10, after = self._automaton.steps(states, ids)
        except IndexError, struct.error:
            raise InputError(_STRANGE_STATE) from None
        return log10, after.tolist()


def _listed(items: Any) -> Any:
    if isinstance(items, str):
        raise TypeError
    return items.tolist() if isinstance(items, np.ndarray) else items
