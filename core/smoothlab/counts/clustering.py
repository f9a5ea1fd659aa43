"""Finding word classes by the exchange algorithm (Kneser and Ney, 1993).

Words start in equal bands by frequency. Each in turn then moves to the class that most raises the
likelihood of the text under a class bigram model. With F(x) = x ln x, that is

    the sum of F(c(A B)) over pairs of classes, less the sums of F(c(A •)) and F(c(• B)).

That can end short of the best, which shows on a small corpus. So there the words are also dealt out
like cards for a second start, and the likelier result is kept.
"""

import numpy as np

from smoothlab.counts.counting import count_ngrams
from smoothlab.counts.counts import Counts
from smoothlab.support.arrays import Floats, Ints, blocks, offsets
from smoothlab.support.kernels import POSITIVE, Kernel, subroutine
from smoothlab.support.memory import require_memory
from smoothlab.support.progress import report
from smoothlab.support.sorting import sorting
from smoothlab.text.vocabulary import FIRST_WORD, UNKNOWN

_PASSES = 4  # Few words move after that.
NEVER_COMPILED = 10_000  # Tokens.
_STEPS_PER_REPORT = 100_000_000
_BYTES_PER_TOKEN = 24  # While F is worked out for every count that there could be.
_LEAST_GAIN = 1e-7  # Above rounding errors, so that a tie moves nothing.


def find_classes(counts: Counts, number: int) -> Ints:
    """Each id's class, numbered from FIRST_WORD by falling frequency; there may be fewer.

    The markers are classes alone, and words with no count all have the class UNKNOWN.
    """
    if counts.order < 2:
        counts = count_ngrams(counts.text, counts.vocabulary, 2, counts.markers)
    frequency = counts.count[: len(counts.vocabulary)]
    words = UNKNOWN + np.argsort(-frequency[UNKNOWN:], kind="stable")
    words = words[frequency[words] > 0]
    number = max(1, min(number, len(words)))
    ranks, best = np.arange(len(words)), -np.inf
    banded, dealt = ranks * number // len(words), ranks % number
    for start in (banded, dealt) if counts.tokens < NEVER_COMPILED else (banded,):
        tried = np.minimum(np.arange(len(frequency)), UNKNOWN)
        tried[words] = FIRST_WORD + start
        likelihood = _exchange(counts, words, tried, FIRST_WORD + number)
        if likelihood > best + _LEAST_GAIN:
            best, class_of = likelihood, tried
    sizes = np.bincount(class_of, frequency, FIRST_WORD)
    ranked = FIRST_WORD + np.argsort(-sizes[FIRST_WORD:], kind="stable")
    renumbered = np.argsort(np.append(np.arange(FIRST_WORD), ranked))
    return renumbered.take(class_of).astype(np.int32)


def _exchange(counts: Counts, words: Ints, class_of: Ints, classes: int) -> float:
    """Improve `class_of` in place, and give its likelihood.

    Side 0 of each array is about what follows a word or class, and side 1 what precedes it.
    """
    nodes = np.arange(counts.starts[2], counts.starts[3])
    left, right = counts.spell(nodes, 2).T.astype(np.int64)
    tally, ids = counts.count[nodes].astype(np.int64), len(class_of)
    total = int(tally.sum())
    require_memory(
        _BYTES_PER_TOKEN * total,
        f"Finding classes among {total:,} tokens",
        "Try a part of the text, or scale the counts down.",
    )
    by_right = sorting(right)[0]
    first = np.array([offsets(np.bincount(side, minlength=ids)) for side in (left, right)])
    neighbours, tallies = np.array([right, left[by_right]]), np.array([tally, tally[by_right]])
    kind = np.int32 if total < 2**31 else np.int64  # So that more fit in the cache.
    pairs = np.zeros((2, classes, classes), kind)
    np.add.at(pairs[1], (class_of[left], class_of[right]), tally)
    pairs[0] = pairs[1].T
    x = np.arange(total + 1.0)
    xlnx = x * np.log(np.maximum(x, 1))
    sizes, near, gain = pairs.sum(axis=1), np.zeros((2, classes), np.int64), np.zeros(classes)
    room = np.zeros(classes + 1, np.int64)
    work = offsets((2 + np.diff(first).sum(axis=0)[words]) * classes)
    sweep = _sweep.sized(0 if counts.tokens < NEVER_COMPILED else _PASSES * work[-1])
    for done in range(_PASSES):
        before = class_of.copy()
        for low, high in blocks(work, _STEPS_PER_REPORT):
            report(f"Finding {classes - FIRST_WORD:,} classes", (done + low / len(words)) / _PASSES)
            some = words[low:high]
            sweep(some, class_of, first, neighbours, tallies, pairs, sizes, xlnx, near, room, gain)
        if np.array_equal(before, class_of):
            break
    return float(xlnx[pairs[0]].sum() - xlnx[sizes].sum())


