"""What a `.smoothlab` file holds, as plain data. See docs/saved-models.md."""

import codecs
import mmap
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO, NamedTuple, cast

import numpy as np

from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.counts import Counts, Frequencies
from smoothlab.counts.trie import Trie
from smoothlab.errors import InputError, SettingError
from smoothlab.files.kinds import SAVED_SIGNATURE
from smoothlab.files.sources import InputFile
from smoothlab.formats.saved.checks import guard
from smoothlab.formats.saved.container import Container, write_container
from smoothlab.support.arrays import Array, Arrays, Streamed
from smoothlab.text.documents import Documents
from smoothlab.text.splitters import HUGGING_FACE, HuggingFace
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import END, START, UNKNOWN, Vocabulary
lazy from smoothlab.formats.saved.packing import packed, unpacked

_PIECE_BYTES = 1 << 16


class Saved[Held: Array | Streamed](NamedTuple):
    """Its arrays are streamed only on the way out."""

    name: str
    tokeniser: Tokeniser
    settings: Mapping[str, Any]  # As JSON holds them.
    trie: Trie
    arrays: Mapping[str, Held]  # The trie's, the table's, the method's own, and bulky parameters.
    text: Text | None = None
    written: Documents | None = None
    sentence_mode: str = "lines"
    is_pruned: bool = False  # Whether its counts lack the n-grams that --prune dropped.

    @property
    def table(self: Saved[Array]) -> BackoffTable | None:
        if "log_probability" not in self.arrays:
            return None
        return BackoffTable(self.trie, self.settings["order"], self.arrays)


def write_saved[Held: Array | Streamed](
    saved: Saved[Held], file: BinaryIO, compact: bool = False
) -> None:
    """Only whole arrays can be made `compact`."""
    trie, text, tokeniser, order = saved.trie, saved.text, saved.tokeniser, saved.settings["order"]
    counts = trie if isinstance(trie, Counts) else None
    arrays: dict[str, Array | Streamed] = {"vocabulary": _lines(trie.vocabulary), **saved.arrays}
    if text is not None:
        arrays["tokens"] = text.tokens
        if text.vocabulary is not trie.vocabulary:
            arrays["text_vocabulary"] = _lines(text.vocabulary)
    if saved.written:
        arrays |= {name: saved.written.arrays[name] for name in Documents.ARRAYS}
    for name, key in _frequency_keys(order):
        if counts and key in counts.known_frequencies:
            arrays[name] = np.concatenate(counts.frequencies(*key), dtype=np.int64)
    if isinstance(tokeniser.splitter, HuggingFace):
        arrays["tokeniser"] = np.frombuffer(tokeniser.splitter.definition.encode(), np.uint8)
    starts, index = [int(start) for start in trie.starts[: order + 2]], None
    if compact:
        frames, index = packed(cast(Arrays, arrays), starts)
        arrays = dict(frames)
    description = {
        "name": saved.name,
        "settings": saved.settings,
        "tokens": tokeniser.kind,
        "keep_case": tokeniser.keep_case,
        "sentences": tokeniser.sentences,
        "read_as": saved.sentence_mode,
        "spellings": trie.vocabulary.spellings,
        "files": saved.written.files if saved.written else [],
        "starts": starts,
        "packed": index,
        "partial": bool(counts and counts.partial),
        "pruned": saved.is_pruned,
    }
    write_container(file, description, arrays)


def read_saved(file: InputFile) -> Saved[Array]:
    container = Container(str(file), _contents(file))
    with container.parsing():
        about = container.description
        if container.version == 1:
            about = _from_version_1(about)
        if about.get("packed"):
            container.replace_arrays(unpacked(container, about["packed"], about["starts"]))
        kind, splitter = about["tokens"], None
        if "tokeniser" in container:
            definition = container["tokeniser"].tobytes().decode()
            splitter = HuggingFace(kind.removeprefix(HUGGING_FACE), definition)
        try:
            tokeniser = Tokeniser(kind, bool(about["keep_case"]), about["sentences"], splitter)
        except SettingError as error:
            raise later_settings(str(file), error) from None
        settings, starts = dict(about["settings"]), list(about["starts"])
        vocabulary = text_words = _vocabulary(container["vocabulary"], about["spellings"])
        if "text_vocabulary" in container:
            text_words = _vocabulary(container["text_vocabulary"], {})
        guard(container, starts, settings["order"], len(text_words), len(about["files"]))
        if starts[2] != len(vocabulary) or not isinstance(settings["unk"], str):
            raise container.damage("its arrays are not those of its settings")
        text = Text(text_words, container) if "tokens" in container else None
        written = None
        if text and "written" in container:
            written = Documents(text, tokeniser, list(map(str, about["files"])), container)
        trie = Trie(vocabulary, settings["markers"], starts, container)
        if "count" in container:
            trie = Counts(vocabulary, trie.markers, starts, container, text, about["partial"])
            for name, key in _frequency_keys(trie.order):
                if name in container:  # With these, a method has its discounts at once.
                    trie.known_frequencies[key] = Frequencies(*container[name].reshape(2, -1))
        details = text, written, str(about["read_as"]), bool(about["pruned"])
        return Saved(str(about["name"]), tokeniser, settings, trie, container, *details)


def later_settings(name: str, error: SettingError) -> InputError:
    return InputError(
        f"{name} has settings that this smoothlab lacks, and may need a later one. {error}"
    )


def _from_version_1(about: dict[str, Any]) -> dict[str, Any]:
    """It recorded how sentences had been found, and these were markers under any tokens."""
    read_as = "lines" if about["sentences"] == "lines" else "prose"
    rule = "auto" if read_as == "prose" and about["tokens"] != "whitespace" else read_as
    spellings = {START: ["<S>"], END: ["</S>", "<e>", "<E>"], UNKNOWN: ["<unk>", "<UNK>"]}
    markers = {word: marker for marker, words in spellings.items() for word in words}
    if about["tokens"] != "whitespace":
        markers = {}
    added = {"read_as": read_as, "spellings": markers, "files": [], "pruned": False}
    return about | added | {"sentences": rule}


def _contents(file: InputFile) -> mmap.mmap | bytes:
    if not file.head.startswith(SAVED_SIGNATURE, 8):
        raise InputError(
            f"{file} is not a saved model, or its start is damaged. Save it again or, "
            "if it is another kind of file, rename it."
        )
    if file.path is None or file.is_pipe or file.is_compressed:
        return b"".join(file.chunks())
    with file.path.open("rb") as opened:
        return mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)


def _frequency_keys(highest: int) -> Iterator[tuple[str, tuple[int, bool]]]:
    for order in range(1, highest + 1):
        yield f"frequencies.count.{order}", (order, False)
        if order < highest:
            yield f"frequencies.continuation.{order}", (order, True)


def _lines(vocabulary: Vocabulary) -> Array:
    return np.frombuffer(vocabulary.lines, np.uint8)


def _vocabulary(array: Array, spellings: Mapping[str, int]) -> Vocabulary:
    lines = array.tobytes()
    # So that damage shows now. In pieces, since the whole could take four times the memory.
    pieces = (lines[at : at + _PIECE_BYTES] for at in range(0, len(lines), _PIECE_BYTES))
    deque(codecs.iterdecode(pieces, "utf-8", "surrogatepass"), maxlen=0)
    if lines[-1:] not in b"\n" or not set(spellings.values()) <= {START, END, UNKNOWN}:
        raise ValueError(spellings)
    return Vocabulary(lines, spellings)
