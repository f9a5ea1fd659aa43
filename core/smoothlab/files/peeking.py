"""Looking at the start of a stream, which may be a pipe, and may be compressed."""

import io
from typing import Any, BinaryIO

COMPRESSED_OPENINGS = (
    b"\x1f\x8b",
    *(b"BZh%d%b" % (level, block) for level in range(1, 10) for block in (b"1AY", b"\x17")),
    b"\xfd7zXZ\0",
    b"\x28\xb5\x2f\xfd",
)


class _Rejoined(io.RawIOBase):
    """Bytes that were taken from a stream, and then the rest of the stream."""

    def __init__(self, taken: bytes, rest: Any) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def rejoined(taken: bytes, rest: BinaryIO) -> BinaryIO:
    return io.BufferedReader(_Rejoined(taken, rest))


def first_bytes(file: BinaryIO) -> bytes:
    """Just enough bytes to tell whether it is compressed: a pipe may have no more yet."""
    taken = b""
    while taken not in COMPRESSED_OPENINGS and any(
        opening.startswith(taken) for opening in COMPRESSED_OPENINGS
    ):
        if not (byte := file.read(1)):
            break
        taken += byte
    return taken


def is_from_a_decompressor(error: Exception) -> bool:
    """Each has an error of its own, and xopen picks among them by platform."""
    library = f"{type(error).__module__}.{type(error).__name__}".lower()
    return isinstance(error, OSError | EOFError) or any(
        name in library for name in ("zlib", "isal", "lzma", "zstd")
    )
