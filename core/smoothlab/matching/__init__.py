"""Why is my answer different? A search for the conventions and slips that give another number."""

from smoothlab.matching.report import Match, Matches
from smoothlab.matching.search import match

__all__ = ["Match", "Matches", "match"]
