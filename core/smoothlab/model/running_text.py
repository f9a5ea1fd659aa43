"""Rows that are read together as running text, and still get a result each."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate, groupby, pairwise

import numpy as np

from smoothlab.errors import InputError
from smoothlab.model.score import Score, Scorer
from smoothlab.model.scores import Batch, Scores
from smoothlab.support.arrays import Ints
from smoothlab.text.blocks import Block, record_blocks
from smoothlab.text.sizes import written_words


def scored(
    scorer: Scorer, score: Callable[[Block], Batch], blocks: list[Block], groups: Iterable[Hashable]
) -> list[Batch]:
    """Each group's rows are joined by spaces and scored, and every token goes back to its row."""
    bounds = [0, *accumulate(len(list(run)) for _, run in groupby(groups))]
    if bounds[-1] != (count := sum(len(block.records) for block in blocks)):
        raise InputError(f"There are {count:,} texts but {bounds[-1]:,} groups. Give one for each.")
    if not blocks:
        return []
    rows, *others = blocks
    if others:
        raise InputError(
            f"{rows.files[0] or 'The texts'}, line {others[0].rows[0]}: strings and lists of "
            "tokens can't be mixed in running text. Give every row in the same form."
        )
    runs = [[text.strip() for text in rows.records[a:b]] for a, b in pairwise(bounds)]
    texts = [" ".join(filter(None, run)) for run in runs]
    (joined,) = record_blocks("", texts, range(len(texts)), rows.tokeniser)
    whole = score(joined)
    lengths = np.concatenate(list(map(_lengths, Scores(scorer, [whole]), runs, strict=True)))
    return [whole._replace(block=rows, ends=np.cumsum(lengths), joined=joined)]


def _lengths(whole: Score, rows: Sequence[str]) -> Ints:
    """How many of the tokens are written in each row."""
    counts = [len(written_words(text)) for text in rows]
    row_of_word = np.repeat(np.arange(len(rows)), counts) if any(counts) else np.zeros(1, np.int64)
    return np.bincount(row_of_word.take(whole.token_words), minlength=len(rows))
