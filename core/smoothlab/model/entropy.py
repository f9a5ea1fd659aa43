"""The entropy of the distribution that each token was drawn from."""

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable, filled, power
from smoothlab.counts.walking import BLOCK, RowBlock
from smoothlab.methods.query import Query
from smoothlab.model.predictor import Predictor, State, as_fragments
from smoothlab.support.arrays import Flags, Floats, Ints, blocks, offsets
from smoothlab.support.caching import remembered
from smoothlab.support.progress import report
from smoothlab.text.vocabulary import END, ROOT


def entropies(predictor: Predictor, ids: Ints, documents: Ints | None, fragment: bool) -> Floats:
    """In bits. `documents` has the places where another starts."""
    predictor.method.require_probabilities("entropy")
    if not len(ids):
        return np.zeros(0)
    basis = predictor.method.basis
    if predictor.method.has_table:
        stream = as_fragments(ids) if fragment else ids
        query = Query(predictor.trie, predictor.order, stream, np.flatnonzero(stream != ROOT))
        mass, entropy = _by_table(predictor.table, basis.outcomes, query.histories)
    else:
        mass, entropy = _by_rows(predictor, ids, documents, fragment)
    # A V that was overridden has words with no id. They share what is left evenly.
    if (unnamed := basis.size - int(basis.outcomes.sum())) > 0:
        entropy = entropy + unnamed * _terms(np.maximum(1 - mass, 0) * (mass > 0) / unnamed)
    bits: Floats = np.maximum(entropy, 0)  # Rounding can leave a certainty just below.
    return bits


def _sums(row: Floats) -> Floats:
    """Its mass and its entropy."""
    return np.array([row.sum(), _terms(row).sum()])


def _terms(probabilities: Floats) -> Floats:
    """-p log2 p, which is 0 where p is."""
    return -probabilities * np.log2(np.where(probabilities > 0, probabilities, 1))


def _by_rows(predictor: Predictor, ids: Ints, documents: Ints | None, fragment: bool) -> Floats:
    starts = set() if documents is None else set(documents.tolist())
    state, sums = predictor.start(fragment), np.empty((2, len(ids)))
    found: dict[State, Floats] = {}
    for at, word in enumerate(ids.tolist()):
        if at in starts:
            state = predictor.start(fragment)
        if predictor.remembers:
            found.clear()  # Its states are long, and seldom come again.
        if state not in found:
            found[state] = _sums(predictor.row(state))
            report("Finding entropies", at / len(ids))
        sums[:, at] = found[state]
        state = predictor.after(state, [word, ROOT] if fragment and word == END else [word])
    return sums


def _by_table(table: BackoffTable, outcomes: Flags, histories: Ints) -> Floats:
    """A history's distribution is the shorter one's times its weight, but for its own successors.

    So only those are visited, and never the whole vocabulary.
    """
    unigrams = _sums(power(table.log_probability[: len(outcomes)][outcomes]))
    mass, entropy = (np.full(histories.shape[1], each) for each in unigrams)
    for length, nodes in enumerate(histories[1:], start=1):
        seen = np.flatnonzero(nodes)
        distinct, places = np.unique(nodes[seen], return_inverse=True)
        own_mass, own, lower_mass, lower = _row_sums(table, outcomes, distinct, length)[:, places]
        weights, left = power(table.log_backoff.take(nodes[seen])), mass[seen] - lower_mass
        entropy[seen] = own + weights * (entropy[seen] - lower) + _terms(weights) * left
        mass[seen] = own_mass + weights * left
    return np.array([mass, entropy])


def _row_sums(table: BackoffTable, outcomes: Flags, histories: Ints, length: int) -> Floats:
    """The mass and entropy of each one's successors; then of the same words, one order down."""
    trie, logs, sums = table.trie, _filled(table), np.zeros((4, len(histories)))
    widths = trie.first_child[histories + 1] - trie.first_child[histories]
    for first, stop in blocks(offsets(widths), BLOCK):
        rows = RowBlock(trie.first_child, histories[first:stop])
        suffixes = trie.suffix[rows.nodes]
        possible = outcomes.take(trie.last_words(suffixes, length))
        own, lower = (power(logs[nodes]) * possible for nodes in (rows.nodes, suffixes))
        sums[:, first:stop] = [rows.sum(each) for each in (own, _terms(own), lower, _terms(lower))]
    return sums


_filled = remembered(filled)
