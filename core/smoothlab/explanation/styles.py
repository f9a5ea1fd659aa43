"""The parts of a page, as plain text, Markdown and LaTeX. Each part escapes what it is given."""

import re
from collections.abc import Sequence
from textwrap import indent

from smoothlab.explanation.latex import LATEX, scientific
from smoothlab.explanation.notation import TEXT, Notation
from smoothlab.explanation.records import Name
from smoothlab.output import Column, Table, aligned, display_width, write_table
from smoothlab.output.escaping import inert, latex, markdown

Steps = Sequence[str]  # Each is equal to the one before. They are in the style's notation.

_LINE = 78


def chain(steps: Steps) -> str:
    """One line if it fits; otherwise the formula, and the numbers below it."""
    name, *rest = map(inert, steps)
    lines = [" = ".join([name, *rest])]
    if display_width(lines[0]) > _LINE and rest[1:]:
        opening = " " * (display_width(name) if display_width(name) < _LINE / 2 else 3) + " = "
        lines = [f"{name} = {rest[0]}", opening + rest[1]]
        if rest[2:] and display_width(" = ".join([lines[-1], *rest[2:]])) > _LINE:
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

    def table(self, table: Table) -> str:
        return indent("\n".join(aligned(table)), "    ")

    def legend(self, names: Sequence[Name]) -> str:
        return self.table(_legend(names, "", ""))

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

    def table(self, table: Table) -> str:
        return write_table(table, "markdown").rstrip()

    def legend(self, names: Sequence[Name]) -> str:
        return self.table(_legend(names, "symbol", "meaning"))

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

    def table(self, table: Table) -> str:
        return f"\\medskip\n{write_table(table, 'latex')}\\medskip"

    def legend(self, names: Sequence[Name]) -> str:
        """Its symbols are mathematics, and its meanings wrap."""
        rows = "".join(f"${LATEX.symbol(n)}$ & {latex(n.symbol.meaning)} \\\\\n" for n in names)
        layout = r"lp{0.65\linewidth}"
        return f"\\medskip\n\\begin{{tabular}}{{{layout}}}\n{rows}\\end{{tabular}}\n\\medskip"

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


def _legend(names: Sequence[Name], *titles: str) -> Table:
    meanings = [name.symbol.meaning for name in names]
    return Table(Column(None, titles[0], names), Column(None, titles[1], meanings))


STYLES = {"text": Text(), "markdown": Markdown(), "latex": Latex()}
