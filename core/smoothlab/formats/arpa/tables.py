"""Kept until mixing imports `power` from the backoff table."""

from smoothlab.counts.backoff_table import power

__all__ = ["power"]
