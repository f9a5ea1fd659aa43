"""Loops that NumPy can't express: compiled by Numba, but only once that pays.

Loading Numba takes a fifth of a second, and a first compile seconds, so a small job runs the
same function in the interpreter. Such a kernel only indexes its arrays, and keeps integers within
63 bits. One that works on bytes is too slow for that, and is called only on large inputs.
"""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from smoothlab.support.arrays import Array
from smoothlab.support.memory import require_addresses

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

WORTH_COMPILING = 2_000_000  # Interpreted loop steps that take as long as loading Numba.
SECONDS_WORTH_COMPILING = 0.2  # The same, for many short calls.
POSITIVE = 2**62 - 1  # `index & POSITIVE` spares compiled code its check for a negative index.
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


def scratch(shape: int | tuple[int, int], kind: type) -> Array:
    """A kernel's own array, which lasts until it returns. It is on the stack, so keep it small."""
    return cast(Array, np.empty(shape, kind).data)


def numba_is_loaded() -> bool:
    return "smoothlab.support.compiling" in sys.modules


@cache
def _load_compiler() -> None:
    require_addresses(_NUMBA_ADDRESSES, "Loading the compiler for a text of this size")
    from smoothlab.support import compiling

    compiling.compile_as_prefetch(prefetch)
    compiling.compile_as_scratch(scratch)


def _compile(function: Function, in_parallel: bool = True) -> Function:
    _load_compiler()
    from smoothlab.support import compiling

    while _unregistered:
        compiling.allow_calls_to(_unregistered.pop())
    kernel: Function = compiling.compiled(function, in_parallel)
    return kernel


def _for_interpreter(arguments: Iterable[Any]) -> list[Any]:
    return [a._make(map(_viewed, a)) if hasattr(a, "_make") else _viewed(a) for a in arguments]


def _viewed(value: Any) -> Any:
    # A memoryview yields Python numbers, several times faster than NumPy's scalars.
    # It can't index an unaligned array.
    return value.data if isinstance(value, np.ndarray) and value.flags.aligned else value


class Kernel(Generic[Arguments, Result]):
    """A decorator. Call as `kernel.sized(steps)(...)`, with a rough count of loop steps."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function
        self._compiled: Callable[Arguments, Result] | None = None
        self._ready: set[Hashable] = set()
        self._spent = 0.0

    def sized(self, steps: float, kind: Hashable = None) -> Callable[Arguments, Result]:
        """`kind` is any type of array that varies between calls, since each is compiled apart."""
        if kind in self._ready and self._compiled:
            return self._compiled
        if steps > _KEYSTROKE:  # Middling jobs add up; keystrokes never do.
            steps = self._spent = self._spent + steps
        return partial(self._compile_and_run, kind) if steps >= WORTH_COMPILING else self._interpret

    def _interpret(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        function: Callable[..., Result] = self._function
        return function(*_for_interpreter(arguments))

    def _compile_and_run(
        self, kind: Hashable, /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        with _lock:
            if self._compiled is None:
                self._compiled = _compile(self._function)
        result = self._compiled(*arguments, **named)
        # Only now, so that a keystroke never waits for another thread's compile.
        self._ready.add(kind)
        return result


class BoundKernel(Generic[Result]):
    """A kernel for calls of under a microsecond, with its first arguments fixed.

    `call` takes the rest. It is interpreted until that has cost as much as loading Numba, and then
    enters the compiled code directly, with no look at types: they must be those of `examples`.
    """

    def __init__(
        self, function: Callable[..., Result], fixed: tuple[Any, ...], examples: tuple[Any, ...]
    ) -> None:
        self._function, self._fixed, self._examples = function, fixed, examples
        self._viewed = _for_interpreter(fixed)
        self._spent, self.is_compiled = 0.0, False
        self.call: Callable[..., Result] = self._interpret

    def _interpret(self, *arguments: Any) -> Result:
        if self._spent >= SECONDS_WORTH_COMPILING:
            self.call, self.is_compiled = entry(self._function, self._fixed, self._examples), True
            return self.call(*arguments)
        started = time.perf_counter()
        result = self._function(*self._viewed, *_for_interpreter(arguments))
        self._spent += time.perf_counter() - started
        return result


def entry(
    function: Callable[..., Result], fixed: tuple[Any, ...], examples: tuple[Any, ...]
) -> Callable[..., Result]:
    """What a `BoundKernel` comes to, at once."""
    with _lock:
        dispatcher = _compile_briefly(function)
        from smoothlab.support import compiling

        return partial(compiling.entry(dispatcher, (*fixed, *examples)), *fixed)


@cache
def _compile_briefly(function: Callable[..., Any]) -> Any:
    """To let go of the interpreter's lock would take longer than the work."""
    return _compile(function, in_parallel=False)