@Kernel
def _sweep(
    words: Ints,
    class_of: Ints,
    first: Ints,
    neighbours: Ints,
    tallies: Ints,
    pairs: Ints,
    sizes: Ints,
    xlnx: Floats,
    near: Ints,
    room: Ints,
    gain: Floats,
) -> None:
    """`near[side, c]` counts a word's neighbours of class c, and `pairs[side, c, k]` class k's.

    Most words have neighbours of only a few classes, so those are listed in `room`.
    """
    for word in words:
        doubled = many = 0  # How often it follows itself, and how many classes it meets.
        for side in range(2):
            for at in range(first[side, word], first[side, word + 1]):
                if neighbours[side, at] == word:
                    doubled = tallies[side, at]
                elif tallies[side, at]:
                    room[many] = c = class_of[neighbours[side, at]]
                    many += near[0, c] + near[1, c] == 0
                    near[side, c] += tallies[side, at]
        best, met = class_of[word], room[:many]
        after, before = _add(best, -1, near, met, doubled, pairs, sizes)
        for k in range(len(gain)):
            follow, precede = sizes[0, k] & POSITIVE, sizes[1, k] & POSITIVE
            gain[k] = xlnx[follow] - xlnx[(follow + after) & POSITIVE]
            gain[k] += xlnx[precede] - xlnx[(precede + before) & POSITIVE]
        # The pair (k, k) grows from both sides at once, which the loop below doesn't know.
        for at in range(len(gain) if doubled else many):
            k = at if doubled else met[at]
            own, a, b = pairs[0, k, k], near[0, k], near[1, k]
            gain[k] += xlnx[own + a + b + doubled] - xlnx[own + a] - xlnx[own + b] + xlnx[own]
        for side in range(2):
            for c in met:
                more = near[side, c]
                if more:
                    for k in range(len(gain)):
                        pair = pairs[side, c, k]
                        gain[k] += xlnx[(pair + more) & POSITIVE] - xlnx[pair & POSITIVE]
        to_beat = gain[best] + _LEAST_GAIN
        for k in range(FIRST_WORD, len(gain)):
            if gain[k] > to_beat:
                best, to_beat = k, gain[k] + _LEAST_GAIN
        _add(best, 1, near, met, doubled, pairs, sizes)
        class_of[word] = best
        for c in met:
            near[0, c] = near[1, c] = 0


@subroutine
def _add(
    k: int, sign: int, near: Ints, met: Ints, doubled: int, pairs: Ints, sizes: Ints
) -> tuple[int, int]:
    """Put a word into class k, or take it out. Gives how many tokens follow and precede it."""
    after = before = doubled
    for side in range(2):
        pairs[side, k, k] += sign * doubled
    for c in met:
        after, before = after + near[0, c], before + near[1, c]
        for side in range(2):
            if near[side, c]:
                pairs[side, c, k] += sign * near[side, c]
                pairs[1 - side, k, c] += sign * near[side, c]
    sizes[0, k] += sign * after
    sizes[1, k] += sign * before
    return after, before
