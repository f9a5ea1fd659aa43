"""Compiled kernels, kept on disk and linked into the process without importing Numba.

That import would take most of a middling job's time. The code needs only two of Numba's small
extension modules, which are private, so pyproject.toml bounds its version.
"""

import builtins
import ctypes
import os
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

Function = Callable[..., Any]


class Code(NamedTuple):
    entry: bytes  # The name of the function that Python calls,
    environment: bytes  # and of a variable that must be set first.
    object_file: bytes


def loaded(function: Function, variant: Hashable, compile_it: Callable[[], Code]) -> Function:
    """`variant` tells apart the ways in which one function is compiled."""
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    place = function.__code__.co_filename, variant, settings, processor, sys.version, sys.prefix
    path = _cache_folder() / f"{function.__name__}-{xxh3_64_hexdigest(repr(place).encode())}.kernel"
    compilers = Path(__file__).with_name("compiling.py"), _numba_folder() / "_version.py"
    sources = map(_contents, [*sorted(_source_files(function)), *compilers])
    origin = b"".join([llvmlite.__version__.encode(), *sources])
    checksum, _, kept = _contents(path).partition(b"\n")
    if checksum == _checksum(origin, kept):
        return _linked(function, Code(*kept.split(b"\n", 2)))
    kept = b"\n".join(code := compile_it())
    with suppress(OSError):  # What is written in part, or by two at once, fails its checksum.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_checksum(origin, kept) + b"\n" + kept)
    return _linked(function, code)


def _cache_folder() -> Path:
    try:
        return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("smoothlab", False))
    except RuntimeError:  # The user has no home folder.
        return Path(__file__).with_name("__pycache__")


def _source_files(function: Function) -> set[Path]:
    named = map(function.__globals__.get, function.__code__.co_names)
    called = (each for each in named if isinstance(each, FunctionType) and each is not function)
    return {Path(function.__code__.co_filename)}.union(*map(_source_files, called))


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _checksum(origin: bytes, kept: bytes) -> bytes:
    return xxh3_64_hexdigest(origin + kept).encode()


def _linked(function: Function, code: Code) -> Function:
    """Each has an engine of its own, since two compiles may have chosen the same names."""
    maker = _runtime()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    module = sys.modules[__name__]
    environment = maker.Environment(vars(module))
    variable = engine.get_global_value_address(code.environment.decode())
    ctypes.c_void_p.from_address(variable).value = id(environment)
    address = engine.get_function_address(code.entry.decode())
    linked: Function = maker.make_function(
        module, function.__name__, "", address, environment, (engine,)
    )
    return linked


@cache
def _runtime() -> Any:
    """Tell the linker what Numba would. Returns the module that makes an address callable."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    helpers, maker = _extension("numba._helperlib"), _extension("numba._dynfunc")
    symbols = {f"numba_{name}": at for name, at in (helpers.c_helpers | maker.c_helpers).items()}
    classes = (each for each in vars(builtins).values() if isinstance(each, type))
    errors = {f"PyExc_{each.__name__}": id(each) for each in classes if issubclass(each, Exception)}
    for name, address in (symbols | errors | {"_Py_NoneStruct": id(None)}).items():
        llvm.add_symbol(name, address)
    return maker


def _extension(name: str) -> Any:
    if name in sys.modules:
        return sys.modules[name]
    spec = PathFinder.find_spec(name, [str(_numba_folder())])
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    sys.modules.pop(name, None)  # Or a later import of Numba would leave it out of the package.
    return module


@cache
def _numba_folder() -> Path:
    spec = find_spec("numba")
    assert spec and spec.origin
    return Path(spec.origin).parent
