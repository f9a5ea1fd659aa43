"""gzip, bzip2, xz and zstd: read by their signatures, and written by their names."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

# By suffix, the level at which compressing about keeps up with making the text.
LEVELS = {".gz": 2, ".bz2": 9, ".xz": 1, ".zst": 3}
_ZSTD = "compression.zstd"
# Each signature's module, decompressor and error. A zstd file may open with a skippable frame.
_CODECS: dict[bytes, tuple[str, str, dict[str, int], str]] = {
    rb"\x1f\x8b": ("zlib_ng.zlib_ng", "decompressobj", {"wbits": 31}, "error"),
    rb"BZh[1-9](1AY&SY|\x17)": ("bz2", "BZ2Decompressor", {}, ""),
    rb"\xfd7zXZ\0": ("lzma", "LZMADecompressor", {}, "LZMAError"),
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": (_ZSTD, "ZstdDecompressor", {}, "ZstdError"),
}
SIGNATURE_BYTES = 10


class Damaged(Exception):
    """The message is the decompressor's."""


def signature_of(opening: bytes) -> bytes | None:
    return next((signature for signature in _CODECS if re.match(signature, opening)), None)


def decompressed(chunks: Iterable[bytes], signature: bytes, size: int) -> Iterator[bytes]:
    """Every stream to its end. Python's own readers take a damaged later one for the file's end."""
    name, decompressor, options, error = _CODECS[signature]
    module = import_module(name)
    stream: Any = None
    for data in chunks:
        while stream or (data := data.lstrip(b"\0")):  # Streams may have padding between them.
            stream = stream or getattr(module, decompressor)(**options)
            try:
                plain = stream.decompress(data, size)
            except getattr(module, error, OSError) as failure:
                raise Damaged(failure) from None
            if plain:
                yield plain
            if stream.eof:
                data, stream = stream.unused_data, None
            elif not (data := getattr(stream, "unconsumed_tail", b"")) and len(plain) < size:
                break
    if stream:
        raise Damaged("it ends in the middle of a stream")
