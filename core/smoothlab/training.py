"""From a corpus to a model, with its parameters fitted if there is held-out text."""

from dataclasses import dataclass
from os.path import exists
from typing import Any, cast

from smoothlab.corpus import Corpus
from smoothlab.errors import InputError, SettingError
from smoothlab.methods.own_file import chosen_method
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.registry import DEFAULT_METHOD
from smoothlab.model.model import Model
from smoothlab.model.settings import Settings
from smoothlab.model.tuned_on import TunedOn, fingerprint, repeated_share
from smoothlab.support.arrays import Ints
from smoothlab.text.inputs import Files, Sentences
from smoothlab.tuning import HeldOut, fit

HeldOutText = Sentences | float | str  # Sentences, or a share of the corpus: 0.1 or "10%".


def train(
    corpus: Corpus | Sentences,
    method: str = DEFAULT_METHOD,
    order: int = 3,
    *,
    heldout: HeldOutText | None = None,
    **settings: Any,
) -> Model:
    """`settings` are `markers`, `unk`, `vocabulary_size`, `prune`, and the method's parameters."""
    chosen = Settings().changed(method=chosen_method(method), order=order, **settings)
    model = Model(corpus if isinstance(corpus, Corpus) else Corpus(corpus), chosen)
    return model if heldout is None else tune(model, heldout).model


@dataclass(frozen=True)
class Tuning:
    """Perplexities are of the held-out tokens that have a training count."""

    model: Model
    before: float
    after: float
    tokens: int
    notes: list[str]
    _trial: Model
    _held_out: tuple[Ints, Ints | None]  # Its ids, and where its documents start.

    def curve(self, parameter: Parameter | None = None) -> list[tuple[float, float]]:
        """Perplexity against one parameter, by default the method's dial, the others as tuned."""
        parameter = parameter or self._trial.method.dial()
        method = self._trial.require_method()
        return HeldOut(method, *self._held_out).curve(method, parameter) if parameter else []


def tune(model: Model, heldout: HeldOutText) -> Tuning:
    """Fit the method's parameters, starting from the model's own.

    A share is held out only while fitting: the tuned model counts the whole corpus.
    """
    trial, notes = model, []
    if share := share_of(heldout):
        rest, part = model.corpus.split(share, in_runs=model.predictor.remembers)
        trial = Model(rest, model.settings)
        stream, documents = part.within(trial.vocabulary).tokens[1:], None
    else:
        stream, documents = model.reader.documents(cast(Sentences, heldout))
    method = trial.require_method()
    held_out = HeldOut(method, stream, documents)
    if (repeated := repeated_share(method.counts, stream)) > 0.5:
        if trial is model and repeated > 0.99:
            raise InputError(
                "The held-out text is part of the training text, so tuning would only learn not "
                "to smooth. Give other text, or a share such as 10%."
            )
        notes.append(
            f"{repeated:.0%} of the held-out text is also training text. The fit suits text "
            "that repeats as much; if yours won't, take the repeats out of the corpus."
        )
    before, parameters = held_out.perplexity(method), fit(method, held_out)
    name = str(heldout) if share else heldout.name if isinstance(heldout, Files) else "sentences"
    sample = () if share else fingerprint(stream, model.vocabulary)
    tuned_on = TunedOn(name, tuple(parameters or (p.name for p in method.parameters)), sample)
    fitted = trial.vary(parameters=parameters, tuned_on=tuned_on)
    tuned = fitted if trial is model else model.vary(**vars(fitted.settings))
    after = held_out.perplexity(fitted.require_method())
    return Tuning(tuned, before, after, held_out.tokens, notes, fitted, (stream, documents))


def share_of(given: object) -> float | None:
    """`10%` or `0.1` as a share of the corpus. None for anything else, such as a file's name."""
    if not isinstance(given, str | float | int):
        return None
    text = str(given).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    if isinstance(given, str) and exists(given):  # noqa: PTH110 (Path's raises on a long name)
        return None
    if not 0 < share < 1:
        raise SettingError(f"Can't hold out {given}. Give a file, or a share such as 10%.")
    return share
