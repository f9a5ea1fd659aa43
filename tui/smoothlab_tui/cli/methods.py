"""The registry of methods, as a list."""

import sys
from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab.methods.method import Method
from smoothlab.methods.parameters import written
from smoothlab.methods.registry import DEFAULT_METHOD, all_methods, method_named
from smoothlab_tui.cli import console
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports.tables import Table


def methods(
    method: Annotated[
        str | None, Parameter(choices=tuple(all_methods()), show_choices=False)
    ] = None,
    /,
    *,
    output: Output = READABLE,
) -> None:
    """The smoothing methods, with the parameters that -p NAME=VALUE can set.

    For example:
      smoothlab methods
      smoothlab methods interpolation

    Parameters
    ----------
    method
        Show only this one.
    """
    chosen = [method_named(method)] if method else all_methods().values()
    described = list(map(_described, chosen))
    if output.style == "text":
        console.write("\n".join(map(_paragraph, described)))
        return
    rows = [
        (
            each["name"],
            ", ".join(parameter["name"] for parameter in each["parameters"]),
            "yes" if each["arpa"] else "no",
            each["summary"],
        )
        for each in described
    ]
    output.show(Table(("method", "parameters", "ARPA form", "summary"), rows), described)


def _described(method: type[Method]) -> dict[str, Any]:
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
        "normalised": method.normalised,
        "arpa": method.has_table,
        "prune": method.can_prune,
        "parameters": parameters,
    }


def _paragraph(method: dict[str, Any]) -> str:
    traits = {
        "the default": method["name"] == DEFAULT_METHOD,
        "has an ARPA form": method["arpa"],
        "takes --prune": method["prune"],
    }
    held = ", ".join(trait for trait, holds in traits.items() if holds)
    name = console.styled(method["name"], console.BOLD, sys.stdout)
    lines = [f"{name}  ({held})" if held else name, f"  {method['summary']}"]
    for parameter in method["parameters"]:
        setting = f"  -p {parameter['name']}={parameter['default'] or '…'}"
        lines += [f"{setting}  ({parameter['allowed']})", f"       {parameter['help']}"]
    return "\n".join(lines) + "\n"
