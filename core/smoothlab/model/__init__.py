"""A model: its settings, what it scores and what it predicts."""
