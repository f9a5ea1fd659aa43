"""The command line."""

from cyclopts import App, Parameter

from smoothlab_tui.cli.options import DEFAULTS, Options

app = App(name="smoothlab", default_parameter=Parameter(negative=()))


@app.default
def screen(*sources: str, options: Options = DEFAULTS) -> None:
    from smoothlab_tui.launch import run_screen

    run_screen(sources, options.for_load())


@app.command
def repl(*sources: str, options: Options = DEFAULTS) -> None:
    from smoothlab_tui.launch import run_repl

    run_repl(sources, options.for_load())


@app.command
def demo(script: str | None = None, /, *, plain: bool = False) -> None:
    from smoothlab_tui.launch import run_demo

    run_demo(script, plain)


def main() -> None:
    app()
