"""What the methods and terms mean."""

import textwrap

from smoothlab.output import inert
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import Text
from smoothlab_tui.cli.output import READABLE, Output, bold
from smoothlab_tui.reports import glossary as reports


def glossary(*term: Text, output: Output = READABLE) -> None:
    """What a term or a method means, in two sentences.

    For example:
      smoothlab glossary perplexity
      smoothlab glossary

    Parameters
    ----------
    term
        Without one, all of them.
    """
    report = reports.glossary(" ".join(term))
    if output.style != "text":
        output.show(report)
        return
    for name, meaning in zip(report.table["term"], report.table["meaning"], strict=True):
        console.write(f"{bold(name)}\n{textwrap.indent(textwrap.fill(inert(meaning), 76), '  ')}\n")
