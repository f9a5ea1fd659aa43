"""Changing a line of JSON as little as can be, so that `1.10` stays `1.10`."""

import json
import re
from collections.abc import Mapping

from smoothlab.output import as_json

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_PARTS = re.compile(rf"(?P<string>{_STRING})(?P<colon>\s*:)?|NaN|-?Infinity|[][{{}}]")
# JSON escapes the other controls itself. These could steer a terminal, or end a line for a reader.
_ACTIVE = [
    chr(code) for code in (*range(0x80, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
]


def mended(line: str, renamed: Mapping[str, str]) -> str:
    """With these of its own fields renamed, and null for NaN and Infinity, which JSON lacks."""
    if not (renamed or "NaN" in line or "Infinity" in line):
        return line
    depth = 0

    def changed(part: re.Match[str]) -> str:
        nonlocal depth
        if part["string"] is None:
            depth += (part[0] in "[{") - (part[0] in "]}")
            return part[0] if part[0] in "[]{}" else "null"
        if depth == 1 and part["colon"] and (name := json.loads(part["string"])) in renamed:
            return as_json(renamed[name]) + part["colon"]
        return part[0]

    return _PARTS.sub(changed, line)


def escaped(line: str) -> str:
    """The same value, in text that can't steer a terminal."""
    if not line.isascii():
        for sign in _ACTIVE:
            if sign in line:
                line = line.replace(sign, f"\\u{ord(sign):04x}")
    return line
