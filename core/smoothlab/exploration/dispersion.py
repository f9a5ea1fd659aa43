"""How a pattern's hits are spread through the documents."""

import numpy as np

from smoothlab.search.hits import Hits
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.vocabulary import END


class Dispersion:
    """`hits` and `words` have an entry for each document of the corpus."""

    def __init__(self, hits: Hits) -> None:
        text = hits.text
        self._bounds = np.append(hits.documents.starts, len(text.tokens))
        self._starts = np.sort(hits.spans.starts)
        self.hits: Ints = np.diff(self._starts.searchsorted(self._bounds))
        uncounted = text.boundaries
        if hits.skipped.any():
            uncounted = np.flatnonzero(hits.skipped[text.tokens] | (text.tokens == END))
        self.words: Ints = np.diff(self._bounds - uncounted.searchsorted(self._bounds))
        self.having = np.flatnonzero(self.hits)  # The numbers of the documents that have any.

    @property
    def per_thousand(self) -> Floats:
        rates: Floats = 1000 * self.hits / np.maximum(self.words, 1)
        return rates

    @property
    def deviation(self) -> float | None:
        """Gries's (2008) DP: 0 if the hits are spread as the words are, near 1 if they bunch."""
        if not (self.hits.any() and self.words.any()):
            return None
        return float(np.abs(self.hits / self.hits.sum() - self.words / self.words.sum()).sum() / 2)

    def plot(self, document: int, parts: int) -> Ints:
        """The number of hits in each of so many equal parts of a document."""
        first, stop = self._bounds[document : document + 2].tolist()
        cuts = first - (-np.arange(parts + 1) * (stop - first) // parts)
        counts: Ints = np.diff(self._starts.searchsorted(cuts.astype(self._starts.dtype)))
        return counts
