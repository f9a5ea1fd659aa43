"""The name under which cli/scored.py imports a column of text."""

from smoothlab.output import Cells as Cells
