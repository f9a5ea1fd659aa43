"""All that imports Numba, which happens only when a kernel's machine code is not on disk.

`_nrt` and the parts of a compile's result are private, so pyproject.toml bounds Numba's version.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, overload, register_jitable, type_callable
from numba.np.arrayobj import populate_array

from smoothlab.support.machine_code import Code

# Kernels allocate nothing, so they do without Numba's runtime, which `machine_code` doesn't load.
_OPTIONS = {"_nrt": False}
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1
_LINE_BYTES = 64


def compiled(function: Callable[..., Any], examples: tuple[Any, ...], in_parallel: bool) -> Code:
    """For arguments of the same types as these."""
    signature = tuple(map(numba.typeof, examples))
    # Some kernels can't be interpreted, whatever the user's setting.
    setting, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        result = numba.njit(signature, nogil=in_parallel, **_OPTIONS)(function).overloads[signature]
    finally:
        numba.config.DISABLE_JIT = setting
    _, _, (object_file, _) = result.library.serialize_using_object_code()
    names = result.fndesc.llvm_cpython_wrapper_name, result.fndesc.env_name
    return Code(names[0].encode(), names[1].encode(), object_file)


def allow_calls_to(function: Callable[..., Any]) -> None:
    """It is inlined, since a call passes each array as seven or more words."""
    register_jitable(forceinline=True, **_OPTIONS)(function)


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


def compile_as_place_among(function: Callable[..., Any]) -> None:
    def typed(keys: Any, low: Any, size: Any, wanted: Any) -> Any:
        return types.int64 if keys.dtype == types.int32 and keys.is_contig else None

    type_callable(function)(lambda _: typed)
    lower_builtin(function, types.Array, *[types.Integer] * 3)(_place_among)


def _place_among(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """It compares the whole cache lines of the first and last key, which can't cross a page."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    low, size, wanted = (
        context.cast(builder, value, kind, types.int64)
        for value, kind in zip(arguments[1:], signature.args[1:], strict=True)
    )
    number, line = low.type, ir.VectorType(ir.IntType(32), _LINE_BYTES // 4)
    one = builder.insert_element(line(None), builder.trunc(wanted, line.element), number(0))
    repeated, is_empty = (
        builder.shuffle_vector(one, one, line(None)),
        cgutils.is_null(builder, size),
    )

    def address(place: Any) -> Any:
        key = builder.gep(data, [builder.select(is_empty, number(0), place)])
        return builder.ptrtoint(key, number)

    def matches(at: Any) -> Any:
        start = builder.inttoptr(builder.and_(at, number(-_LINE_BYTES)), line.as_pointer())
        equal = builder.icmp_signed("==", builder.load(start, align=_LINE_BYTES), repeated)
        return builder.zext(builder.bitcast(equal, ir.IntType(line.count)), number)

    first, last = address(low), address(builder.sub(builder.add(low, size), number(1)))
    bits = builder.or_(matches(first), builder.shl(matches(last), number(line.count)))
    skipped = builder.lshr(builder.and_(first, number(_LINE_BYTES - 1)), number(2))
    place = builder.cttz(builder.lshr(bits, skipped), cgutils.false_bit)
    return builder.select(builder.icmp_signed("<", place, size), builder.add(low, place), number(0))


def compile_as_lowest_bit(function: Callable[..., Any]) -> None:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    type_callable(function)(lambda _: lambda bits: bits)
    lower_builtin(function, types.Integer)(generate)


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
