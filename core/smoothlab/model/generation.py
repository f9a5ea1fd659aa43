"""Choosing from a next-word distribution: the best words, or one at random."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.support.arrays import Floats, Ints, ranges

_BLOCK = 256


class Candidate(NamedTuple):
    token: str
    probability: float


def best(values: Floats | Ints, top: int) -> Ints:
    """The places of the largest values, largest first and ties in order."""
    if len(values) <= 4 * _BLOCK or top * _BLOCK >= len(values):
        return np.argsort(-values, kind="stable")[:top]
    # The best values lie in the blocks with the best maxima, which one quick pass finds.
    starts = np.arange(0, len(values), _BLOCK)
    starts = np.sort(starts.take(best(np.maximum.reduceat(values, starts), top)))
    inside = ranges(starts, np.minimum(_BLOCK, len(values) - starts))
    least = np.partition(values.take(inside), -top)[-top] if top else math.inf
    inside = inside[values.take(inside) >= least]
    return inside.take(np.argsort(-values.take(inside), kind="stable")[:top])


def draw(row: Floats, random: Random, temperature: float) -> int | None:
    """An id, with its probability raised to 1/temperature. None if every probability is 0."""
    if not 0 <= temperature < math.inf:
        raise SettingError(f"The temperature can't be {temperature}. Give a number of at least 0.")
    likeliest = int(row.argmax())
    if not row[likeliest]:
        return None
    if temperature < 1e-9:
        return likeliest
    weights = row if temperature == 1 else (row / row[likeliest]) ** (1 / temperature)
    start = _BLOCK * _pick(np.add.reduceat(weights, np.arange(0, len(row), _BLOCK)), random)
    return start + _pick(weights[start : start + _BLOCK], random)


def _pick(weights: Floats, random: Random) -> int:
    running = np.cumsum(weights)
    return int(running.searchsorted((1 - random.random()) * running[-1]))
