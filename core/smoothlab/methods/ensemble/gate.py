"""Mixing weights that depend on the history: softmax(prior + W x), and fitting W."""

from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Floats
from smoothlab.support.progress import report

_STEPS, _BATCH, _RATE = 1000, 512, 0.015
_FIRMNESS = 60  # How firmly, in tokens, each entry of W is held at 0.


class Opinions(NamedTuple):
    """Arrays with a column for each token. All but the first depend on the history alone."""

    probabilities: Floats  # A row for each part.
    priors: Array  # The logarithm of each part's weight without tuning: -inf if it is silent.
    features: Array  # x. Its first row is 1.


def weights(opinions: Opinions, gate: Floats | None) -> Floats:
    return _softmax(opinions.priors + (0 if gate is None else gate @ opinions.features))


def _softmax(scores: Array) -> Array:
    shares: Array = np.exp(scores - scores.max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


def fit_gate(*texts: Opinions) -> Floats:
    """The W that makes the tokens likeliest, by Adam (Kingma and Ba, 2015) on seeded batches."""
    probabilities, priors, features = (
        np.ascontiguousarray(np.hstack(arrays, dtype=np.float32).T)
        for arrays in zip(*texts, strict=True)
    )
    tokens, mean = len(features), features.mean(axis=0)
    mean[0] = 0
    features -= mean  # The search is far quicker when features don't all move together.
    gate, velocity, spread = np.zeros((3, priors.shape[1], features.shape[1]), np.float32)
    random = np.random.default_rng(0)
    for step in range(1, _STEPS + 1):
        report("Tuning", step / _STEPS)
        batch = random.integers(tokens, size=_BATCH) if tokens > _BATCH else np.arange(tokens)
        x = features[batch]
        before = _softmax(np.ascontiguousarray(priors[batch].T) + gate @ x.T)
        after = before * probabilities[batch].T  # Each part's share of the token's probability.
        after /= after.sum(axis=0)
        slope = (after - before) @ x / len(batch) - gate * (_FIRMNESS / tokens)
        velocity += 0.1 * (slope - velocity)
        spread += 0.01 * (slope**2 - spread)
        rate = _RATE * (1 - step / _STEPS)
        gate += rate * velocity / (np.sqrt(spread / (1 - 0.99**step)) + 1e-8)
    gate[:, 0] -= gate @ mean
    fitted: Floats = gate.astype(np.float64)
    return fitted
