"""The `.smoothlab` file: a model's settings, text, counts and table. See docs/saved-models.md."""

import mmap
from collections.abc import Iterator
from dataclasses import asdict
from typing import BinaryIO, NamedTuple

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.counts.trie import Trie
from smoothlab.errors import InputError, SettingError
from smoothlab.files.kinds import SAVED_SIGNATURE
from smoothlab.files.sources import InputFile
from smoothlab.formats.saved.checks import guard
from smoothlab.formats.saved.container import Container, write_container
from smoothlab.methods.parameters import written
from smoothlab.methods.registry import method_named
from smoothlab.model.predictor import Predictor
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.model.tuned_on import TunedOn
from smoothlab.support.arrays import Array
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary


class Saved(NamedTuple):
    corpus: Corpus
    settings: Settings
    table: BackoffTable | None


def write_saved(corpus: Corpus, settings: Settings, predictor: Predictor, file: BinaryIO) -> None:
    trie, text = predictor.trie, corpus.text
    counts = trie if isinstance(trie, Counts) else None
    # Orders above the model's can be counted again from the text, but not from a table.
    order = trie.order if counts and text is None else settings.order
    arrays = {"vocabulary": _packed(trie.vocabulary), **predictor.arrays(order)}
    if text is not None:
        arrays["tokens"] = text.tokens
        if text.vocabulary is not trie.vocabulary:
            arrays["text_vocabulary"] = _packed(text.vocabulary)
    for name, key in _frequency_keys(order):
        if counts and key in counts.known_frequencies:
            arrays[name] = np.concatenate(counts.frequencies(*key), dtype=np.int64)
    parameters = {}
    for name, value in settings.parameters.items():
        if isinstance(value, tuple) and method_named(settings.method).parameter(name).bulky:
            arrays[f"parameter.{name}"] = np.concatenate(value, dtype=np.float64)
            arrays[f"widths.{name}"] = np.array(list(map(len, value)), np.int64)
        else:
            parameters[name] = written(value)
    fields = asdict(settings) | {"parameters": parameters}
    description = {
        "name": corpus.name,
        "tuned_on": fields.pop("tuned_on"),
        "settings": fields,
        "tokens": corpus.tokeniser.kind,
        "keep_case": corpus.tokeniser.keep_case,
        "sentences": corpus.sentence_mode,
        "starts": [int(start) for start in trie.starts[: order + 2]],
        "partial": bool(counts and counts.partial),
    }
    write_container(file, description, arrays)


def read_saved(document: InputFile) -> Saved:
    container = Container(str(document), _contents(document))
    with container.parsing():
        about = container.description
        settings, tokeniser = _settings(container, document)
        vocabulary = text_words = _unpacked(container["vocabulary"])
        if "text_vocabulary" in container:
            text_words = _unpacked(container["text_vocabulary"])
        starts = list(about["starts"])
        guard(container, starts, settings.order, len(text_words))
        if starts[2] != len(vocabulary) or (settings.method == IMPORTED and "count" in container):
            raise container.damage("its arrays are not those of its settings")
        text = Text(text_words, container) if "tokens" in container else None
        corpus = Corpus.of(str(about["name"]), tokeniser, text, str(about["sentences"]))
        if "count" not in container:
            trie = Trie(vocabulary, settings.markers, starts, container)
            return Saved(corpus, settings, BackoffTable(trie, settings.order, container))
        counts = Counts(vocabulary, settings.markers, starts, container, text, about["partial"])
    corpus.keep(counts, settings.unk)
    for name, key in _frequency_keys(counts.order):
        if name in container:  # With these, a method has its discounts without a pass over counts.
            counts.known_frequencies[key] = Frequencies(*container[name].reshape(2, -1))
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


def _settings(container: Container, document: InputFile) -> tuple[Settings, Tokeniser]:
    about = container.description
    fields = dict(about["settings"])
    for name in (n.removeprefix("widths.") for n in container if n.startswith("widths.")):
        rows = np.split(container[f"parameter.{name}"], np.cumsum(container[f"widths.{name}"])[:-1])
        fields["parameters"] = {**fields["parameters"], name: [row.tolist() for row in rows]}
    if about.get("tuned_on"):
        name, fitted, sample = about["tuned_on"]
        fields["tuned_on"] = TunedOn(str(name), tuple(map(str, fitted)), tuple(map(int, sample)))
    try:
        return Settings(**fields), Tokeniser(about["tokens"], bool(about["keep_case"]))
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
