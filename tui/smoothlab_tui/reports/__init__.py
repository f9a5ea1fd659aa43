"""Each feature's result as one table, for the command line, the prompt and the screen.

A function here turns the engine's objects into a `Report`. `cli.output.Output.show` prints one, and
`panes.layout.laid_out` fits one to a pane, which the prompt prints and /export writes.
"""
