"""Every method in the catalogue or beside it, by name. Menus, help and tests follow it."""

import importlib
import pkgutil
from functools import cache

import smoothlab.methods.catalogue
from smoothlab.errors import one_of
from smoothlab.methods.method import Method

DEFAULT_METHOD = "modified-kneser-ney"

OWN_RANK = 1000  # Of a method from the user's own file.
# Simplest first, each with the rank at which it begins.
_FAMILIES = {
    "Count and add": 0,
    "Use shorter histories": 40,
    "Good-Turing family": 80,
    "Kneser-Ney family": 110,
    "Beyond n-grams": 130,
    "Your own": OWN_RANK,
}


@cache
def all_methods() -> dict[str, type[Method]]:
    found = {
        value
        for folder in (smoothlab.methods.catalogue, smoothlab.methods)
        for module in pkgutil.iter_modules(folder.__path__, f"{folder.__name__}.")
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, type) and issubclass(value, Method) and hasattr(value, "rank")
    }
    return {method.name: method for method in sorted(found, key=lambda m: (m.rank, m.name))}


def method_named(name: str) -> type[Method]:
    return all_methods()[one_of("method", name, all_methods())]


def family_of(method: type[Method]) -> str:
    return [family for family, first in _FAMILIES.items() if first <= max(0, method.rank)][-1]
