"""Widgets draw sheets and lines, and never call each other."""
