"""The parts of a page, as plain text, Markdown and LaTeX. Each part escapes what it is given."""

import re
from collections.abc import Sequence
from textwrap import indent

from smoothlab.explanation.notation import LATEX, TEXT, Notation, scientific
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
    escape = staticmethod(inert)
    headings = "%s", "%s"  # The page's own, and a section's.
    legend_titles = "", ""

    def heading(self, text: str, depth: int = 1) -> str:
        return self.headings[depth] % self.escape(text)

    def sentences(self, lines: Sequence[str]) -> str:
        return "\n".join(f"  {inert(line)}" for line in lines)

    def listing(self, lines: Sequence[str]) -> str:
        """Lines that are kept as they are."""
        return indent("\n".join(map(inert, lines)), "    ")

    def equations(self, equations: Sequence[Steps]) -> str:
        return self.listing([line for steps in equations for line in chain(steps).split("\n")])

    def table(self, table: Table) -> str:
        return indent("\n".join(aligned(table)), "    ")

    def legend(self, names: Sequence[Name]) -> str:
        columns = names, [name.symbol.meaning for name in names]
        return self.table(
            Table(*map(Column, (None, None), self.legend_titles, columns, strict=True))
        )

    def number(self, text: str) -> str:
        """A decimal that is already written, for an equation."""
        return text

    def page(self, sections: Sequence[Sequence[str]]) -> str:
        return "\n\n".join("\n".join(filter(None, parts)) for parts in sections) + "\n"


class Markdown(Text):
    """Equations are code blocks, which every renderer shows as they are."""

    escape = staticmethod(markdown)
    headings = "# %s", "## %s"
    legend_titles = "symbol", "meaning"

    def sentences(self, lines: Sequence[str]) -> str:
        return "\n\n".join(map(self.escape, lines))

    def listing(self, lines: Sequence[str]) -> str:
        text = "\n".join(map(inert, lines))
        fence = max(["``", *re.findall("`+", text)], key=len) + "`"
        return text and f"{fence}text\n{text}\n{fence}"

    def table(self, table: Table) -> str:
        return write_table(table, "markdown").rstrip()

    def page(self, sections: Sequence[Sequence[str]]) -> str:
        return "\n\n".join(part for parts in sections for part in parts if part) + "\n"


class Latex(Markdown):
    """A whole document. Its body needs only amsmath."""

    notation = LATEX
    escape = staticmethod(latex)
    headings = r"\section*{%s}", r"\subsection*{%s}"

    def listing(self, lines: Sequence[str]) -> str:
        body = "\\\\\n".join(map(latex, lines))
        return f"\\begin{{quote}}\n{body}\n\\end{{quote}}"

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
        rows = "".join(f"${LATEX.typed(str(n))}$ & {latex(n.symbol.meaning)} \\\\\n" for n in names)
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


STYLES = {"text": Text(), "markdown": Markdown(), "latex": Latex()}
