"""Every method on the same test text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from smoothlab.errors import InputError, SettingError
from smoothlab.methods.registry import all_methods, method_named
from smoothlab.model.model import Model
from smoothlab.model.perplexity import EncodedTest, Perplexity
from smoothlab.support.progress import report
from smoothlab.text.inputs import Sentences
from smoothlab.training import HeldOutText, tune


class _Row(NamedTuple):
    method: str
    result: Perplexity | None  # None if the method doesn't apply; a note then says why.
    notes: list[str]


class Compared(_Row):
    """It unpacks as the three fields above."""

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
    only = [method_named(name).name for name in ([only] if isinstance(only, str) else only)]
    parameters = {method_named(name).name: given for name, given in (parameters or {}).items()}
    encoded = EncodedTest(model.reader, test)
    wanted = {name: method for name, method in all_methods().items() if name in only or not only}
    for number, (name, method) in enumerate(wanted.items()):
        report(f"Testing {name}", number / len(wanted))
        try:
            other, notes = sibling(model, name), []
            if other is not model and model.counts.tokens > method.compared_up_to:
                raise SettingError("Slow on a corpus this large: choose it to have it measured.")
            if name in parameters:
                other = other.vary(parameters=parameters[name])
            other.method.require_probabilities()
            other.method.prepare()
        except (SettingError, InputError) as error:
            yield Compared(name, None, [str(error)])
            continue
        if heldout is not None and method.parameters:
            tuning = tune(other, heldout)
            other, notes = tuning.model, tuning.notes
        row = Compared(name, encoded.perplexity(other.predictor), other.notes + notes)
        if other.method.values.get("memory") == "on":
            row.without_memory = encoded.perplexity(other.vary(memory="off").predictor)
        yield row


def ranked(results: Iterable[Compared]) -> list[Compared]:
    """Best first, on known words: methods give <unk> very different shares."""
    return sorted(
        results, key=lambda row: (0, row.result.perplexity_known) if row.result else (1, 0)
    )
