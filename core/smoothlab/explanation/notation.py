"""Numbers and equations, as plain text and in LaTeX's math mode."""

import math
import re
from fractions import Fraction
from string import Formatter

from smoothlab.explanation.records import OPERATIONS, Equation, Expression, Name, Number
from smoothlab.output.escaping import MATH_SIGNS, latex

DIGITS = 4
FRACTION = "fraction"

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, FRACTION: 3, "": 3}
_READABLE_DIGITS = 8  # Of a fraction, above and below the line together.
_MOST_DIGITS = 15
_SIGNS = MATH_SIGNS | {"|": r"\mid", "*": "^{*}", " ": r"\,", " | ": r"\mid"}
# In a symbol: a subscript (N1+, N[r+1]), a word or phrase, a letter, or a sign.
_PIECE = re.compile(
    r"(?<=[A-Za-z])(?:(?P<digits>\d+\+?)|\[(?P<index>[\w+]+)\])"
    r"|(?P<words>[a-z]{2,}(?:[ _][a-z]{2,})*)| \| |."
)


def decimal(number: Number, digits: int = DIGITS) -> str:
    value = float(number)
    whole = (value.is_integer() or abs(value) >= 10 ** (digits - 1)) and abs(value) < 1e15
    return f"{value:.0f}" if whole else f"{value:.{digits}g}"


def from_log10(log10: float, digits: int = 3) -> str:
    """A probability, however small."""
    if log10 > -300 or log10 == -math.inf:
        return decimal(10**log10, digits)
    mantissa, carry = f"{10 ** (log10 % 1):.{digits - 1}e}".split("e")
    return f"{mantissa}e{math.floor(log10) + int(carry)}"


def counted(count: int, noun: str) -> str:
    """As in `1 sentence` and `1,200 sentences`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def short_fraction(number: Number) -> Fraction | None:
    """The number, if it is exact, not whole, and short enough to take in."""
    if not (isinstance(number, Fraction) and number.denominator > 1):
        return None
    return number if _is_readable(number.numerator, number.denominator) else None


def _is_readable(above: int, below: int) -> bool:
    return (
        max(abs(above), below) < 10**_READABLE_DIGITS and len(f"{above}{below}") <= _READABLE_DIGITS
    )


def as_counted(equation: Equation) -> tuple[int, int] | None:
    """2/12 rather than 1/6, where the formula is one whole number over another."""
    if equation.expression.operator != "/":
        return None
    above, below = (operand.value for operand in equation.expression.operands)
    return None if above % 1 or below % 1 or not 1 < below < 10**9 else (int(above), int(below))


class Notation:
    """Plain text. The words in it are the user's, unescaped."""

    def name(self, name: Name) -> str:
        return str(name)

    def typed(self, formula: str) -> str:
        """Symbols and operators that were written out as plain text."""
        return formula

    def decimal(self, number: Number, digits: int = DIGITS) -> str:
        return decimal(number, digits)

    def fraction(self, fraction: Fraction) -> str:
        whole = fraction.denominator == 1
        return str(fraction) if whole else self.ratio(fraction.numerator, fraction.denominator)

    def ratio(self, above: int, below: int) -> str:
        return f"{above}/{below}"

    def operation(self, operator: str, left: str, right: str) -> str:
        return f"{left} {'×' if operator == '*' else operator} {right}"

    def needs_brackets(self, outer: str, inner: str, on_the_right: bool) -> bool:
        """`inner` is an operator, FRACTION, or empty for any other number or name."""
        if outer == "/" and inner in ("/", FRACTION):
            return True
        if _PRECEDENCE[inner] == _PRECEDENCE[outer]:
            return on_the_right and (outer in "-/" or inner == "/")
        return _PRECEDENCE[inner] < _PRECEDENCE[outer]

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def formula(self, equation: Equation) -> str:
        """In symbols: `(c(like mathematics) + 1) / (c(like) + V)`."""
        return self._write(equation.expression, symbols=True)

    def filled(self, equation: Equation) -> str:
        """With this word's numbers put in: `(0 + 1) / (1 + 9)`."""
        return self._write(equation.expression, False, _digits_needed(equation.expression))

    def result(self, number: Number) -> str:
        """`1/10 = 0.1`, or the decimal alone."""
        fraction, text = short_fraction(number), self.decimal(number)
        return f"{self.fraction(fraction)} = {text}" if fraction else text

    def number(self, number: Number, digits: int = DIGITS) -> str:
        """A fraction, unless it is long or a short decimal is exact."""
        fraction = _needed_fraction(number)
        return self.fraction(fraction) if fraction else self.decimal(number, digits)

    def steps(self, equation: Equation) -> list[str]:
        """The name, the formula, the numbers and the result, each equal to the last; no repeats."""
        fraction = short_fraction(equation.value)
        restated = TEXT.formula(equation).replace(" ", "") == str(equation.name).replace(" ", "")
        steps = [self.filled(equation)]
        steps[:0] = [] if restated else [self.formula(equation)]
        steps += [self.ratio(*counts)] if (counts := as_counted(equation)) else []
        steps += [self.fraction(fraction)] if fraction else []
        distinct = {step.replace(" ", ""): step for step in [*steps, self.decimal(equation.value)]}
        return [self.name(equation.name), *distinct.values()]

    def _write(self, expression: Expression, symbols: bool, digits: int = DIGITS) -> str:
        if not expression.operator:
            named = expression.name if symbols else None
            return self.name(named) if named else self.number(expression.value, digits)
        parts = []
        for side, operand in enumerate(expression.operands):
            text = self._write(operand, symbols, digits)
            is_fraction = not (symbols and operand.name) and _needed_fraction(operand.value)
            inner = operand.operator or (FRACTION if is_fraction else "")
            needed = self.needs_brackets(expression.operator, inner, side == 1)
            parts.append(self.bracketed(text) if needed else text)
        return self.operation(expression.operator, *parts)


def _needed_fraction(number: Number) -> Fraction | None:
    fraction = short_fraction(number)
    return fraction if fraction and float(decimal(fraction)) != float(fraction) else None


def _digits_needed(expression: Expression) -> int:
    """Enough for a calculator to get the result back, even from `1 - 0.99996`."""
    for digits in range(DIGITS, _MOST_DIGITS):
        if math.isclose(_worked(expression, digits), expression.value, rel_tol=1e-3):
            return digits
    return _MOST_DIGITS


def _worked(part: Expression, digits: int) -> float:
    if not part.operator:
        return float(_needed_fraction(part.value) or decimal(part.value, digits))
    left, right = (_worked(operand, digits) for operand in part.operands)
    return OPERATIONS[part.operator](left, right)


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


class LatexNotation(Notation):
    def name(self, name: Name) -> str:
        return "".join(
            _PIECE.sub(_piece, literal) + (rf"\text{{{latex(name.words[field])}}}" if field else "")
            for literal, field, _, _ in Formatter().parse(name.template)
        )

    def typed(self, formula: str) -> str:
        return _PIECE.sub(_piece, formula).replace(r"\text{hw}", "hw")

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


TEXT, LATEX = Notation(), LatexNotation()
