"""A backoff table read a word, a beam or a sentence at a time, in calls that cost very little.

A state is the node of the longest history that can still make a difference: one that has
successors or a backoff weight. With none, it is ABSENT. A beam goes in as bytes, which are much
quicker to make than an array.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from struct import Struct

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, TableArrays, score_tokens
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.kernels import BoundKernel, scratch, subroutine
from smoothlab.text.vocabulary import ABSENT, END

LONGEST_TEXT = 256  # In tokens, for `total`.
_WIDEST_BEAM = 128  # A wider one is taken in parts.


class Automaton:
    """`step.call(state, id)` gives a log10 probability and the next state. For a state that isn't
    the table's, it raises IndexError. `total.call(ids)` gives a text's log10 probability.
    """

    def __init__(self, table: BackoffTable) -> None:
        self.table = table.for_kernels
        fixed = (self.table,)
        self.step = BoundKernel(_step, fixed, (0, 0))
        self.total = BoundKernel(summed, fixed, (np.empty(0, np.int32),))
        self._steps = BoundKernel(_steps, fixed, (b"", b"", np.empty(0), np.empty(0, np.int32)))

    def steps(self, states: Sequence[int], ids: Sequence[int]) -> tuple[Floats, Ints]:
        """`step` for each pair."""
        pack, log10, after = _packer(len(ids)), np.empty(len(ids)), np.empty(len(ids), np.int32)
        self._steps.call(pack(*states), pack(*ids), log10, after)
        return log10, after


@lru_cache
def _packer(integers: int) -> Callable[..., bytes]:
    return Struct(f"<{integers}I").pack


@subroutine
def _unpacked(packed: bytes, place: int) -> int:
    at = 4 * place
    return packed[at] | packed[at + 1] << 8 | packed[at + 2] << 16 | packed[at + 3] << 24


@subroutine
def _advance(table: TableArrays, tokens: Ints, scores: Floats) -> None:
    """`tokens` has some states and then a word for each. The states move on, in place."""
    first_child, suffix, _, log_backoff, starts, opening, has_end = table
    order, beam = len(starts), len(tokens) // 2
    found = scratch((order, len(tokens)), np.int32)
    for lane in range(beam):
        history, tokens[lane] = tokens[lane], ABSENT
        for length in range(order - 1, 0, -1):
            is_as_long = history >= starts[length - 1]
            found[length - 1, lane] = history * is_as_long
            if is_as_long and length > 1:
                history = suffix[history]
    score_tokens(table, tokens, found, beam, scores, scratch(len(tokens), np.int8))
    for at in range(beam, len(tokens)):
        if tokens[at] == END:
            for length in range(order):
                found[length, at] = ABSENT
            found[0, at], scores[at] = opening, scores[at] if has_end else 0.0
        for length in range(order - 1, 0, -1):
            node = found[length - 1, at]
            if node and (first_child[node] < first_child[node + 1] or log_backoff[node] != 0):
                tokens[at - beam] = node
                break


@subroutine
def _checked(state: int, starts: Ints) -> int:
    if not 0 <= state < starts[len(starts) - 1]:
        raise IndexError
    return state


def _step(table: TableArrays, state: int, word: int) -> tuple[float, int]:
    tokens, scores = scratch(2, np.int32), scratch(2, np.float64)
    tokens[0], tokens[1] = _checked(state, table.starts), word
    _advance(table, tokens, scores)
    return scores[1], tokens[0]


def _steps(table: TableArrays, states: bytes, words: bytes, log10: Floats, after: Ints) -> None:
    room, scores = scratch(2 * _WIDEST_BEAM, np.int32), scratch(2 * _WIDEST_BEAM, np.float64)
    for first in range(0, len(after), _WIDEST_BEAM):
        beam = min(_WIDEST_BEAM, len(after) - first)
        tokens = room[: 2 * beam]
        for lane in range(beam):
            tokens[lane] = _checked(_unpacked(states, first + lane), table.starts)
            tokens[beam + lane] = _unpacked(words, first + lane)
        _advance(table, tokens, scores)
        for lane in range(beam):
            log10[first + lane], after[first + lane] = scores[beam + lane], tokens[lane]


@subroutine
def summed(table: TableArrays, tokens: Ints) -> float:
    size, total = len(tokens), 0.0
    found, scores = scratch((len(table.starts), size), np.int32), scratch(size, np.float64)
    score_tokens(table, tokens, found, 0, scores, scratch(size, np.int8))
    for at in range(size):
        if table.has_end or tokens[at] != END:
            total += scores[at]
    return total
