"""Users' text, kept as text: on a terminal, in Markdown, in LaTeX and in a spreadsheet."""

import re

# Controls, line separators, surrogates, and the marks that reorder what stands around them.
_ACTIVE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
# Inline syntax anywhere; and at the start, what would open a list or underline a heading.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
# A formula; or after a sign, a function's bracket, a program's bar, or a link to another file.
_RUNS = re.compile(r"\s*(?:=.*\w|[-+@=].*(?:[\w.'\"]\s*\(|[\w'\"]\s*\||!\s*[\w$'\"]))", re.DOTALL)
_LIGATURE = re.compile(r"([-,'])(?=\1)")

MATH_SIGNS = {"λ": r"\lambda", "α": r"\alpha", "Σ": r"\Sigma", "•": r"\bullet", "×": r"\times"}
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # After \\, these would be its arguments.
        **{sign: f"\\ensuremath{{{command}}}" for sign, command in MATH_SIGNS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "∞": r"\ensuremath{\infty}",
        "␣": r"\textvisiblespace{}",
    }
)


def inert(text: str) -> str:
    r"""One line that can't steer a terminal: an escape character comes out as `\x1b`."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def markdown(text: str) -> str:
    """For a paragraph, a heading or a table cell."""
    return _NUMBERED.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", inert(text)))


def latex(text: str) -> str:
    """For text mode. Letters outside ASCII are left to the document's fonts."""
    return _LIGATURE.sub(r"\1{}", inert(text).translate(_LATEX))


def csv_cell(text: str) -> str:
    """With an apostrophe before what a spreadsheet could run. `+animate` and `-` need none."""
    return f"'{text}" if _RUNS.match(text) else text
