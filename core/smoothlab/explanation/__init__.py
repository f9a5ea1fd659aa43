"""The arithmetic behind a score, as records; and ways to write them out."""
