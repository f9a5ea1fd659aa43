"""Loops that NumPy can't express: compiled by Numba, but only once that pays.

Loading the first takes a twentieth of a second, and compiling one seconds, so a small job runs the
same function in the interpreter. Such a kernel only indexes its arrays, and keeps integers within
63 bits. One that works on bytes is too slow for that, and is called only on large inputs.
"""

import sys
import threading
import time
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from typing import Any, cast

import numpy as np

from smoothlab.support.arrays import Array
from smoothlab.support.memory import require_addresses
lazy from smoothlab.support import compiling
lazy from smoothlab.support.machine_code import loaded

WORTH_COMPILING = 2_000_000  # Interpreted loop steps. They take about a fifth of a second.
SECONDS_WORTH_COMPILING = 0.2  # The same, for many short calls.
POSITIVE = 2**62 - 1  # `index & POSITIVE` spares compiled code its check for a negative index.
AT_A_GLANCE = 16  # As many keys as a cache line holds.
_KEYSTROKE = 500_000  # More than the longest text that can be typed needs.
_LINKER_ADDRESSES = 200_000_000
_NUMBA_ADDRESSES = 200_000_000  # With the part of SciPy that it imports.
_LOADING = "Loading the compiler for a text of this size"

_lock = threading.Lock()
_unregistered: list[Callable[..., Any]] = []
_loaded: dict[tuple[Callable[..., Any], Hashable, bool], Callable[..., Any]] = {}


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that kernels call."""
    _unregistered.append(function)
    return function


def prefetch(array: Array, index: int) -> None:
    """In a compiled kernel, start to fetch an element of a flat array. Any index is harmless."""


def place_among(keys: Array, low: int, size: int, wanted: int) -> int:
    """Where a key is among up to AT_A_GLANCE rising ones, or 0. Compiled, it is one comparison."""
    at = bisect_left(keys, wanted, low, low + size)
    return at if at < low + size and keys[at] == wanted else 0


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set. Compiled, it is one instruction."""
    return (bits & -bits).bit_length() - 1


def scratch(shape: int | tuple[int, int], kind: type) -> Array:
    """A kernel's own array, which lasts until it returns. It is on the stack, so keep it small."""
    return cast(Array, np.empty(shape, kind).data)


def any_is_loaded() -> bool:
    """Whether another kernel would cost little to load."""
    return "smoothlab.support.machine_code" in sys.modules


def _types(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """All that machine code assumes of its arguments, and doesn't check."""
    return tuple(map(_type, arguments))


def _type(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.contiguous, flags.fnc, flags.writeable, flags.aligned
    return (type(value), _types(value)) if isinstance(value, tuple) else type(value)


def _load[Result](
    function: Callable[..., Result], examples: tuple[Any, ...], in_parallel: bool
) -> Callable[..., Result]:
    with _lock:
        if (key := (function, _types(examples), in_parallel)) not in _loaded:
            if not any_is_loaded():
                require_addresses(_LINKER_ADDRESSES, _LOADING)
            compile_it = partial(_compile, function, examples, in_parallel)
            _loaded[key] = loaded(function, key[1:], compile_it)
        return _loaded[key]


def _compile(function: Callable[..., Any], examples: tuple[Any, ...], in_parallel: bool) -> Any:
    compiling = _compiler()
    while _unregistered:
        compiling.allow_calls_to(_unregistered.pop())
    return compiling.compiled(function, examples, in_parallel)


@cache
def _compiler() -> Any:
    require_addresses(_NUMBA_ADDRESSES, _LOADING)
    compiling.compile_as_prefetch(prefetch)
    compiling.compile_as_place_among(place_among)
    compiling.compile_as_lowest_bit(lowest_bit)
    compiling.compile_as_scratch(scratch)
    return compiling


def _for_interpreter(arguments: Iterable[Any]) -> list[Any]:
    return [a._make(map(_viewed, a)) if hasattr(a, "_make") else _viewed(a) for a in arguments]


def _viewed(value: Any) -> Any:
    # A memoryview yields Python numbers, several times faster than NumPy's scalars.
    # It can't index an unaligned array.
    return value.data if isinstance(value, np.ndarray) and value.flags.aligned else value


class Kernel[**Arguments, Result]:
    """A decorator. Call as `kernel.sized(steps)(...)`, with a rough count of loop steps."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function
        self._spent = 0.0

    def sized(self, steps: float) -> Callable[Arguments, Result]:
        if steps > _KEYSTROKE:  # Middling jobs add up; keystrokes never do.
            steps = self._spent = self._spent + steps
        return cast(Callable[Arguments, Result], partial(self._run, steps >= WORTH_COMPILING))

    def _run(self, is_worth_compiling: bool, *arguments: Any) -> Result:
        function: Callable[..., Result] = self._function
        # Without the lock, so that a keystroke never waits for another thread's compile.
        if _loaded and (compiled := _loaded.get((function, _types(arguments), True))):
            return cast(Result, compiled(*arguments))
        if is_worth_compiling:
            return _load(function, arguments, in_parallel=True)(*arguments)
        return function(*_for_interpreter(arguments))


class BoundKernel[Result]:
    """A kernel for calls of under a microsecond, with its first arguments fixed.

    `call` takes the rest. It is interpreted until that has cost SECONDS_WORTH_COMPILING, and then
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


def entry[Result](
    function: Callable[..., Result], fixed: tuple[Any, ...], examples: tuple[Any, ...]
) -> Callable[..., Result]:
    """What a `BoundKernel` comes to, at once."""
    # To let go of the interpreter's lock would take longer than the work.
    return partial(_load(function, (*fixed, *examples), in_parallel=False), *fixed)
