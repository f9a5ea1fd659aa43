"""Drawing a word at random from a whole next-word distribution."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.support.arrays import Floats

BLOCK = 256


class Candidate(NamedTuple):
    token: str
    probability: float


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
    start = BLOCK * pick(block_sums(weights), random)
    return start + pick(weights[start : start + BLOCK], random)


def block_sums(weights: Floats) -> Floats:
    return np.add.reduceat(weights, np.arange(0, len(weights), BLOCK), dtype=np.float64)


def pick(weights: Floats, random: Random) -> int:
    running = weights.cumsum(dtype=np.float64)
    return int(running.searchsorted((1 - random.random()) * running[-1]))
