"""The files, shares and options that follow a command."""

import os
import shlex
from os.path import exists
from typing import Any

from prompt_toolkit.completion import Completion

from smoothlab import InputError, SettingError, input_files, one_of, share_of
from smoothlab_data import CORPORA
from smoothlab_tui.session import opening
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.texts import OtherText, flag_of
from smoothlab_tui.session.workbench import Workbench

_BACKSLASH_IN_PATHS = os.sep == "\\"
_FLAGS = {flag_of(name): name for name in opening.READING}


def _words(text: str) -> list[str]:
    """As a shell reads them; but on Windows, a backslash is part of a path."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if _BACKSLASH_IN_PATHS else "\\"
    return list(lexer)


def sources_and_options(bench: Workbench, argument: str) -> tuple[list[str], dict[str, Any]]:
    """Sources and options, as a shell would read them; but one path needs no quotes."""
    head, dashes, tail = argument.partition(" --")
    whole = exists(bench.path(head))  # noqa: PTH110
    try:
        words = iter([head, *_words(dashes + tail)] if whole else _words(argument))
    except ValueError:
        words = iter([argument])
    sources, options = [], dict[str, Any]()
    for word in words:
        if word.startswith("--"):
            flag, _, value = word.partition("=")
            name = _FLAGS[one_of("option", flag, _FLAGS)]
            options[name] = name == "keep_case" or value or next(words, "")
            if not options[name]:
                raise SettingError(f"{flag} needs a value. Write it after {flag}.")
        else:
            sources.append(bench.path(word))
    if not sources:
        raise InputError("This needs a file, a folder or a built-in corpus. Name one.")
    return sources, options


def texts_and_options(bench: Workbench, argument: str) -> tuple[list[str], dict[str, Any]]:
    """The same for text that is read with the model, which brings its own conventions."""
    sources, options = sources_and_options(bench, argument)
    if fixed := options.keys() & {"tokens", "keep_case", "sentences"}:
        raise SettingError(f"A text is read as the corpus was. Leave out {flag_of(fixed.pop())}.")
    if "encoding" in options:
        options.setdefault("input_encoding", options.pop("encoding"))
    return sources, options


def text_or_share(bench: Workbench, argument: str) -> OtherText | None:
    """One file with any options, or a share of the corpus. None if nothing is named."""
    name, options = bench.path(argument), dict[str, Any]()
    if " --" in argument and not exists(name):  # noqa: PTH110
        names, options = texts_and_options(bench, argument)
        name = " ".join(names)
    if name and share_of(name) is None:
        input_files([name])
    return OtherText(name, tuple(options.items())) if name else None


def source_completions(_: Workbench, typed: str) -> list[Completion]:
    if " --" in typed:
        return choices(typed.rsplit(" ", 1)[-1], dict.fromkeys(_FLAGS, "").items())
    return [*choices(typed, CORPORA.items()), *paths(typed)]
