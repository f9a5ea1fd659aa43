"""Numbers and equations as plain text. Other notations subclass it."""

import math
from fractions import Fraction

from smoothlab.explanation.records import Equation, Expression, Name, Number

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "": 3}
_SHORT_DENOMINATOR = 10**7


def decimal(number: Number, digits: int = 4) -> str:
    value = float(number)
    return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.{digits}g}"


def from_log10(log10: float, digits: int = 3) -> str:
    """A probability, however small."""
    if log10 > -300 or log10 == -math.inf:
        return decimal(10**log10, digits)
    mantissa, carry = f"{10 ** (log10 % 1):.{digits - 1}e}".split("e")
    return f"{mantissa}e{math.floor(log10) + int(carry)}"


def short_fraction(number: Number) -> Fraction | None:
    """The number, if it is exact, not whole, and short enough to take in."""
    if isinstance(number, Fraction) and 1 < number.denominator < _SHORT_DENOMINATOR:
        return number
    return None


class Notation:
    """Plain text. The words in it are the user's, unescaped."""

    def name(self, name: Name) -> str:
        return str(name)

    def decimal(self, number: Number) -> str:
        return decimal(number)

    def fraction(self, fraction: Fraction) -> str:
        return str(fraction)

    def operation(self, operator: str, left: str, right: str) -> str:
        return f"{left} {'×' if operator == '*' else operator} {right}"

    def needs_brackets(self, outer: str, inner: str, on_the_right: bool) -> bool:
        equal = _PRECEDENCE[inner] == _PRECEDENCE[outer]
        return _PRECEDENCE[inner] < _PRECEDENCE[outer] or (equal and on_the_right and outer in "-/")

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def formula(self, equation: Equation) -> str:
        """In symbols: `(c(like mathematics) + 1) / (c(like) + V)`."""
        return self._write(equation.expression, symbols=True)

    def filled(self, equation: Equation) -> str:
        """With this word's numbers put in: `(0 + 1) / (1 + 9)`."""
        return self._write(equation.expression, symbols=False)

    def result(self, number: Number) -> str:
        """`1/10 = 0.1`, or the decimal alone."""
        fraction = short_fraction(number)
        return (
            f"{self.fraction(fraction)} = {self.decimal(number)}"
            if fraction
            else self.decimal(number)
        )

    def steps(self, equation: Equation) -> list[str]:
        """The name, the formula, the numbers and the result, each equal to the last; no repeats."""
        fraction = short_fraction(equation.value)
        steps = [self.name(equation.name), self.formula(equation), self.filled(equation)]
        steps += [self.fraction(fraction)] if fraction else []
        distinct = {step.replace(" ", ""): step for step in [*steps, self.decimal(equation.value)]}
        return list(distinct.values())

    def _write(self, expression: Expression, symbols: bool) -> str:
        if not expression.operator:
            if symbols and expression.name:
                return self.name(expression.name)
            fraction = self._as_fraction(expression, symbols)
            return self.fraction(fraction) if fraction else self.decimal(expression.value)
        parts = []
        for side, operand in enumerate(expression.operands):
            text = self._write(operand, symbols)
            inner = operand.operator or ("/" if self._as_fraction(operand, symbols) else "")
            needed = self.needs_brackets(expression.operator, inner, side == 1)
            parts.append(self.bracketed(text) if needed else text)
        return self.operation(expression.operator, *parts)

    def _as_fraction(self, leaf: Expression, symbols: bool) -> Fraction | None:
        """A number is put in as a fraction unless a short decimal is exact."""
        fraction = None if symbols and leaf.name else short_fraction(leaf.value)
        return fraction if fraction and Fraction(decimal(fraction)) != fraction else None


TEXT = Notation()
