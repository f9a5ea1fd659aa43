"""Numbers and equations in LaTeX's math mode."""

import re
from string import Formatter

from smoothlab.explanation.notation import DIGITS, Notation
from smoothlab.explanation.records import Name, Number
from smoothlab.output.escaping import MATH_SIGNS, latex

_SIGNS = MATH_SIGNS | {"|": r"\mid", "*": "^{*}", " ": r"\,", " | ": r"\mid"}
# In a symbol: a subscript (N1+, N[r+1]), a word or phrase, a letter, or a sign.
_PIECE = re.compile(
    r"(?<=[A-Za-z])(?:(?P<digits>\d+\+?)|\[(?P<index>[\w+]+)\])"
    r"|(?P<words>[a-z]{2,}(?:[ _][a-z]{2,})*)| \| |."
)


def scientific(number: str) -> str:
    """`6.7e-04` as a power of ten."""
    mantissa, _, exponent = number.partition("e")
    if exponent:
        return rf"{mantissa} \cdot 10^{{{int(exponent)}}}"
    return number.replace("inf", r"\infty")


def _piece(found: re.Match[str]) -> str:
    if subscript := found["digits"] or found["index"]:
        return f"_{{{subscript}}}"
    if found[0] in _SIGNS:
        return f"{_SIGNS[found[0]]} "
    plain = re.fullmatch(r"[A-Za-z0-9()/+,.-]", found[0])
    return found[0] if plain else rf"\text{{{latex(found[0])}}}"


class Latex(Notation):
    def name(self, name: Name) -> str:
        return "".join(
            _PIECE.sub(_piece, literal) + (rf"\text{{{latex(name.words[field])}}}" if field else "")
            for literal, field, _, _ in Formatter().parse(name.template)
        )

    def symbol(self, name: Name) -> str:
        """With letters in the place of words."""
        return _PIECE.sub(_piece, str(name)).replace(r"\text{hw}", "hw")

    def decimal(self, number: Number, digits: int = DIGITS) -> str:
        return scientific(super().decimal(number, digits))

    def ratio(self, above: int, below: int) -> str:
        return self.operation("/", str(above), str(below))

    def operation(self, operator: str, left: str, right: str) -> str:
        if operator == "/":
            return rf"\frac{{{left}}}{{{right}}}"
        return super().operation(operator, left, right).replace("×", r"\times")

    def needs_brackets(self, outer: str, inner: str, on_the_right: bool) -> bool:
        return "/" not in (outer, inner) and super().needs_brackets(outer, inner, on_the_right)

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"


LATEX = Latex()
