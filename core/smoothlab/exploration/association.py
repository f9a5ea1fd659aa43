"""How surprising a count is, beside the count that chance would give."""

from typing import NamedTuple

import numpy as np

from smoothlab.support.arrays import Array, Floats


class Association(NamedTuple):
    log_likelihood: Floats
    t_score: Floats
    mi: Floats
    log_dice: Floats


class Keyness(NamedTuple):
    log_likelihood: Floats
    log_ratio: Floats


def association(
    observed: Array, nearby: int, frequency: Array, total: int, hits: int
) -> Association:
    """A word of this `frequency` in `total` tokens is `observed` among `nearby` of them."""
    rest, far = total - frequency.astype(float), total - nearby
    expected = frequency * (nearby / total)
    log_likelihood = _log_likelihood(
        (observed, expected),
        (nearby - observed, rest * nearby / total),
        (frequency - observed, frequency * (far / total)),
        (rest - nearby + observed, rest * far / total),
    )
    return Association(
        log_likelihood,
        (observed - expected) / np.sqrt(observed),
        np.log2(observed / expected),
        14 + np.log2(2 * observed / (hits + frequency)),
    )


def keyness(count: Array, size: int, reference_count: Array, reference_size: int) -> Keyness:
    """Rayson and Garside's (2000) log-likelihood, and Hardie's (2014) log ratio."""
    rate = (count + reference_count) / (size + reference_size)
    ratio = (np.maximum(count, 0.5) / size) / (np.maximum(reference_count, 0.5) / reference_size)
    cells = (count, rate * size), (reference_count, rate * reference_size)
    return Keyness(_log_likelihood(*cells), np.log2(ratio))


def _log_likelihood(*cells: tuple[Array, Array]) -> Floats:
    """2 Σ O ln(O/E), where an empty cell adds nothing."""
    terms = [o * np.log(np.divide(o, e, out=np.ones(len(o)), where=o > 0)) for o, e in cells]
    summed: Floats = np.maximum(2 * np.sum(terms, axis=0), 0)  # Rounding can leave it below 0.
    return summed
