"""The full screen, in Textual. Widgets draw lines, and never call each other."""
