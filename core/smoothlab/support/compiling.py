"""All that touches Numba. It is imported only when a kernel is worth compiling.

`_nrt` and the cache's classes are private to Numba, so pyproject.toml bounds its version.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching, cgutils, serialize, types
from numba.extending import intrinsic, lower_builtin, overload, register_jitable, type_callable
from numba.np.arrayobj import populate_array
from xxhash import xxh3_64_digest

# Kernels allocate nothing, so they do without Numba's runtime, which `_KernelCache` doesn't load.
_OPTIONS = {"_nrt": False}
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1


def compiled(function: Callable[..., Any], in_parallel: bool = True) -> Any:
    dispatcher = numba.njit(nogil=in_parallel, **_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written to: compile on every run.
        dispatcher._cache = _KernelCache(function)
    return dispatcher


def entry(dispatcher: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """The code for arguments like these. Most of a short call would go in choosing it."""
    function: Callable[..., Any] = dispatcher.compile(tuple(map(numba.typeof, arguments)))
    return function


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


def compile_as_scratch(function: Callable[..., Any]) -> None:
    """Not an overload, whose stack would be gone when it returned."""

    def typed(shape: Any, kind: Any) -> Any:
        return types.Array(kind.instance_type, getattr(shape, "count", 1), "C")

    type_callable(function)(lambda _: typed)
    lower_builtin(function, types.Any, types.NumberClass)(_scratch)


def _scratch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.return_type
    shape = cgutils.unpack_tuple(builder, arguments[0]) if kind.ndim > 1 else [arguments[0]]
    element = context.get_data_type(kind.dtype)
    strides = [context.get_constant(types.intp, context.get_abi_sizeof(element))]
    strides[:0] = [builder.mul(strides[0], columns) for columns in shape[1:]]
    data = builder.alloca(element, reduce(builder.mul, shape))
    array = context.make_array(kind)(context, builder)
    return populate_array(array, data, shape, strides, strides[-1], None)._getvalue()


def _source_files(function: Callable[..., Any]) -> set[str]:
    named = map(function.__globals__.get, function.__code__.co_names)
    called = (each for each in named if isinstance(each, FunctionType) and each is not function)
    return {function.__code__.co_filename}.union(*map(_source_files, called))


def _stamp(file: str) -> bytes:
    try:
        return xxh3_64_digest(Path(file).read_bytes())
    except OSError:  # In an archive, which changes as a whole.
        return b""


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's own cache fails the job if it can't be written, and runs code that is damaged."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba looks only at the kernel's own file, and not at those of its subroutines.
        self._sources = [_stamp(file) for file in sorted(_source_files(function))]

    def load_overload(self, signature: Any, context: Any) -> Any:
        key = self._index_key(signature, context.codegen())
        try:
            checksum, code = self._cache_file.load(key) or (None, b"")
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None
        if checksum != self._checksum(key, code):
            return None
        # Numba would first import every operation that it can compile, which loading doesn't need.
        return self._impl.rebuild(context, pickle.loads(code))

    def save_overload(self, signature: Any, kernel: Any) -> None:
        if self._impl.check_cachable(kernel):
            key = self._index_key(signature, kernel.codegen)
            code = serialize.dumps(self._impl.reduce(kernel))
            with suppress(Exception):  # It reads the index too, which may still be damaged.
                self._cache_file.save(key, (self._checksum(key, code), code))

    def _checksum(self, key: Any, code: bytes) -> bytes:
        """After a failed write, the index may name a sound file that holds an older kernel."""
        origin = key, self._sources, numba.__version__
        return xxh3_64_digest(repr(origin).encode() + code)
