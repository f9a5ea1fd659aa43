"""Writing counts tables: `words<TAB>count`, as SRILM does."""

from typing import BinaryIO

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.formats.counts.tally import to_state
from smoothlab.formats.ngram_writing import NO_NUMBERS, LineWriter
from smoothlab.text.vocabulary import END, FIRST_WORD, UNKNOWN


def write_counts(counts: Counts, order: int, file: BinaryIO) -> None:
    """Lines with a count of 0 keep what would be lost: unseen words, uncounted ends, the order."""
    count = to_state(counts, order)
    kept = np.ones(counts.starts[order + 1], np.bool_)
    kept[:FIRST_WORD] = counts.count[:FIRST_WORD] > 0
    kept[END] |= not counts.partial
    kept[UNKNOWN] |= not kept[:FIRST_WORD].any()  # After a marker, all is read as it stands.
    lines = LineWriter(counts, order, file)
    for length in range(1, order + 1):
        lines.write(length, kept, lambda nodes: (NO_NUMBERS, count[nodes].astype(np.float64)))
    if counts.starts[order] == counts.starts[order + 1]:
        file.write(b" ".join([b"<unk>"] * order) + b"\t0\n")
