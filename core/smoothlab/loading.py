"""Any source as a model."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.errors import InputError, SettingError
from smoothlab.files.kinds import MODEL_KINDS
from smoothlab.files.sources import Source
from smoothlab.model.model import Model
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.support.memory import require_room_for_text
from smoothlab.text.inputs import Files
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from smoothlab.formats.counts.table import CountsTable


def load(
    *sources: Source,
    tokens: str | None = None,
    keep_case: bool | None = None,
    sentences: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    **settings: Any,
) -> Model:
    """Open text, a built-in corpus, a counts table, an ARPA file or a saved model.

    `settings` are those of `train`. Whatever is left out or None is the source's own, if it has
    one, and otherwise the default.
    """
    changes = {name: value for name, value in settings.items() if value is not None}
    files = Files(*sources, sentences=sentences or "auto", encoding=encoding, column=column)
    kind = _kind(files)
    if kind == "saved":
        return _varied(_saved(files, tokens, keep_case), changes)
    if kind == "arpa":
        return _imported(files, _tokeniser("whitespace", tokens, keep_case), changes)
    _refuse_imported_method(files.name, changes)
    chosen = Settings().changed(**changes)  # First, so that a slip costs no time.
    if kind == "counts":
        table = _counts_table(files, tokens, keep_case)
        return Model(table, Settings(order=table.order, markers=table.markers).changed(**changes))
    expected = files.expected_tokens(_tokeniser("words", tokens, keep_case))
    require_room_for_text(files.name, expected, chosen.order)
    return Model(read_corpus(files, tokens, keep_case), chosen)


def read_corpus(files: Files, tokens: str | None, keep_case: bool | None) -> Corpus:
    """What `Corpus.read` gives."""
    kind = _kind(files)
    if kind == "text":
        return Corpus(files, tokens=tokens or "words", keep_case=bool(keep_case))
    if kind == "counts":
        return _counts_table(files, tokens, keep_case)
    if kind == "saved" and (model := _saved(files, tokens, keep_case)).has_counts:
        return model.corpus
    raise InputError(
        f"{files.name} is an ARPA model, which has no text or counts to train on. "
        "Open it with smoothlab.load."
    )


def _kind(files: Files) -> str:
    """Texts can be read together, and so can counts tables."""
    kinds = {files.kind(document): document for document in files.documents}
    for kind, description in MODEL_KINDS.items():
        if kind not in kinds:
            continue
        if len(files.documents) == 1 or set(kinds) == {"counts"}:
            return kind
        raise InputError(
            f"{kinds[kind]} is {description}, and can't be read together with the other files. "
            "Open it alone, or combine models with `smoothlab mix`."
        )
    return "text"


def _tokeniser(usual: str, tokens: str | None, keep_case: bool | None) -> Tokeniser:
    return Tokeniser(tokens or usual, bool(keep_case))


def _counts_table(files: Files, tokens: str | None, keep_case: bool | None) -> "CountsTable":
    from smoothlab.formats.counts.table import read_counts

    tokeniser = _tokeniser("whitespace", tokens, keep_case)
    table = read_counts(files.documents, tokeniser, files.encoding)
    table.sources = files.paths
    return table


def _saved(files: Files, tokens: str | None, keep_case: bool | None) -> Model:
    from smoothlab.model.saved_file import read_saved

    corpus, settings, table = read_saved(files.documents[0])
    corpus.sources, corpus.name, own = files.paths, files.name, corpus.tokeniser
    asked = Tokeniser(tokens or own.kind, own.keep_case if keep_case is None else keep_case)
    if settings.method == IMPORTED:  # It only says how to cut the text that is scored.
        corpus.tokeniser = asked
    elif asked != own and not asked.kind == own.kind == "whitespace":
        raise SettingError(
            f"{files.name} was made with --tokens {own.kind}{' --keep-case' * own.keep_case}, "
            "and its tokens are fixed. Leave out the option, or open the text."
        )
    return Model(corpus, settings, table)


def _imported(files: Files, tokeniser: Tokeniser, changes: Mapping[str, Any]) -> Model:
    from smoothlab.formats.arpa.reading import read_arpa

    if changes.get("method", IMPORTED) != IMPORTED:  # Known before the file is read.
        raise _needs_counts(files.name, "method")
    table = read_arpa(files.documents[0], files.encoding)
    return _varied(model_of_table(table, files.name, tokeniser, files.paths), changes)


def model_of_table(
    table: BackoffTable, name: str, tokeniser: Tokeniser, sources: tuple[Source, ...]
) -> Model:
    """A model that has probabilities and no counts. Without <unk>, its vocabulary is closed."""
    unk = "open" if table.log_probability[UNKNOWN] > -math.inf else "none"
    corpus = Corpus.of(name, tokeniser, None)
    corpus.sources = sources
    settings = Settings(IMPORTED, table.order, markers=table.trie.markers, unk=unk)
    return Model(corpus, settings, table)


def _varied(model: Model, changes: Mapping[str, Any]) -> Model:
    """The model under the options that were given, where it has what they need."""
    own, name = model.settings, model.corpus.name
    if own.method == IMPORTED:
        for option, value in changes.items():
            if option != "order" and value != getattr(own, option, None):
                raise _needs_counts(name, option)
    else:
        _refuse_imported_method(name, changes)
    asked = own.changed(**changes)
    if model.corpus.text is None:
        if asked.order > model.trie.order:
            raise SettingError(
                f"{name} has n-grams only up to order {model.trie.order}, and no text to count "
                f"longer ones in. Give --order {model.trie.order} or lower, or open the text."
            )
        if model.has_counts and not model.corpus.counted(asked.order, asked.markers, asked.unk):
            raise SettingError(
                f"{name} was saved with --markers {own.markers} and --unk {own.unk}, and has no "
                "text to count again. Leave out the option, or open the table that it came from."
            )
    return model.vary(**changes)


def _refuse_imported_method(name: str, changes: Mapping[str, Any]) -> None:
    if changes.get("method") == IMPORTED:
        raise SettingError(f"{name} is not an ARPA model. Choose a method of smoothing.")


def _needs_counts(name: str, option: str) -> SettingError:
    flag = option.replace("_", "-") if option in Settings.__annotations__ else "param"
    return SettingError(
        f"{name} is an ARPA model: it has probabilities, but no counts to smooth another way. "
        f"Leave out --{flag.replace('parameters', 'param')}, or open the text that it came from."
    )
