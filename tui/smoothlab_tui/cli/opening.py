"""From a command's sources and options to a model, with notes on what was read and fitted."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import smoothlab
from smoothlab import Files, InputFile, Model, SettingError, Source, input_files, share_of, written
from smoothlab_tui.cli import console
from smoothlab_tui.cli.options import Options
from smoothlab_tui.reports import figures
from smoothlab_tui.session.texts import text_to_read

_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
_FALLBACK = re.compile(r"^Fallback at order (\d+)")
_LONGEST_VALUE = 60  # Characters of a parameter that a note shows.


def text_files(sources: Sequence[Source], options: Options) -> Files:
    """Test, held-out or scored text, which says how it was read."""
    return text_to_read(sources, vars(options), console.note)


def heldout_text(options: Options) -> Files | str | None:
    """What --heldout names: files, or a share as it was typed."""
    if options.heldout is None:
        return None
    given = os.fspath(options.heldout)
    return given if share_of(given) else text_files([given], options)


def check_inputs(sources: Sequence[Source], options: Options, tests: Sequence[Source] = ()) -> None:
    """Refuse, before any work, what would be read twice or would let test text into a fit."""
    if not sources:
        raise SettingError("No SOURCE was given. Name a file, a folder or a corpus such as town.")
    if sum(given in _STANDARD_INPUT for given in (*sources, *tests, options.heldout)) > 1:
        raise SettingError(
            "Standard input can be read only once, so it can't be both the source and the text. "
            "Give one of them as a file."
        )
    is_file = isinstance(heldout_text(options), Files)
    if is_file and (shared := shared_document([str(options.heldout)], tests)):
        raise SettingError(
            f"{shared} is both the held-out text and the test text, and a fit to it would flatter "
            "the result. Hold out other text, or a share of the source such as 10%."
        )


def shared_document(some: Sequence[Source], others: Sequence[Source]) -> InputFile | None:
    """A document that is among the others too, if only as a copy."""
    alike = defaultdict(list)
    for other in input_files(others):
        alike[_outline(other)].append(other.path)
    for one in input_files(some):
        for path in alike[_outline(one)]:
            if not (one.path and path) or one.is_pipe or filecmp.cmp(one.path, path, shallow=False):
                return one
    return None


def _outline(document: InputFile) -> int | str:
    """What copies of a document have in common, and costs no reading."""
    return document.path.stat().st_size if document.path and not document.is_pipe else document.name


def open_model(
    sources: Sequence[Source],
    options: Options,
    tests: Sequence[Source] = (),
    keep_written: bool = True,
) -> Model:
    """The model, tuned if there is held-out text. `tests` are what the command goes on to read.

    Without `keep_written`, its corpus has only tokens.
    """
    check_inputs(sources, options, tests)
    return settled(open_untuned(sources, options, keep_written), options)


def open_untuned(sources: Sequence[Source], options: Options, keep_written: bool = True) -> Model:
    given = options.for_load()
    model = smoothlab.load(*sources, **given, keep_written=keep_written, on_note=console.note)
    facts = [f"tokens: {model.tokeniser.kind}", model.vocabulary_contents]
    if text := model.corpus.text:
        size = figures.counted(text.sentences, "sentence")
        facts.insert(0, f"{size} (read as {model.corpus.sentence_mode})")
    console.note(f"{model.corpus.name}: {'; '.join(facts)}")
    return model


def settled(model: Model, options: Options) -> Model:
    """The model after any tuning, with its method and fallbacks noted."""
    if (heldout := heldout_text(options)) is not None:
        tuning = smoothlab.tune(model, heldout)
        before, after = figures.perplexity(tuning.before), figures.perplexity(tuning.after)
        tokens, model = figures.counted(tuning.tokens, "known token"), tuning.model
        console.note(f"Held-out perplexity: {before} before tuning, {after} after ({tokens})")
        if not model.method.parameters:
            console.note(f"{model.method.name} has no parameters to tune.")
        console.note(*tuning.notes)
    console.note(_description(model), *condensed(model.notes))
    if not model.method.normalised:
        console.note(f"{model.method.name} gives scores, not probabilities: they don't sum to 1.")
    return model


def condensed(notes: Iterable[str]) -> Iterator[str]:
    """One note for the orders that fall back alike."""
    for reason, alike in groupby(notes, lambda note: _FALLBACK.sub("", note)):
        first, *others = alike
        orders = [int(found[1]) for found in map(_FALLBACK.match, (first, *others)) if found]
        if len(orders) < 2:
            yield first
        elif len(orders) > 2 and orders[-1] - orders[0] == len(orders) - 1:
            yield f"Fallback at orders {orders[0]} to {orders[-1]}{reason}"
        else:
            yield f"Fallback at orders {', '.join(map(str, orders))}{reason}"


def _description(model: Model) -> str:
    """As in `add-k, order 2, k=0.5`."""
    parts = [model.settings.method, f"order {model.order}"]
    for parameter in model.method.parameters:
        value = model.method.values[parameter.name]
        is_shown = parameter.name in model.method.given or not parameter.table
        if value is not None and is_shown and not parameter.bulky:
            text = written(value, 4)
            short = text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
            parts.append(f"{parameter.name}={short}")
    if model.settings.tuned_on:
        parts.append(f"tuned on {model.settings.tuned_on.name}")
    return ", ".join(parts)
