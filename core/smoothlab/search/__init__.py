"""Finding phrases and patterns in a text."""
