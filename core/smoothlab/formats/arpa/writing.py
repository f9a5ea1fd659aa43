"""A backoff table as an ARPA file."""

from functools import partial
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from smoothlab.counts.backoff_table import LOG_ZERO, BackoffTable, backoffs, filled, written
from smoothlab.errors import OutputError, SettingError
from smoothlab.formats.ngram_writing import NO_NUMBERS, LineWriter
from smoothlab.support.arrays import Floats
from smoothlab.text.vocabulary import UNKNOWN, Vocabulary

_LARGEST = 1e9


def check_markers(markers: str) -> None:
    """Refuse what an ARPA file can't say. No start marker is fine: <s> then predicts nothing."""
    if markers in ("start", "none"):
        raise SettingError(
            "This model gives the end of a sentence no probability, and programs that read ARPA "
            "files need one. Save it as .smoothlab, or train on text with --markers both or end."
        )


def check_blank(vocabulary: Vocabulary) -> None:
    """To Kaldi and OpenFst, <eps> is no word at all."""
    if vocabulary.has_word("<eps>"):
        raise OutputError(
            "The text has the token <eps>, which Kaldi reads as no word at all. Take it out, or "
            "give Kaldi's symbol table as --unk list:words.txt, which makes it the unknown word."
        )


def write_arpa(table: BackoffTable, file: BinaryIO, without_unk: bool = False) -> None:
    """`without_unk` is for a `closed` table, and leaves out the line that <unk> would still get."""
    trie = table.trie
    check_markers(trie.markers)
    kept, logs = written(table), filled(table)
    kept[UNKNOWN] = not without_unk
    sizes = [int(np.count_nonzero(kept[a:b])) for a, b in pairwise(trie.starts[1:])][: table.order]
    if table.order == 1:  # KenLM can't load unigrams alone.
        sizes.append(0)

    def numbers(order: int, nodes: slice) -> tuple[Floats, Floats]:
        probabilities = _bounded(np.where(logs[nodes] > -np.inf, logs[nodes], LOG_ZERO), 0)
        if order < table.order:
            return probabilities, _bounded(backoffs(table, nodes), _LARGEST)
        return probabilities, np.zeros_like(probabilities) if order == 1 else NO_NUMBERS

    header = "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, start=1))
    file.write(f"\\data\\\n{header}".encode())
    lines = LineWriter(trie, table.order, file, own_markers=True)
    for order, size in enumerate(sizes, start=1):
        file.write(f"\n\\{order}-grams:\n".encode())
        if size:
            lines.write(order, kept, partial(numbers, order))
    file.write(b"\n\\end\\\n")


def _bounded(logs: Floats, most: float) -> Floats:
    return logs.clip(-_LARGEST, most, dtype=np.float64)
