"""The words beside many places at once, and sorting by rows of words."""

from collections.abc import Iterable, Iterator

import numpy as np

from smoothlab.support.arrays import Flags, Ints, run_starts
from smoothlab.support.progress import report
from smoothlab.support.sorting import sorting
from smoothlab.text.vocabulary import END


def walk(tokens: Ints, places: Ints, step: int, skipped: Flags) -> Iterator[tuple[Ints, Ints]]:
    """The first token from each place on, then the second, and so on to its sentence's edge.

    Yields the numbers of the places that still have a token, and where those tokens are.
    """
    going = np.arange(len(places))
    while len(going):
        report("Reading the words nearby")
        places = places.astype(np.intp)
        words = tokens.take(places, mode="clip")
        passing = np.flatnonzero(skipped.take(words))
        while len(passing):
            places[passing] += step
            words[passing] = further = tokens.take(places.take(passing))
            passing = passing[skipped.take(further)]
        inside = words != END
        going, places = going[inside], places[inside]
        yield going, places
        places = places + step


def ranks(size: int, columns: Iterable[Ints]) -> Ints:
    """For each row of word ids, how many different rows sort before it."""
    found = np.zeros(size, np.int64)
    for column in columns:
        report("Sorting")
        order, keys = sorting(found * (int(column.max(initial=0)) + 1) + column)
        found[order] = np.cumsum(run_starts(keys)) - 1
    return found
