"""Text and tables, written for people and for programs."""
