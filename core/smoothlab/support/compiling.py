"""All that touches Numba. It is imported only when a kernel is worth compiling."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching, cgutils, types
from numba.extending import intrinsic, overload, register_jitable

# Kernels allocate nothing, and without reference counting their calls to subroutines are free.
_OPTIONS = {"_nrt": False}
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1


def compiled(function: Callable[..., Any]) -> Any:
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written to: compile on every run.
        dispatcher.enable_caching()
        dispatcher._cache = _QuickCache(function)
    return dispatcher


def allow_calls_to(function: Callable[..., Any]) -> None:
    register_jitable(**_OPTIONS)(function)


def compile_as_prefetch(function: Callable[..., Any]) -> None:
    instruction = intrinsic(_prefetch)

    def call(array: Any, index: Any) -> None:
        instruction(array, index)

    def choose(array: Any, index: Any) -> Any:
        return call

    overload(function, _OPTIONS)(choose)


def _prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, flag(_READ), flag(_KEEP_CLOSE), flag(_DATA)])

    return types.void(array, types.intp), generate


class _QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """Loads a kernel without first importing every operation that Numba could compile.

    That is two thirds of the time that Numba takes to load, and only compiling needs it.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        return super().load_overload(signature, _Unrefreshed(context))


class _Unrefreshed:
    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def refresh(self) -> None:
        pass
