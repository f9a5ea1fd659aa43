"""Any source as a model."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from smoothlab.corpus import Corpus, kind_of_source
from smoothlab.counts.backoff_table import LOG_ZERO, BackoffTable
from smoothlab.errors import SettingError
from smoothlab.files.sources import Source
from smoothlab.formats.conventions import Conventions, read_conventions, tokeniser_for
from smoothlab.formats.saved.contents import read_saved
from smoothlab.methods.own_file import chosen_method
from smoothlab.model.model import Model
from smoothlab.model.pickling import Origin
from smoothlab.model.saved_model import settings_of
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.support.memory import require_room_for_text
from smoothlab.text.inputs import Files
from smoothlab.text.tokeniser import Tokeniser, TokenRule
from smoothlab.text.vocabulary import UNKNOWN
lazy from smoothlab.formats.arpa.reading import read_arpa


def load(
    *sources: Source,
    tokens: TokenRule | None = None,
    keep_case: bool | None = None,
    sentences: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    kind: str | None = None,
    keep_written: bool = True,
    on_note: Callable[[str], None] = lambda _: None,
    **settings: Any,
) -> Model:
    """Open text, a built-in corpus, a counts table, an ARPA file or a saved model.

    `settings` are those of `train`. Whatever is left out or None is the source's own, if it has
    one, and otherwise the default. Without `keep_written`, only a text's tokens are kept.
    """
    changes = {name: value for name, value in settings.items() if value is not None}
    if "method" in changes:
        changes["method"] = chosen_method(changes["method"])
    files = Files(
        *sources, sentences=sentences, encoding=encoding, column=column, kind=kind, on_note=on_note
    )
    reading = {"sentences": sentences, "encoding": encoding, "column": column, "kind": kind}
    own = {"tokens": tokens, "keep_case": keep_case, "keep_written": keep_written}
    origin = Origin.of(load, files, reading | own | changes)
    model = _opened(files, tokens, keep_case, keep_written, changes)
    model.origin = origin
    return model


def _opened(
    files: Files,
    tokens: TokenRule | None,
    keep_case: bool | None,
    keep_written: bool,
    changes: Mapping[str, Any],
) -> Model:
    kind = kind_of_source(files)
    if kind == "saved":
        saved = read_saved(files.files[0])
        own = settings_of(saved, files.name)
        corpus = Corpus.of_saved(saved, files, tokens, keep_case)
        is_as_saved = corpus.text is saved.text
        return _varied(Model(corpus, own, saved.table if is_as_saved else None), changes)
    if kind == "arpa":
        _refuse_without_counts(files.name, {"method": IMPORTED}, changes, ["method"])
        return _varied(_imported(files, tokens, keep_case), changes)
    _refuse_imported_method(files.name, changes)
    chosen = Settings().changed(**changes)  # First, so that a slip costs no time.
    if kind == "counts":
        corpus = Corpus.of_counts(files, tokens, keep_case)
        assert corpus.tallied
        counts, (_, unk, size), *_ = corpus.tallied
        own = Settings(order=counts.order, markers=counts.markers, unk=unk, vocabulary_size=size)
        return Model(corpus, own.changed(**changes))
    expected = files.expected_tokens(Tokeniser().changed(tokens, keep_case))
    require_room_for_text(files.name, expected, chosen.order)
    corpus = Corpus(files, tokens=tokens, keep_case=bool(keep_case), keep_written=keep_written)
    return Model(corpus, chosen)


def _imported(files: Files, tokens: TokenRule | None, keep_case: bool | None) -> Model:
    recorded = read_conventions(files.files[0], files.encoding)
    own = recorded or Conventions()
    table = read_arpa(files.files[0], files.encoding, literal=recorded is not None)
    logs = table.arrays["log_probability"]
    if own.unk == "none" and logs[UNKNOWN] <= LOG_ZERO:
        logs[UNKNOWN] = -np.inf
    tokeniser = tokeniser_for(files, recorded, tokens, keep_case)
    return model_of_table(table, Corpus.of(files.name, tokeniser, None, files.paths), own.unk)


def model_of_table(table: BackoffTable, corpus: Corpus, unk: str = "open") -> Model:
    """A model that has probabilities and no counts. Without <unk>, its vocabulary is closed."""
    is_closed = unk == "none" or table.log_probability[UNKNOWN] == -math.inf
    unk = "none" if is_closed else "open"
    return Model(
        corpus, Settings(IMPORTED, table.order, markers=table.trie.markers, unk=unk), table
    )


def _varied(model: Model, changes: Mapping[str, Any]) -> Model:
    """The model under the options that were given, where it has what they need."""
    own, name = model.settings, model.corpus.name
    if own.method != IMPORTED:
        _refuse_imported_method(name, changes)
        return model.vary(**changes)
    _refuse_without_counts(name, vars(own), changes, changes.keys() - {"order"})
    if own.changed(**changes).order > model.trie.order:
        raise SettingError(
            f"{name} has n-grams only up to order {model.trie.order}, and no text to count "
            f"longer ones in. Give --order {model.trie.order} or lower, or open the text."
        )
    return model.vary(**changes)


def _refuse_imported_method(name: str, changes: Mapping[str, Any]) -> None:
    if changes.get("method") == IMPORTED:
        raise SettingError(f"{name} is not an ARPA model. Choose a method of smoothing.")


def _refuse_without_counts(
    name: str, own: Mapping[str, Any], changes: Mapping[str, Any], fixed: Iterable[str]
) -> None:
    for option in fixed:
        if option in changes and changes[option] != own.get(option):
            is_setting = option in Settings.__annotations__ and option != "parameters"
            raise SettingError(
                f"{name} is an ARPA model: it has probabilities, but no counts to smooth another "
                f"way. Leave out --{option.replace('_', '-') if is_setting else 'param'}, or open "
                "the text that it came from."
            )
