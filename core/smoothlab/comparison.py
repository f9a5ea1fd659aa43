"""Every method on the same test text; and one vocabulary for models that know different words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from smoothlab.errors import InputError, SettingError
from smoothlab.methods.registry import all_methods, method_named
from smoothlab.model.model import Model
from smoothlab.model.perplexity import Perplexity
from smoothlab.support.arrays import Floats, Ints
from smoothlab.support.progress import report
from smoothlab.text.inputs import Sentences
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary
from smoothlab.training import HeldOutText, tune


class _Row(NamedTuple):
    method: str
    result: Perplexity | None  # None if the method doesn't apply; a note then says why.
    notes: list[str]


class Compared(_Row):
    without_memory: Perplexity | None = None  # For a method that remembers.


def sibling(model: Model, method: str) -> Model:
    """The same corpus and conventions under another method, unpruned if that one can't prune."""
    if method == model.settings.method:
        return model
    prune = model.settings.prune if method_named(method).can_prune else ()
    return model.vary(method=method, prune=prune)


def compare(
    model: Model,
    test: Sentences,
    heldout: HeldOutText | None = None,
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    only: Sequence[str] = (),
) -> Iterator[Compared]:
    """A result for each method as it is found, with its `parameters` or else its defaults.

    Each is tuned first if there is held-out text. Given `only`, other methods are left out.
    """
    model.require_counts()
    ids, documents = model.reader.documents(test)
    Perplexity.require_words(len(ids))

    def measured(other: Model) -> Perplexity:
        return Perplexity.of(ids, other.predictor.score(ids, documents)[0], model.scores_end)

    wanted = {name: method for name, method in all_methods().items() if name in only or not only}
    for number, (name, method) in enumerate(wanted.items()):
        report(f"Testing {name}", number / len(wanted))
        try:
            other, notes = sibling(model, name), []
            if other is not model and model.counts.tokens > method.compared_up_to:
                raise SettingError("Slow on a corpus this large: choose it to have it measured.")
            if parameters and name in parameters:
                other = other.vary(parameters=parameters[name])
            other.method.require_probabilities()
            other.method.prepare()
        except (SettingError, InputError) as error:
            yield Compared(name, None, [str(error)])
            continue
        if heldout is not None and method.parameters:
            tuning = tune(other, heldout)
            other, notes = tuning.model, tuning.notes
        row = Compared(name, measured(other), other.notes + notes)
        if other.method.values.get("memory") == "on":
            row.without_memory = measured(other.vary(memory="off"))
        yield row


def ranked(results: Iterable[Compared]) -> list[Compared]:
    """Best first, on known words: methods give <unk> very different shares."""
    return sorted(
        results, key=lambda row: (0, row.result.perplexity_known) if row.result else (1, 0)
    )


def union_of(models: Iterable[Model]) -> Vocabulary:
    return Vocabulary(sorted({w for model in models for w in model.vocabulary.words[FIRST_WORD:]}))


def sharing_unknown(own: Vocabulary, union: Vocabulary) -> tuple[Ints, Floats]:
    """For each id of the union: a model's own id, and log10 of its share of that id's probability.

    <unk> shares its probability evenly with the words that the model lacks.
    """
    ids = translation(union, own)
    lacked = ids == UNKNOWN
    return ids, -np.log10(np.count_nonzero(lacked)) * lacked
