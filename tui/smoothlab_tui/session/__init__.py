"""What the screen and the prompt share: the state, and the work done on it."""
