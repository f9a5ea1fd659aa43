"""The commands that hand over to the screen, the prompt or a lesson.

Each imports the workbench only when it runs, since --help has no need of it.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab import Source, input_files
from smoothlab_data import DEFAULT_CORPUS
from smoothlab_tui.cli.arguments import AS_TYPED, ModelSource, NoPunctuation
from smoothlab_tui.cli.opening import check_inputs
from smoothlab_tui.cli.options import DEFAULTS, Options
lazy from smoothlab_tui import launch

_TEST = Parameter(metavar="FILE", help="A text to compare the methods on.")
Test = Annotated[Source | None, AS_TYPED, _TEST]


def screen(
    *sources: ModelSource,
    test: Test = None,
    no_punctuation: NoPunctuation = False,
    options: Options = DEFAULTS,
) -> None:
    """A workbench for n-gram language models and their smoothing.

    With no command, it opens full screen: type a sentence, and watch its probability.

    For example:
      smoothlab
      smoothlab coding -m laplace -n 2
      smoothlab book.txt --test other-book.txt
      smoothlab score town "the bus was late"

    For a command's own options and examples: smoothlab COMMAND --help
    """
    launch.run_screen(*_checked(sources, test, no_punctuation, options))


def repl(
    *sources: ModelSource,
    test: Test = None,
    no_punctuation: NoPunctuation = False,
    options: Options = DEFAULTS,
) -> None:
    """The workbench at a plain prompt, for screen readers, small terminals and piped input.

    For example:
      smoothlab repl
      echo "I like mathematics" | smoothlab repl coding -m laplace -n 2
    """
    launch.run_repl(*_checked(sources, test, no_punctuation, options))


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
    launch.run_demo(None if script is None else str(script), plain)


def _checked(
    sources: Sequence[Source], test: Source | None, no_punctuation: bool, options: Options
) -> tuple[list[str], dict[str, Any]]:
    """After the checks that take no time: a slip is best reported in the shell."""
    tests = [] if test is None else [test]
    input_files([*sources, *tests])
    check_inputs(sources or [DEFAULT_CORPUS], options, tests)
    more = {
        "test": test,
        "heldout": options.heldout,
        "input_encoding": options.input_encoding,
        "punctuation": False if no_punctuation else None,
    }
    given = {name: value for name, value in more.items() if value is not None}
    return list(map(str, sources)), options.for_load() | given
