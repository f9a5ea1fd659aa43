"""The parts of a page, as plain text, Markdown and LaTeX. Each part escapes what it is given."""

import re
import unicodedata
from collections.abc import Sequence
from textwrap import indent

from smoothlab.explanation.latex import LATEX, scientific
from smoothlab.explanation.notation import TEXT, Notation
from smoothlab.explanation.records import Name
from smoothlab.output.escaping import inert, latex, markdown

Steps = Sequence[str]  # Each is equal to the one before. They are in the style's notation.
Rows = Sequence[Sequence[str]]

_LINE = 78


def _width(text: str) -> int:
    """In a terminal's cells."""
    visible = (sign for sign in text if unicodedata.category(sign) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in visible)


def aligned(rows: Rows, words: int) -> list[str]:
    """The first `words` columns to the left, and the numbers after them to the right."""
    rows = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - _width(cell))
        return cell + padding if place < words else padding + cell

    return ["  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows]


def chain(steps: Steps) -> str:
    """One line if it fits; otherwise the formula, and the numbers below it."""
    name, *rest = map(inert, steps)
    lines = [" = ".join([name, *rest])]
    if _width(lines[0]) > _LINE and rest[1:]:
        opening = " " * (_width(name) if _width(name) < _LINE / 2 else 3) + " = "
        lines = [f"{name} = {rest[0]}", opening + rest[1]]
        if rest[2:] and _width(" = ".join([lines[-1], *rest[2:]])) > _LINE:
            lines.append(opening + " = ".join(rest[2:]))
        else:
            lines[-1] = " = ".join([lines[-1], *rest[2:]])
    return "\n".join(lines)


class Text:
    notation: Notation = TEXT

    def title(self, text: str) -> str:
        return inert(text)

    def heading(self, text: str) -> str:
        return inert(text)

    def sentences(self, lines: Sequence[str]) -> str:
        return "\n".join(f"  {inert(line)}" for line in lines)

    def equations(self, equations: Sequence[Steps]) -> str:
        return indent("\n".join(map(chain, equations)), "    ")

    def table(self, columns: Sequence[str], rows: Rows, words: int) -> str:
        return indent("\n".join(aligned([columns, *rows], words)), "    ")

    def legend(self, names: Sequence[Name]) -> str:
        rows = [(str(name), name.symbol.meaning) for name in names]
        return indent("\n".join(aligned(rows, 2)), "    ")

    def number(self, text: str) -> str:
        """A decimal that is already written, for an equation."""
        return text

    def page(self, sections: Sequence[Sequence[str]]) -> str:
        return "\n\n".join("\n".join(filter(None, parts)) for parts in sections) + "\n"


class Markdown(Text):
    """Equations are code blocks, which every renderer shows as they are."""

    def title(self, text: str) -> str:
        return f"# {markdown(text)}"

    def heading(self, text: str) -> str:
        return f"## {markdown(text)}"

    def sentences(self, lines: Sequence[str]) -> str:
        return "\n\n".join(map(markdown, lines))

    def equations(self, equations: Sequence[Steps]) -> str:
        text = "\n".join(map(chain, equations))
        fence = max(["``", *re.findall("`+", text)], key=len) + "`"
        return text and f"{fence}text\n{text}\n{fence}"

    def table(self, columns: Sequence[str], rows: Rows, words: int) -> str:
        header, *body = ([markdown(cell) for cell in row] for row in (columns, *rows))
        rule = ["---"] * words + ["---:"] * (len(columns) - words)
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))

    def legend(self, names: Sequence[Name]) -> str:
        return self.table(("symbol", "meaning"), [(str(n), n.symbol.meaning) for n in names], 2)

    def page(self, sections: Sequence[Sequence[str]]) -> str:
        return "\n\n".join(part for parts in sections for part in parts if part) + "\n"


class Latex(Markdown):
    """A whole document. Its body needs only amsmath."""

    notation = LATEX

    def title(self, text: str) -> str:
        return rf"\section*{{{latex(text)}}}"

    def heading(self, text: str) -> str:
        return rf"\subsection*{{{latex(text)}}}"

    def sentences(self, lines: Sequence[str]) -> str:
        return "\n\n".join(map(latex, lines))

    def equations(self, equations: Sequence[Steps]) -> str:
        lines = []
        for name, first, *rest in equations:
            lines.append(f"{name} &= {first}")
            if rest:
                lines[-1] += (" \\\\\n&= " if len(first) > 50 else " = ") + " = ".join(rest)
        body = " \\\\\n".join(lines)
        return body and f"\\begin{{align*}}\n{body}\n\\end{{align*}}"

    def table(self, columns: Sequence[str], rows: Rows, words: int) -> str:
        header, *body = (" & ".join(map(latex, row)) for row in (columns, *rows))
        layout = "l" * words + "r" * (len(columns) - words)
        return _tabular(layout, [header, rf"\hline {body[0]}", *body[1:]])

    def legend(self, names: Sequence[Name]) -> str:
        rows = [f"${LATEX.symbol(name)}$ & {latex(name.symbol.meaning)}" for name in names]
        return _tabular(r"lp{0.65\linewidth}", rows)

    def number(self, text: str) -> str:
        return scientific(text)

    def page(self, sections: Sequence[Sequence[str]]) -> str:
        body = super().page(sections)
        unusual = "".join(map(_stand_in, sorted({sign for sign in body if not sign.isascii()})))
        return f"{_PREAMBLE % unusual}\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


_PREAMBLE = r"""\documentclass[fleqn]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
%s\fi
\allowdisplaybreaks
\setlength{\parindent}{0pt}
"""


def _stand_in(sign: str) -> str:
    """pdfLaTeX stops at a character that it doesn't know, so such a one prints as its number."""
    code = f"{ord(sign):04X}"
    known = rf"\ifcsname u8:\detokenize{{{sign}}}\endcsname"
    declared = rf"  {known}\else\DeclareUnicodeCharacter{{{code}}}{{(U+{code})}}\fi"
    return "" if sign in "“”" else declared + "\n"


def _tabular(layout: str, rows: Sequence[str]) -> str:
    body = "".join(f"{row} \\\\\n" for row in rows)
    return f"\\medskip\n\\begin{{tabular}}{{{layout}}}\n{body}\\end{{tabular}}\n\\medskip"


STYLES = {"text": Text(), "markdown": Markdown(), "latex": Latex()}
