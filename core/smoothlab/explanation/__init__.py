"""The arithmetic behind a score, as records; and ways to write them out."""

from smoothlab.explanation.conditional import Conditional
from smoothlab.explanation.notation import TEXT, counted, decimal, from_log10, short_fraction
from smoothlab.explanation.parts import parts_of, parts_table, worked_out
from smoothlab.explanation.records import Number, Rung
from smoothlab.explanation.sentence import Context, Explanation, Mass, TokenExplanation

__all__ = [
    "TEXT",
    "Conditional",
    "Context",
    "Explanation",
    "Mass",
    "Number",
    "Rung",
    "TokenExplanation",
    "counted",
    "decimal",
    "from_log10",
    "parts_of",
    "parts_table",
    "short_fraction",
    "worked_out",
]
