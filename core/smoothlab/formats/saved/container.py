"""Named arrays and a description in one file: safetensors' layout, with checksums.

The safetensors library copies each array as it loads. It can't write to an open file without a
copy of the whole, and it puts the metadata, which holds the signature, in a random order.
"""

import json
import os
from collections import UserDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, zip_longest
from mmap import mmap
from typing import Any, BinaryIO

import numpy as np
from xxhash import xxh3_64

from smoothlab.errors import InputError
from smoothlab.files.kinds import SAVED_SIGNATURE
from smoothlab.support.arrays import Array, Arrays, Streamed
from smoothlab.support.progress import report
from smoothlab.support.threads import in_threads

VERSION = 2

Inspect = Callable[[int, int], bool]  # Whether the items from a start to a stop make sense.

_DTYPES = {"U8": "u1", "I32": "<i4", "I64": "<i8", "U64": "<u8", "F32": "<f4", "F64": "<f8"}
_CODES = {np.dtype(dtype): code for code, dtype in _DTYPES.items()}
_BLOCK_BYTES = 1 << 20  # Part of the format.
_BLOCKS_PER_JOB = 8
_ALIGNMENT = 64
_LENGTH_BYTES = 8
_OPENING = SAVED_SIGNATURE + b',"checksum":"'
_CHECKSUM_DIGITS = 16
_MALFORMED = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError


def write_container(
    file: BinaryIO, description: Mapping[str, Any], given: Mapping[str, Array | Streamed]
) -> None:
    """The arrays take turns, so that some are written while threads work out the others."""
    # The layout allows no gaps, so wider items go first and every array stays aligned.
    names = sorted(given, key=lambda name: (-given[name].dtype.itemsize, name))
    arrays = {name: _streamed(given[name]) for name in names}
    start = len(_header(description, arrays, dict.fromkeys(arrays, "0" * _CHECKSUM_DIGITS)))
    *places, end = accumulate((array.nbytes for array in arrays.values()), initial=start)
    if hasattr(os, "posix_fallocate"):  # Writing is much faster into space that is set aside.
        with suppress(OSError):
            os.posix_fallocate(file.fileno(), start, end - start)
    checksums = {name: _Checksum() for name in arrays}
    for pieces in zip_longest(*(array.pieces for array in arrays.values())):
        for place, checksum, piece in zip(places, checksums.values(), pieces, strict=True):
            if piece is not None:
                stored = np.ascontiguousarray(piece, piece.dtype.newbyteorder("<"))
                file.seek(place + checksum.size)
                file.write(stored.view(np.uint8).data)
                checksum.update(stored)
        report("Saving", sum(checksum.size for checksum in checksums.values()) / (end - start))
    file.seek(0)
    file.write(_header(description, arrays, {name: str(c) for name, c in checksums.items()}))


def _streamed(array: Array | Streamed) -> Streamed:
    if isinstance(array, Streamed):
        return array
    step = _BLOCK_BYTES // array.itemsize
    pieces = (array[at : at + step] for at in range(0, len(array), step))
    return Streamed(array.dtype, len(array), pieces)


class _Checksum:
    """An array's is the checksum of its blocks' checksums. Its pieces may be of any size."""

    def __init__(self) -> None:
        self.blocks: list[xxh3_64] = []
        self.size = 0

    def update(self, piece: Array) -> None:
        data = piece.view(np.uint8).data
        while part := data[: _BLOCK_BYTES - self.size % _BLOCK_BYTES]:
            if not self.size % _BLOCK_BYTES:
                self.blocks.append(xxh3_64())
            self.blocks[-1].update(part)  # Unlike xxh3_64(part), this lets other threads run.
            data, self.size = data[len(part) :], self.size + len(part)

    def __str__(self) -> str:
        return xxh3_64(b"".join(block.digest() for block in self.blocks)).hexdigest()


