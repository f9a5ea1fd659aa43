"""The table of commands, and how each way of failing is reported."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple
lazy from difflib import get_close_matches
lazy from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter, exceptions

from smoothlab import InputError, SettingError, SmoothlabError, Source, input_files
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import mark_sentences, unmarked

FAILED, MISUSED = 1, 2


class Command(NamedTuple):
    function: str  # As module.name, in this package.
    takes: str
    streams: bool = False  # It only prints, perhaps without end, so it stops when its reader goes.
    interactive: bool = False  # It takes the terminal over, and shows progress in its own way.


COMMANDS = {
    "repl": Command("interactive.repl", "[SOURCE...]", interactive=True),
    "demo": Command("interactive.demo", "[SCRIPT]", interactive=True),
    "score": Command("score.score", "SOURCE [SENTENCE...]", streams=True),
    "explain": Command("explain.explain", "SOURCE SENTENCE"),
    "next": Command("prediction.next_words", "SOURCE [WORDS...]"),
    "generate": Command("prediction.generate", "SOURCE", streams=True),
    "ngrams": Command("ngrams.ngrams", "SOURCE...", streams=True),
    "classes": Command("classes.classes", "SOURCE [WORD]"),
    "table": Command("textbook.table", "SOURCE [FIGURES]"),
    "smoothing": Command("textbook.smoothing", "SOURCE [WORDS...]"),
    "curve": Command("textbook.curve", "SOURCE TEST..."),
    "find": Command("exploring.find", "SOURCE PATTERN", streams=True),
    "collocates": Command("exploring.collocates", "SOURCE PATTERN", streams=True),
    "keywords": Command("exploring.keywords", "SOURCE REFERENCE", streams=True),
    "perplexity": Command("evaluation.perplexity", "SOURCE TEST..."),
    "compare": Command("evaluation.compare", "SOURCE TEST..."),
    "read": Command("surprises.read", "SOURCE [TEXT...]"),
    "classify": Command("classify.classify", "NAME=SOURCE NAME=SOURCE...", streams=True),
    "train": Command("training.train", "SOURCE... -o FILE"),
    "mix": Command("training.mix", "MODEL MODEL... -o FILE"),
    "exercises": Command("exercises.exercises", "-o FOLDER"),
    "mark": Command("exercises.mark", "FOLDER ANSWERS.csv..."),
    "methods": Command("methods.methods", "[METHOD]"),
    "glossary": Command("glossary.glossary", "[TERM]"),
    "completion": Command("app.completion", "SHELL"),
}


def _version() -> str:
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
        usage = f"{_usage(name)} [OPTIONS]"
        app.command(_function(COMMANDS[name].function), name=name, usage=usage, sort_key=rank)
    return app


def _usage(name: str) -> str:
    return f"smoothlab {name} {COMMANDS[name].takes}"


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
    console.prepare_streams(stop_when_closed=name in COMMANDS and COMMANDS[name].streams)
    listed = COMMANDS if {"-h", "--help"} & set(arguments) else ()
    try:
        app = build([name], with_screen=False) if name else build(listed)
        marked = mark_sentences(arguments)
        command, bound, _ = app.parse_args(marked, print_error=False, exit_on_error=False)
        if command is app.default_command:
            _refuse_stray_command(bound.args)
        shows_progress = name and not COMMANDS[name].interactive
        with console.progress() if shows_progress else nullcontext():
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


def _refuse_stray_command(sources: Sequence[Source]) -> None:
    """A first source that doesn't exist may be a command, misspelt or behind the options."""
    try:
        input_files(sources[:1])
    except InputError:
        for name in get_close_matches(given := str(sources[0]), COMMANDS, 1, 0.75):
            remedy = f"If you meant the command, put it first: {_usage(name)} [OPTIONS]"
            raise SettingError(f"There is no file {given!r}. {remedy}") from None
        raise


def _failed(message: str, status: int = FAILED) -> int:
    console.note(f"smoothlab: {message}", style=console.RED)
    return status


def _misuse(error: CycloptsError, name: str) -> str:
    error.verbose = False
    parts = [unmarked(str(error))]
    if isinstance(error, exceptions.MissingArgumentError) and name and not error.keyword:
        parts = [f"Something is missing from: {_usage(name)}."]
    takes_text = name and any(part in _usage(name) for part in ("SENTENCE", "WORDS", "PATTERN"))
    if isinstance(error, exceptions.UnknownOptionError) and takes_text:
        parts.append("If that is text, put -- before it.")
    if isinstance(error, exceptions.UnusedCliTokensError):
        extra = unmarked(" ".join(error.unused_tokens or ()))
        parts = [f"Didn't expect {extra!r}. Put a sentence in quotes."]
    if name and Path(name).exists():
        parts.append(f"To open the file of that name, write ./{name}.")
    return " ".join([*parts, f"See: smoothlab {name + ' ' if name else ''}--help"])
