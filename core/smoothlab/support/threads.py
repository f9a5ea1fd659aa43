"""Spreading blocks of array work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
lazy from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from smoothlab.support.progress import report

# Past eight, the threads mostly wait for the interpreter lock.
WORKERS = min(8, os.process_cpu_count() or 1)


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `map`: in order and lazy, so that only a few blocks are in memory at once."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    # Freeing a block this large tells glibc to keep smaller ones for reuse. Otherwise it returns
    # each temporary array to the system, and a third of the time goes in page faults.
    np.empty(12_000_000, np.uint8)
    with ThreadPoolExecutor(WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for item in chain(first, items):
            try:
                pending.append(pool.submit(work, item))
            except RuntimeError as error:  # No room for a new thread's stack.
                raise MemoryError from error
            if len(pending) > 2 * WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def each_in_threads[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], stage: str
) -> list[Result]:
    """Do all of the items, reporting progress under the name `stage`."""
    results = []
    for result in in_threads(work, items):
        results.append(result)
        report(stage, len(results) / len(items))
    return results
