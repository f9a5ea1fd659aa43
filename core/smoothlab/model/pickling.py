"""How a model reaches another process: as its file's path if it has one, or else as its corpus.

A pool pickles the model with every task, so what arrives is kept, by the bytes that describe it.
"""

import io
import pickle
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.errors import InputError, SmoothlabError
from smoothlab.methods.formula import Formula
from smoothlab.methods.method import Method
from smoothlab.methods.own_file import chosen_method
from smoothlab.methods.registry import all_methods
from smoothlab.text.inputs import Files
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import Vocabulary

_KEPT_MODELS = 8
Stamp = tuple[int, int] | None


class Origin(NamedTuple):
    """The call that opened a model, and how its files stood then."""

    load: Callable[..., Any]
    sources: tuple[str, ...]
    options: Mapping[str, Any]
    stamps: Mapping[str, Stamp]

    @classmethod
    def of(cls, load: Callable[..., Any], files: Files, options: dict[str, Any]) -> Origin | None:
        """None for a pipe, which can't be read again."""
        if any(file.is_pipe for file in files.files):
            return None
        sources = tuple(str(file.path or file.name) for file in files.files)
        stamped = [*map(str, files.paths), *_files_named_by(options.values())]
        return cls(load, sources, options, {path: _stamp(path) for path in stamped})

    def open(self) -> Any:
        for path, stamp in self.stamps.items():
            if (now := _stamp(path)) != stamp:
                raise InputError(
                    f"A pickled model is opened again from its file, but {path} "
                    f"{'has changed' if now else 'is gone'} since it was loaded. "
                    "Leave the file in place, or load the model anew."
                )
        return self.load(*self.sources, **self.options)


def _files_named_by(options: Iterable[Any]) -> list[str]:
    named = (option for option in options if isinstance(option, str))
    return [option.partition(":")[2] for option in named if option.startswith(("list:", "hf:"))]


def _stamp(path: str) -> Stamp:
    try:
        status = Path(path).expanduser().stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


class _Pickler(pickle.Pickler):
    """Leaves behind all that can be worked out again, with its locks and open files."""

    def reducer_override(self, value: Any) -> Any:
        match value:
            case Corpus():
                spare = {"_remembered", "documents", "_phrases", "_counts" if value.text else None}
                state = {name: held for name, held in vars(value).items() if name not in spare}
                return object.__new__, (Corpus,), state
            case Vocabulary():
                return Vocabulary, (value.lines, value.spellings)
            case Text():
                return Text, (value.vocabulary, {"tokens": value.tokens})
            case BackoffTable():
                return BackoffTable, (value.trie, value.order, value.arrays)
            case Counts():
                shape = value.vocabulary, value.markers, value.starts
                return Counts, (*shape, value.arrays, value.source, value.partial)
            case Trie():
                return Trie, (value.vocabulary, value.markers, value.starts, value.arrays)
            case Mapping():  # A saved file's arrays.
                return dict, (dict(value),)
        return NotImplemented


def described(
    origin: Origin | None, made_by: tuple[Any, ...], settings: Mapping[str, Any], method: Formula
) -> bytes:
    """How to make a model again: from its files, or else by a call and its arguments."""
    call = _packed(_varied, _packed(Origin.open, origin), settings) if origin else _packed(*made_by)
    if isinstance(method, Method) and method.file:
        return _packed(_with_method, method.name, str(Path(method.file).absolute()), call)
    return call


def _packed(make: Callable[..., Any], *arguments: Any) -> bytes:
    """A call that makes a model."""
    _Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump((make, arguments))
    return file.getvalue()


@lru_cache(_KEPT_MODELS)
def _made(call: bytes) -> Any:
    make, arguments = pickle.loads(call)
    return make(*arguments)


def _varied(call: bytes, settings: Mapping[str, Any]) -> Any:
    return _made(call).vary(**settings)


def _with_method(name: str, file: str, call: bytes) -> Any:
    """For a method from the user's own file, which another process has yet to run."""
    if name not in all_methods():
        chosen_method(file)
    return _made(call)


def unpacked(kind: type, call: bytes, memory: Mapping[str, Any]) -> Any:
    try:
        model = _made(call)
    except SmoothlabError as error:
        return _Unopened(kind, error)
    if any(memory.values()):
        vars(model := copy(model)).update(memory)
    return model


class _Unopened:
    """Fails when it is used. A pool waits for ever for a task that fails as it is unpickled."""

    def __init__(self, kind: type, error: SmoothlabError) -> None:
        self._kind, self._error = kind, error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._fail if callable(getattr(self._kind, name, None)) else self._fail()

    def _fail(self, *_: Any, **__: Any) -> NoReturn:
        raise self._error
