"""The `.smoothlab` file: a model's settings, text, counts and table. See docs/saved-models.md."""

import mmap
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.errors import InputError, SettingError
from smoothlab.files.kinds import SAVED_SIGNATURE
from smoothlab.files.sources import InputFile
from smoothlab.formats.saved.checks import guard, table_lengths, trie_lengths
from smoothlab.formats.saved.container import Container, write_container
from smoothlab.methods.parameters import written
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.support.arrays import Array
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary

if TYPE_CHECKING:
    from smoothlab.model.model import Model


class Saved(NamedTuple):
    corpus: Corpus
    settings: Settings
    table: BackoffTable | None


def write_saved(model: "Model", file: BinaryIO) -> None:
    counts, text, settings = model.counts, model.corpus.text, model.settings
    # Orders above the model's can be counted again from the text, but not from a table.
    order = counts.order if counts.has_counts and text is None else model.order
    starts = [int(start) for start in counts.starts[: order + 2]]
    arrays = {"vocabulary": _packed(model.vocabulary)}
    for name, length in trie_lengths(starts).items():
        if name in counts.arrays:
            arrays[name] = counts.arrays[name][:length]
    if model.method.has_table:
        for name, length in table_lengths(starts, model.order).items():
            arrays[name] = model.table.arrays[name][:length]
    if text is not None:
        arrays["tokens"] = text.tokens
        if text.vocabulary is not model.vocabulary:
            arrays["text_vocabulary"] = _packed(text.vocabulary)
    if settings.method == "skip-gram":
        model.method.prepare()
        own = [name for name in counts.extras if name.startswith(f"skip{model.order}.")]
        arrays |= {name: counts.extras[name] for name in own}
    for name, key in _frequency_keys(order):
        if counts.remembers(("frequencies", *key)):
            arrays[name] = np.concatenate(counts.frequencies(*key), dtype=np.int64)
    parameters = {name: written(value) for name, value in settings.parameters.items()}
    description = {
        "name": model.corpus.name,
        "settings": asdict(settings) | {"parameters": parameters},
        "tokens": model.tokeniser.kind,
        "keep_case": model.tokeniser.keep_case,
        "sentences": model.corpus.sentence_mode,
        "starts": starts,
        "partial": bool(counts.partial),
    }
    write_container(file, description, arrays)


def read_saved(document: InputFile) -> Saved:
    container = Container(str(document), _contents(document))
    with container.parsing():
        about = container.description
        settings, tokeniser = _settings(about, document)
        vocabulary = text_words = _unpacked(container["vocabulary"])
        if "text_vocabulary" in container:
            text_words = _unpacked(container["text_vocabulary"])
        starts = list(about["starts"])
        guard(container, starts, settings.order, len(text_words))
        if starts[2] != len(vocabulary) or (settings.method == IMPORTED) == ("count" in container):
            raise container.damage("its arrays are not those of its settings")
        text = Text(text_words, container) if "tokens" in container else None
        corpus = Corpus.of(str(about["name"]), tokeniser, text, str(about["sentences"]))
        counts = Counts(vocabulary, settings.markers, starts, container, text, about["partial"])
    corpus.keep(counts, settings.unk)
    for name, key in _frequency_keys(counts.order):
        if name in container:  # With these, a method has its discounts without a pass over counts.
            known = Frequencies(*container[name].reshape(2, -1))
            counts.remember(("frequencies", *key), lambda: known)  # noqa: B023
    has_table = "log_probability" in container
    table = BackoffTable(counts, settings.order, container) if has_table else None
    return Saved(corpus, settings, table)


def _contents(document: InputFile) -> mmap.mmap | bytes:
    if not document.head.startswith(SAVED_SIGNATURE, 8):
        raise InputError(
            f"{document} is not a saved model, or its start is damaged. Save it again or, "
            "if it is another kind of file, rename it."
        )
    with document.open() as file:
        if document.is_pipe or document.is_compressed:
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _settings(about: dict[str, Any], document: InputFile) -> tuple[Settings, Tokeniser]:
    try:
        return Settings(**about["settings"]), Tokeniser(about["tokens"], bool(about["keep_case"]))
    except SettingError as error:
        raise InputError(
            f"{document} has settings that this smoothlab lacks, and may need a later one. {error}"
        ) from None


def _frequency_keys(highest: int) -> Iterator[tuple[str, tuple[int, bool]]]:
    for order in range(1, highest + 1):
        yield f"frequencies.count.{order}", (order, False)
        if order < highest:
            yield f"frequencies.continuation.{order}", (order, True)


def _packed(vocabulary: Vocabulary) -> Array:
    lines = "\n".join([*vocabulary.words[FIRST_WORD:], ""])
    return np.frombuffer(lines.encode(errors="surrogatepass"), np.uint8)


def _unpacked(packed: Array) -> Vocabulary:
    words = str(packed.data, "utf-8", "surrogatepass").split("\n")
    words.pop()
    return Vocabulary(words)