def _header(
    description: Mapping[str, Any], arrays: Mapping[str, Streamed], checksums: Mapping[str, str]
) -> bytes:
    metadata = {
        "format": "smoothlab",
        "checksum": "0" * _CHECKSUM_DIGITS,
        "version": str(VERSION),
        "model": _json(description),
        "checksums": _json(checksums),
    }
    ends = accumulate(array.nbytes for array in arrays.values())
    entries = {
        name: {"dtype": _CODES[a.dtype], "shape": [a.length], "data_offsets": [end - a.nbytes, end]}
        for (name, a), end in zip(arrays.items(), ends, strict=True)
    }
    header = _json({"__metadata__": metadata, **entries}).encode()
    header += b" " * (-(_LENGTH_BYTES + len(header)) % _ALIGNMENT)
    return len(header).to_bytes(_LENGTH_BYTES, "little") + _sealed(header)


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _sealed(header: bytes) -> bytes:
    """The header with, in its place, the checksum of all that follows that place."""
    rest = header[len(_OPENING) + _CHECKSUM_DIGITS :]
    return _OPENING + xxh3_64(rest).hexdigest().encode() + rest


def _checksum(array: Array, inspect: Inspect | None = None) -> str | None:
    """Each block is inspected while it is still in the cache. If one fails, there is no sum."""
    step = _BLOCK_BYTES // array.itemsize

    def blocks(job: range) -> list[xxh3_64]:
        part = _Checksum()
        for start in job:
            part.update(array[start : start + step])
            if inspect and not inspect(start, min(start + step, len(array))):
                return []
        return part.blocks

    starts, whole = range(0, len(array), step), _Checksum()
    jobs = (starts[at : at + _BLOCKS_PER_JOB] for at in range(0, len(starts), _BLOCKS_PER_JOB))
    whole.blocks += chain.from_iterable(in_threads(blocks, jobs))
    return str(whole) if len(whole.blocks) == len(starts) else None


class Container(UserDict[str, Array]):
    """Opening checks the header and the lengths. An array is checked when it is first taken."""

    def __init__(self, name: str, data: mmap | bytes) -> None:
        super().__init__()
        self.name, self.unchecked = name, self.data
        self.inspections: dict[str, Inspect] = {}
        self._checked: set[str] = set()
        start = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
        if start > len(data):
            raise self.damage("it is cut short")
        header = data[_LENGTH_BYTES:start]
        if header != _sealed(header):
            raise self.damage("its header fails its checksum")
        with self.parsing():
            entries = json.loads(header)
            metadata = entries.pop("__metadata__")
            self.version = int(metadata["version"])
            if not 1 <= self.version <= VERSION:
                raise InputError(
                    f"{name} is in version {self.version} of the saved format, and this smoothlab "
                    f"reads up to version {VERSION}. Upgrade smoothlab."
                )
            self.description: dict[str, Any] = json.loads(metadata["model"])
            checksums = json.loads(metadata["checksums"])
            self._checksums = {array: str(checksums[array]) for array in entries}
            self._map(entries, data, start)

    def _map(self, entries: Mapping[str, Any], data: mmap | bytes, start: int) -> None:
        at = start
        for name, entry in sorted(entries.items(), key=lambda item: item[1]["data_offsets"]):
            dtype, (length,) = np.dtype(_DTYPES[entry["dtype"]]), entry["shape"]
            end = at + length * dtype.itemsize
            if end > len(data):
                raise self.damage("it is cut short")
            is_as_stated = entry["data_offsets"] == [at - start, end - start]
            if end < at or at % dtype.itemsize or not is_as_stated:
                raise self.damage(f"its array {name!r} is out of place")
            self.unchecked[name] = np.frombuffer(data, dtype, length, at)
            at = end
        if at != len(data):
            raise self.damage("something follows its end")

    def replace_arrays(self, arrays: Arrays) -> None:
        """With others that were made from them. These are still inspected on first use."""
        self.unchecked.update(arrays)
        self._checksums = {name: str(_checksum(array)) for name, array in arrays.items()}
        self._checked.clear()

    def damage(self, cause: str) -> InputError:
        return InputError(f"{self.name} is damaged: {cause}. Copy it again, or save it anew.")

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Report a header that has a sound checksum, but not what the format asks for."""
        try:
            yield
        except InputError:
            raise
        except _MALFORMED:
            raise self.damage("its header doesn't describe a model") from None

    def __getitem__(self, name: str) -> Array:
        array, inspect = self.unchecked[name], self.inspections.get(name)
        if name not in self._checked and _checksum(array, inspect) != self._checksums[name]:
            raise self.damage(f"its array {name!r} fails its check")
        self._checked.add(name)
        return array
