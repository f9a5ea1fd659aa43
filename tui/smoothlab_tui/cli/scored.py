"""A block of scored lines as columns of figures, made from its arrays."""

from functools import cached_property

import numpy as np

from smoothlab import (
    ABSENT,
    END,
    READABLE_DIGITS,
    Array,
    Floats,
    Ints,
    Model,
    Records,
    Scores,
)
from smoothlab.output import Cells
from smoothlab_tui.cli import console
from smoothlab_tui.cli.input_lines import InputLines

# Exact arithmetic is about a thousand times slower than scoring, so a run does only so much of it.
MOST_FRACTIONS = 5_000


class ScoredLines(InputLines):
    """The token arrays leave out an end marker that the model doesn't predict."""

    def __init__(self, model: Model, scores: Scores, records: Records | None = None) -> None:
        super().__init__(len(scores), records)
        self.model, self.scores = model, scores
        self.totals, self.lengths = scores.log10_probabilities, scores.lengths
        self._scored = slice(None) if scores.scores_end else scores.token_ids != END

    @property
    def log10(self) -> Floats:
        return self.scores.token_log10_probabilities[self._scored]

    @property
    def orders(self) -> Array:
        return self.scores.token_orders[self._scored]

    @property
    def unknown(self) -> Array:
        return self.scores.token_unknown[self._scored]

    @property
    def entropies(self) -> Floats:
        return self.scores.token_entropies[self._scored]

    @cached_property
    def unknown_counts(self) -> Ints:
        return self.scores.tally(self.scores.token_unknown)

    @property
    def tokens(self) -> Cells:
        texts, places = self.scores.spellings
        return Cells(texts, places[self._scored])

    @cached_property
    def to_blame(self) -> list[str | None]:
        """Each line's first n-gram with a probability of 0, if it has one."""
        blamed: list[str | None] = [None] * len(self.scores)
        zeros = np.flatnonzero(self.scores.token_log10_probabilities == -np.inf)
        lines = np.searchsorted(self.scores.line_ends, zeros, side="right")
        lines, firsts = np.unique(lines, return_index=True)
        for line, at in zip(lines.tolist(), zeros[firsts].tolist(), strict=True):
            blamed[line] = " ".join(self._ngram_ending(at))
        return blamed

    def _ngram_ending(self, at: int) -> list[str]:
        """A word outside a closed vocabulary is to blame by itself."""
        length = 1 if self.scores.token_ids[at] == ABSENT else self.model.order
        texts, places = self.scores.spellings
        start = max(0, at + 1 - length)
        *history, word = (texts[place] for place in places[start : at + 1].tolist())
        while "</s>" in history:
            history = history[history.index("</s>") + 1 :]
        has_start = self.model.settings.markers in ("both", "start") and not self.scores.is_fragment
        opens = has_start and len(history) + 1 < length
        return ["<s>", *history, word] if opens else [*history, word]


def places_within(lengths: Ints) -> Ints:
    """Of each item in its run, from 1."""
    places: Ints = np.arange(1, lengths.sum() + 1) - np.repeat(
        np.cumsum(lengths) - lengths, lengths
    )
    return places


class Fractions:
    """Exact probabilities, for the first `MOST_FRACTIONS` different lines that might have one."""

    def __init__(self) -> None:
        self._found: dict[str, str | None] = {}
        self._spent = False

    def of(self, block: ScoredLines) -> list[str | None]:
        fractions = [None if total > -np.inf else "0" for total in block.totals.tolist()]
        if block.model.method.exact:
            for line in np.flatnonzero(block.totals >= -READABLE_DIGITS).tolist():
                fractions[line] = self._of_line(block, line)
        return fractions

    def _of_line(self, block: ScoredLines, line: int) -> str | None:
        text = block.scores.texts[line]
        if text in self._found or self._spent:
            return self._found.get(text)
        if len(self._found) == MOST_FRACTIONS:
            self._spent = True
            console.note(f"From line {block.numbers[line]:,} on, exact fractions are left out.")
            return None
        fraction = block.scores[line].fraction
        self._found[text] = None if fraction is None else str(fraction)
        return self._found[text]
