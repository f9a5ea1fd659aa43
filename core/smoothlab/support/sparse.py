"""Sums over the rows of a sparse matrix."""

from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Floats, Ints, frozen
from smoothlab.support.kernels import POSITIVE, Kernel


class Entries(NamedTuple):
    """The rows lie end to end, so a row, or several neighbours, is a range of entries."""

    column: Ints
    amount: Array

    def dot(self, starts: Ints, stops: Ints, vector: Floats, job: int) -> Floats:
        """Each range's product with a vector. `job` is the steps of all such calls to come."""
        sums = np.empty(starts.size)
        ranges = np.array([starts.ravel(), stops.ravel()], np.int64)
        _dot.sized(job)(frozen(self.column), frozen(self.amount), ranges, vector, sums)
        return sums.reshape(starts.shape)


@Kernel
def _dot(column: Ints, amount: Array, ranges: Ints, vector: Floats, sums: Floats) -> None:
    for row in range(len(sums)):
        start, stop = ranges[0, row], ranges[1, row]
        if row and start == ranges[0, row - 1] and stop == ranges[1, row - 1]:
            sums[row] = sums[row - 1]
            continue
        total = 0.0
        for at in range(start, stop):
            total += amount[at & POSITIVE] * vector[column[at & POSITIVE] & POSITIVE]
        sums[row] = total
