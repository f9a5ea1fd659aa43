"""Loops that NumPy can't express: compiled by Numba, but only once that pays.

Loading Numba takes a fifth of a second, and a first compile seconds, so a small job runs the
same function in the interpreter. Such a kernel only indexes its arrays, and keeps integers within
63 bits. One that works on bytes is too slow for that, and is called only on large inputs.
"""

import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from smoothlab.support.arrays import Array
from smoothlab.support.memory import require_addresses

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

WORTH_COMPILING = 2_000_000  # Interpreted loop steps that take as long as loading Numba.
_KEYSTROKE = 500_000  # More than the longest text that can be typed needs.
_NUMBA_ADDRESSES = 350_000_000  # With the part of SciPy that it imports.

_lock = threading.Lock()
_unregistered: list[Callable[..., Any]] = []


def subroutine(function: Function) -> Function:
    """Mark a function that kernels call."""
    _unregistered.append(function)
    return function


def prefetch(array: Array, index: int) -> None:
    """In a compiled kernel, start to fetch an element of a flat array. Any index is harmless."""


def numba_is_loaded() -> bool:
    return "smoothlab.support.compiling" in sys.modules


@cache
def _load_compiler() -> None:
    require_addresses(_NUMBA_ADDRESSES, "Loading the compiler for a text of this size")
    from smoothlab.support import compiling

    compiling.compile_as_prefetch(prefetch)


def _compile(function: Function) -> Function:
    _load_compiler()
    from smoothlab.support import compiling

    while _unregistered:
        compiling.allow_calls_to(_unregistered.pop())
    kernel: Function = compiling.compiled(function)
    return kernel


class Kernel(Generic[Arguments, Result]):
    """A decorator. Call as `kernel.sized(steps)(...)`, with a rough count of loop steps."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function
        self._compiled: Callable[Arguments, Result] | None = None
        self._ready = False
        self._spent = 0.0

    def sized(self, steps: float) -> Callable[Arguments, Result]:
        if self._ready and self._compiled:
            return self._compiled
        if steps > _KEYSTROKE:  # Middling jobs add up; keystrokes never do.
            steps = self._spent = self._spent + steps
        return self._compile_and_run if steps >= WORTH_COMPILING else self._interpret

    def _interpret(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        # A memoryview yields Python numbers, several times faster than NumPy's scalars.
        # It can't index an unaligned array.
        function: Callable[..., Result] = self._function
        return function(
            *(a.data if isinstance(a, np.ndarray) and a.flags.aligned else a for a in arguments)
        )

    def _compile_and_run(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with _lock:
            if self._compiled is None:
                self._compiled = _compile(self._function)
        result = self._compiled(*arguments, **named)
        # Only now, so that a keystroke never waits for another thread's compile.
        self._ready = True
        return result
