"""Test, held-out and scored text, as every front end opens it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from smoothlab import Files, Source


def text_to_read(
    sources: Sequence[Source],
    options: Mapping[str, Any],
    on_note: Callable[[str], None] = lambda _: None,
    given_to: str = "",
) -> Files:
    """The model brings the conventions, and `--kind` reaches here only to say "this is text"."""
    kind = "text" if options.get("kind") == "text" else None
    encoding, column = options.get("input_encoding"), options.get("column")
    files = Files(*sources, encoding=encoding, column=column, kind=kind, on_note=on_note)
    for file in files.files:
        file.encoding_option = f"{given_to}--input-encoding"
    return files
