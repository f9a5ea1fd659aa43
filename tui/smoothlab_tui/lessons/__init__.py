"""Lessons: scripts of captions, commands and sentences, stepped through with one key."""
