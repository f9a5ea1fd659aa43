from fractions import Fraction

import numpy as np
import pytest

from smoothlab.methods.terms import NOTHING, Symbol, choose, gradients, quantity

X, Y = Symbol("x"), Symbol("y")


def test_a_numpy_integer_becomes_a_fraction_that_cannot_overflow():
    number = quantity(X, np.int64(3_000_000_007), exact=True)
    assert (number * number * number).value == Fraction(3_000_000_007**3)


def test_only_a_simple_fraction_is_taken_for_exact():
    third, root = quantity(X, np.array([1 / 3, 2**0.5]), exact=True).value
    assert third == Fraction(1, 3)
    assert isinstance(root, float)


def test_nothing_leaves_no_trace():
    x = quantity(X, 2, exact=False)
    assert x + x * NOTHING / x is x


def test_gradients_are_those_of_calculus():
    x, y = quantity(X, np.array([2.0, 2.0]), False), quantity(Y, np.array([5.0, 5.0]), False)
    result = choose(np.array([True, False]), (x * x - y) / (x + y), 3 - y)
    slopes = {t.symbol: slope for t, slope in gradients(result, np.ones(2), lambda t: t.symbol)}
    assert slopes[X] == pytest.approx([(4 * 7 + 1) / 49, 0])
    assert slopes[Y] == pytest.approx([(-7 + 1) / 49, -1])
