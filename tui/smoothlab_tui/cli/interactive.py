"""The commands that hand over to the screen, the prompt or a lesson."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab import InputError, SettingError, Source, input_files
from smoothlab_data import DEFAULT_CORPUS
from smoothlab_tui.cli.arguments import AS_TYPED, ModelSource
from smoothlab_tui.cli.options import DEFAULTS, Options

Test = Annotated[
    Source | None, AS_TYPED, Parameter(metavar="FILE", help="A text to compare the methods on.")
]


def screen(*sources: ModelSource, test: Test = None, options: Options = DEFAULTS) -> None:
    """A workbench for n-gram language models and their smoothing.

    With no command, it opens full screen: type a sentence, and watch its probability.

    For example:
      smoothlab
      smoothlab coding -m laplace -n 2
      smoothlab book.txt --test other-book.txt
      smoothlab score town "the bus was late"

    For a command's own options and examples: smoothlab COMMAND --help
    """
    _refuse_stray_command(sources)
    chosen = _for_launch(sources, test, options)
    from smoothlab_tui.launch import run_screen

    run_screen(list(map(str, sources)), chosen)


def repl(*sources: ModelSource, test: Test = None, options: Options = DEFAULTS) -> None:
    """The workbench at a plain prompt, for screen readers, small terminals and piped input.

    For example:
      smoothlab repl
      echo "I like mathematics" | smoothlab repl coding -m laplace -n 2
    """
    chosen = _for_launch(sources, test, options)
    from smoothlab_tui.launch import run_repl

    run_repl(list(map(str, sources)), chosen)


def demo(script: Annotated[Source | None, AS_TYPED] = None, /, *, plain: bool = False) -> None:
    """List the lessons, or play one with the keyboard.

    For example:
      smoothlab demo --plain

    Parameters
    ----------
    script
        A lesson's name, or a file of your own.
    plain
        Print the lesson as text, without the screen.
    """
    from smoothlab_tui.launch import run_demo

    run_demo(None if script is None else os.fspath(script), plain)


def _for_launch(sources: Sequence[Source], test: Source | None, options: Options) -> dict[str, Any]:
    """The options, after the checks that take no time: a slip is best reported in the shell."""
    from smoothlab_tui.cli.opening import check_inputs

    tests = [] if test is None else [test]
    input_files([*sources, *tests])
    check_inputs(sources or [DEFAULT_CORPUS], options, tests)
    texts = {"test": test, "heldout": options.heldout, "input_encoding": options.input_encoding}
    return options.for_load() | {name: text for name, text in texts.items() if text is not None}


def _refuse_stray_command(sources: Sequence[Source]) -> None:
    """A first source that doesn't exist may be a command, misspelt or behind the options."""
    try:
        input_files(sources[:1])
    except InputError:
        from difflib import get_close_matches

        from smoothlab_tui.cli.app import COMMANDS

        for command in get_close_matches(given := os.fspath(sources[0]), COMMANDS, 1, 0.75):
            raise SettingError(
                f"There is no file {given!r}. If you meant the command, put it first: "
                f"smoothlab {command} {COMMANDS[command][1]} [OPTIONS]"
            ) from None
        raise
