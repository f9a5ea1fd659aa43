"""Each feature's result as one table, for the command line, the prompt and the screen."""
