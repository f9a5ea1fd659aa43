"""The registry of methods, as a list."""

from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab import DEFAULT_METHOD, all_methods, method_named
from smoothlab_tui.cli import console
from smoothlab_tui.cli.output import READABLE, Output, bold
from smoothlab_tui.reports import methods as reports

Name = Annotated[str | None, Parameter(choices=tuple(all_methods()), show_choices=False)]


def methods(method: Name = None, /, *, output: Output = READABLE) -> None:
    """The smoothing methods, with the parameters that -p NAME=VALUE can set.

    For example:
      smoothlab methods
      smoothlab methods interpolation

    Parameters
    ----------
    method
        Show only this one.
    """
    chosen = [method_named(method)] if method else list(all_methods().values())
    if output.style == "text":
        console.write("\n".join(_paragraph(reports.described(each)) for each in chosen))
    else:
        output.show(reports.methods(chosen))


def _paragraph(method: dict[str, Any]) -> str:
    traits = {
        "the default": method["name"] == DEFAULT_METHOD,
        "has an ARPA form": method["arpa"],
        "takes --prune": method["prune"],
    }
    held = ", ".join(trait for trait, holds in traits.items() if holds)
    name = bold(method["name"])
    lines = [f"{name}  ({held})" if held else name, f"  {method['summary']}"]
    for parameter in method["parameters"]:
        setting = f"  -p {parameter['name']}={parameter['default'] or '…'}"
        lines += [f"{setting}  ({parameter['allowed']})", f"       {parameter['help']}"]
    return "\n".join(lines) + "\n"
