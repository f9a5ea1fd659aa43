"""Text and tables, written for people and for programs."""

from smoothlab.output.escaping import inert
from smoothlab.output.table import Cells, Column, Table
from smoothlab.output.width import display_width
from smoothlab.output.writers import IN_FULL, aligned, as_json, json_line, streamed, write_table
from smoothlab.support.lazy import Lazy

__all__ = [
    "IN_FULL",
    "Cells",
    "Column",
    "Lazy",
    "Table",
    "aligned",
    "as_json",
    "display_width",
    "inert",
    "json_line",
    "streamed",
    "write_table",
]
