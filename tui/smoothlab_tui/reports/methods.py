"""The registry of methods."""

from collections.abc import Sequence
from typing import Any

from smoothlab import Method, all_methods, written
from smoothlab.output import Column, Table
from smoothlab_tui.reports.report import Report


def method_title(name: str) -> str:
    return all_methods()[name].title if name in all_methods() else "ARPA model"


def method_columns(names: Sequence[str]) -> tuple[Column, Column]:
    """Programs get the methods' names, and people their titles."""
    return Column("method", None, names), Column(None, "method", list(map(method_title, names)))


def methods(chosen: Sequence[type[Method]]) -> Report:
    columns = {
        "method": [method.name for method in chosen],
        "parameters": [", ".join(each.name for each in method.parameters) for method in chosen],
        "ARPA form": ["yes" if method.has_table else "no" for method in chosen],
        "summary": [method.summary for method in chosen],
    }
    table = Table(*(Column(name, name, values) for name, values in columns.items()))
    return Report("Methods", table, data=lambda: list(map(described, chosen)))


def described(method: type[Method]) -> dict[str, Any]:
    parameters = [
        {
            "name": parameter.name,
            "help": parameter.help,
            "allowed": parameter.allowed,
            "default": None if parameter.default is None else written(parameter.default),
        }
        for parameter in method.parameters
    ]
    return {
        "name": method.name,
        "title": method.title,
        "summary": method.summary,
        "about": method.about,
        "normalised": method.normalised,
        "arpa": method.has_table,
        "prune": method.can_prune,
        "parameters": parameters,
    }
