"""Linear interpolation of whole models, so that a small text can adapt a large general model."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable, power
from smoothlab.counts.counts import Counts
from smoothlab.errors import InputError, SettingError
from smoothlab.files.sources import Source
from smoothlab.loading import load, model_of_table
from smoothlab.mixing.union import Part, weighted_mean
from smoothlab.model.model import Model
from smoothlab.model.score import power_of_ten
from smoothlab.model.tuned_on import repeated_share
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.progress import report
from smoothlab.text.inputs import Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import END, UNKNOWN, Vocabulary

_MOST_STEPS, _SETTLED = 2000, 1e-7
_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Mixture:
    """Given held-out text, perplexities are over the same tokens: those that some part knows."""

    model: Model
    weights: tuple[float, ...]
    perplexity: float | None = None
    part_perplexities: tuple[float, ...] = ()
    tokens: int = 0
    notes: tuple[str, ...] = ()


def mix(
    models: Iterable[Model | Source],
    weights: Iterable[float] | str | None = None,
    heldout: Sentences | None = None,
) -> Mixture:
    """One backoff model from several, or from sources that `load` opens.

    Without `weights`, they are fitted to the `heldout` sentences, or else equal.
    """
    given = [models] if isinstance(models, str | os.PathLike | Model) else list(models)
    shares = check_weights(weights, len(given))
    opened = [model if isinstance(model, Model) else load(model) for model in given]
    tokeniser = _common_tokeniser(opened)
    if len({model.scores_end for model in opened}) > 1:
        raise SettingError(
            "Some of these models predict the end of a sentence and some don't. "
            "Train them with the same --markers."
        )
    union = Vocabulary.union(model.vocabulary for model in opened)
    parts = [Part(model.table, union) for model in opened]
    if heldout is None:
        shares = shares or (1 / len(parts),) * len(parts)
        return Mixture(_model(weighted_mean(parts, shares), opened, tokeniser), shares)
    if isinstance(heldout, str | float):
        raise SettingError(
            f"Can't hold out {heldout!r} of a finished model. Give held-out text: a file on the "
            "command line, and sentences or Files(path) in Python."
        )
    stream = Reader(tokeniser, union, closed=False).stream(heldout)
    notes = () if shares else _overlaps(opened, parts, stream)
    logs = np.array([part.score(stream) for part in parts])
    known = (stream != UNKNOWN) & (logs.max(axis=0) > -np.inf)
    if not (known & (stream != END)).any():
        raise InputError(
            "The held-out text has no word that the models know. Give text like theirs, "
            "in the same letter case."
        )
    shares = shares or _fitted(logs[:, known])
    table = weighted_mean(parts, shares)
    mixed, *apart = (
        power_of_ten(-float(row[known].mean())) for row in (table.score(stream)[0], *logs)
    )
    model = _model(table, opened, tokeniser)
    return Mixture(model, shares, mixed, tuple(apart), int(known.sum()), notes)


def check_weights(weights: Iterable[float] | str | None, models: int) -> tuple[float, ...]:
    """The weights as numbers, or none. They may be given as they would be typed."""
    if models < 2:
        raise SettingError(f"Mixing needs at least two models, not {models}. Name another.")
    if weights is None:
        return ()
    try:
        listed = weights.replace(",", " ").split() if isinstance(weights, str) else weights
        shares = [float(weight) for weight in listed]
    except TypeError, ValueError:
        shares = []
    total = sum(shares)
    if len(shares) != models or min(shares) < 0 or not abs(total - 1) <= _SUM_TOLERANCE:
        raise SettingError(
            f"The weights can't be {weights!r}. Give {models} numbers from 0 to 1, "
            "one for each model, that sum to 1."
        )
    return tuple(share / total for share in shares)


def _common_tokeniser(models: Sequence[Model]) -> Tokeniser:
    """Words that came already split, as an ARPA file's do, go with any rule."""
    rules = {model.tokeniser for model in models if model.tokeniser.kind != "whitespace"}
    if len(rules) > 1:
        raise SettingError(
            "These models cut text into tokens in different ways. "
            "Train them with the same --tokens, --keep-case and --sentences."
        )
    return rules.pop() if rules else models[0].tokeniser


def _overlaps(models: Sequence[Model], parts: Sequence[Part], stream: Ints) -> tuple[str, ...]:
    notes = []
    for model, part in zip(models, parts, strict=True):
        if not isinstance(model.trie, Counts) or not len(stream):
            continue
        repeated = repeated_share(model.trie, part.ids.take(stream))
        if repeated > 0.99:
            raise InputError(
                f"The held-out text is part of the training text of {model.corpus.name}, which "
                "would take all of the weight. Give other text, or the weights."
            )
        if repeated > 0.5:
            notes.append(
                f"{repeated:.0%} of the held-out text is also training text of "
                f"{model.corpus.name}, so its weight is too high."
            )
    return tuple(notes)


def _fitted(logs: Floats) -> tuple[float, ...]:
    """Expectation-maximisation: each weight becomes its part's mean share of the tokens."""
    chances = power(logs - logs.max(axis=0))
    weights = np.full(len(chances), 1 / len(chances))
    for _ in range(_MOST_STEPS):
        report("Fitting the weights")
        before, weights = weights, weights * (chances / (weights @ chances)).mean(axis=1)
        if abs(weights - before).max() < _SETTLED:
            break
    return tuple((weights / weights.sum()).tolist())


def _model(table: BackoffTable, parts: Sequence[Model], tokeniser: Tokeniser) -> Model:
    name = " + ".join(part.corpus.name for part in parts)
    sources = tuple(source for part in parts for source in part.corpus.sources)
    return model_of_table(table, Corpus.of(name, tokeniser, None, sources))
