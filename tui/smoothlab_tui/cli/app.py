"""The table of commands, and how each way of failing is reported."""

import sys
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal

from cyclopts import (
    App,
    CycloptsError,
    MissingArgumentError,
    Parameter,
    UnknownOptionError,
    UnusedCliTokensError,
)

from smoothlab.errors import SmoothlabError
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import mark_sentences, unmarked

FAILED, MISUSED = 1, 2

# Each command's function, and what it takes.
COMMANDS = {
    "repl": ("interactive.repl", "[SOURCE...]"),
    "demo": ("interactive.demo", "[SCRIPT]"),
    "score": ("score.score", "SOURCE [SENTENCE...]"),
    "explain": ("explain.explain", "SOURCE SENTENCE"),
    "next": ("prediction.next_words", "SOURCE [WORDS...]"),
    "generate": ("prediction.generate", "SOURCE"),
    "ngrams": ("ngrams.ngrams", "SOURCE..."),
    "perplexity": ("evaluation.perplexity", "SOURCE TEST..."),
    "compare": ("evaluation.compare", "SOURCE TEST..."),
    "train": ("training.train", "SOURCE... -o FILE"),
    "mix": ("training.mix", "MODEL MODEL... -o FILE"),
    "methods": ("methods.methods", "[METHOD]"),
    "completion": ("app.completion", "SHELL"),
}
# These only print, perhaps without end. Any other command goes on when its reader has gone.
_STREAMING = {"score", "generate", "ngrams", "find", "classify"}


def _version() -> str:
    from importlib.metadata import version

    return version("smoothlab")


def _function(path: str) -> Callable[..., None]:
    module, name = path.split(".")
    function: Callable[..., None] = getattr(import_module(f"{__package__}.{module}"), name)
    return function


def build(names: Iterable[str], with_screen: bool = True) -> App:
    """An application that knows these commands, and so imports only theirs."""
    app = App(
        name="smoothlab",
        usage="smoothlab [SOURCE...] [OPTIONS]\n       smoothlab COMMAND ...",
        default_command=_function("interactive.screen") if with_screen else None,
        default_parameter=Parameter(negative=(), show_default=False),
        help_format="plaintext",
        version=_version,
    )
    for rank, name in enumerate(names):
        path, takes = COMMANDS[name]
        usage = f"smoothlab {name} {takes} [OPTIONS]"
        app.command(_function(path), name=name, usage=usage, sort_key=rank)
    return app


def _app_for(name: str, arguments: Sequence[str]) -> App:
    if name:
        return build([name], with_screen=False)
    return build(COMMANDS if {"-h", "--help"} & set(arguments) else ())


def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print the script for a shell's tab completion.

    For example:
      smoothlab completion bash > ~/.local/share/bash-completion/completions/smoothlab
      smoothlab completion fish > ~/.config/fish/completions/smoothlab.fish
    """
    console.write(build(COMMANDS).generate_completion(shell=shell) + "\n")


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line, and return its exit status."""
    name = arguments[0] if arguments and arguments[0] in COMMANDS else ""
    console.prepare_streams(stop_when_closed=name in _STREAMING)
    try:
        command, bound, _ = _app_for(name, arguments).parse_args(
            mark_sentences(arguments), print_error=False, exit_on_error=False
        )
        command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except CycloptsError as error:
        return _failed(_misuse(error, name), MISUSED)
    except SmoothlabError as error:
        return _failed(str(error))
    except MemoryError:
        return _failed("Out of memory. Try a lower --order, or less text.")
    except console.OutputClosed:
        pass
    except OSError as error:
        place = error.filename or "standard output"
        return _failed(f"{place}: {error.strerror or error}. Check the path and the free space.")
    return 0


def _failed(message: str, status: int = FAILED) -> int:
    console.error(message)
    return status


def _misuse(error: CycloptsError, name: str) -> str:
    error.verbose = False
    parts = [unmarked(str(error))]
    if isinstance(error, MissingArgumentError) and name and not error.keyword:
        parts = [f"Something is missing from: smoothlab {name} {COMMANDS[name][1]}."]
    if isinstance(error, UnknownOptionError) and name in ("score", "explain", "next"):
        parts.append("If that is text, put -- before it.")
    if isinstance(error, UnusedCliTokensError):
        extra = unmarked(" ".join(error.unused_tokens or ()))
        parts = [f"Didn't expect {extra!r}. Put a sentence in quotes."]
    if name and Path(name).exists():
        parts.append(f"To open the file of that name, write ./{name}.")
    return " ".join([*parts, f"See: smoothlab {name + ' ' if name else ''}--help"])
