"""The `.smoothlab` file."""
