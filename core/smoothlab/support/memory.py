"""The check that work will fit in memory."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
lazy import psutil

from smoothlab.errors import InputError
from smoothlab.support.limits import MAX_TOKENS

_SWITCH = "SMOOTHLAB_MEMORY_CHECK"
_ALWAYS_FITS = 100_000_000
# Numba and the threads reserve this much address space, though they use little of it.
_COMPILER_ADDRESSES = 500_000_000
# By a cgroup's controller, which version 2 leaves empty: the files of limit and use, and the
# prefix of the statistics that count the groups inside it.
_CGROUPS = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def require_memory(needed: int, purpose: str, remedy: str, compiling: bool = False) -> None:
    """Refuse work that needs `needed` more bytes than this process can have."""
    if os.environ.get(_SWITCH) == "off":
        return
    reserved = _COMPILER_ADDRESSES if compiling and "llvmlite" not in sys.modules else 0
    if needed + reserved > _ALWAYS_FITS and needed > (available := available_memory(reserved)):
        if available < (unreserved := available_memory()) - _ALWAYS_FITS:
            needed, available = needed + reserved, unreserved
        raise InputError(
            f"{purpose} needs about {_amount(needed)} of memory, "
            f"and {_amount(available)} is available. {remedy} "
            f"To try anyway, set the environment variable {_SWITCH} to off."
        )


@contextmanager
def within_memory(purpose: str, remedy: str) -> Iterator[None]:
    """For work whose estimate may prove too low."""
    try:
        yield
    except MemoryError:
        raise InputError(f"{purpose} needs more memory than is available. {remedy}") from None


def require_addresses(size: int, purpose: str) -> None:
    """Before loading a compiled library, which under `ulimit -v` would crash or wait for ever."""
    with within_memory(purpose, "Raise the limit on memory, or try a part of the text."):
        np.empty(size, np.uint8)  # Never touched, so it takes only addresses.


def release_freed_memory() -> None:
    """Between stages of work. glibc would keep what lies in the gaps of its heap."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _amount(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e10 else f"{size / 1e6:,.0f} MB"


def require_room_for_text(name: str, tokens: int, order: int) -> None:
    """Refuse, before it is read, a text of about this many tokens that couldn't be counted."""
    if tokens > 1.5 * MAX_TOKENS:  # Nearer the limit, only reading it will tell.
        raise InputError(
            f"{name} has about {tokens / 1e6:,.0f} million tokens, and the limit is "
            f"{MAX_TOKENS:,}. Use a part of it."
        )
    lower_order = "a lower --order, " if order > 1 else ""
    require_memory(
        tokens * (16 + 12 * min(order - 1, 4)),
        f"Counting {name} (about {tokens / 1e6:,.0f} million tokens) to order {order}",
        f"Try {lower_order}a part of the text, or a larger machine.",
        compiling=tokens > 1_500_000,
    )


def available_memory(reserved_addresses: int = 0) -> int:
    """The least that the machine, the process's own limits and its containers leave."""
    machine, used = psutil.virtual_memory(), psutil.Process().memory_info()
    room = [machine.available]
    if sys.platform == "darwin":  # It makes room by compressing other programs' active pages.
        room[0] += max(0, machine.active - used.rss)
    if sys.platform == "linux":
        import resource

        taken = {resource.RLIMIT_AS: used.vms + reserved_addresses, resource.RLIMIT_DATA: used.data}
        for kind in taken:
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                room.append(limit - taken[kind])
        with suppress(OSError):
            room += cgroup_room(Path("/proc/self/cgroup").read_text(), Path("/sys/fs/cgroup"))
    return max(0, min(room))


def cgroup_room(membership: str, root: Path) -> Iterator[int]:
    """What is left under the limit of each control group that holds this process."""
    for line in membership.splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers not in _CGROUPS:
            continue
        limit, usage, prefix = _CGROUPS[controllers]
        inner, cache = Path(group.lstrip("/")), (f"{prefix}active_file", f"{prefix}inactive_file")
        for folder in (root / controllers / each for each in (inner, *inner.parents)):
            with suppress(OSError, ValueError):  # A group may be out of sight, or say "max".
                room = int((folder / limit).read_text()) - int((folder / usage).read_text())
                statistics = map(str.split, (folder / "memory.stat").read_text().splitlines())
                yield room + sum(int(size) for name, size in statistics if name in cache)
