"""Scoring sentences: a few that are typed, or any number that stream through."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from smoothlab import BLOCK_CHARACTERS, Files, InputError, Model, SettingError, Source
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import EACH_AS_TYPED, ModelSource, Text
from smoothlab_tui.cli.opening import open_model, text_files
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.cli.score_writing import written
from smoothlab_tui.cli.scored import ScoredLines

_INPUT = Parameter(name=("--input", "-i"), metavar="FILE")


def score(
    source: ModelSource,
    /,
    *sentence: Text,
    inputs: Annotated[list[Source] | None, EACH_AS_TYPED, _INPUT] = None,
    per_word: bool = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The probability of each line or record, blank ones too, over all of its sentences.

    For example:
      smoothlab score coding "I like mathematics" -m laplace -n 2
      smoothlab score town --input book.txt --json
      smoothlab score town --input items.csv --column sentence --per-word --csv
      echo "the bus was late" | smoothlab score town --per-word

    Parameters
    ----------
    sentence
        Each in quotes. Without any, the lines of --input or else of standard input.
    inputs
        A file of lines or, with --column, of records.
    per_word
        Each token's surprisal in bits, its matched order, and whether it is unknown.
    """
    typed = () if sentence == ("-",) else sentence
    _check_typed(typed, inputs)
    inputs = [] if typed else inputs or ["-"]
    files = None if typed else text_files(inputs, options)
    if "-" in inputs:
        _widen_pipe()
    model = open_model([source], options, inputs, keep_written=False)
    if inputs == ["-"] and sys.stdin and sys.stdin.isatty():
        console.note("Type a sentence on each line. Ctrl-D ends.")
    if files is None:
        blocks = iter([ScoredLines(model, model.score_many(typed))])
    else:
        blocks = _streamed(model, files, has_heading=output.style != "json")
    for text in written(blocks, output.style, per_word):
        console.write(text)


def _check_typed(sentences: Sequence[str], inputs: Sequence[Source] | None) -> None:
    if sentences and inputs:
        raise SettingError("Both sentences and --input were given. Leave out one or the other.")
    for text in filter(os.path.isfile, sentences):
        remedy = f"To score its lines, write --input {text}"
        if Path(text).suffix or Path(text).name != text:
            raise SettingError(f"{text} is a file, not a sentence. {remedy}")
        console.note(f"{text!r} is scored as a sentence, but is a file too. {remedy}")


def _widen_pipe() -> None:
    """Let a fast writer get a whole block ahead: scoring many small ones takes twice as long."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It is no pipe, or may not grow.
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, BLOCK_CHARACTERS)


def _streamed(model: Model, files: Files, has_heading: bool) -> Iterator[ScoredLines]:
    line, heading = 1, None
    for scored in _scored(model, files):
        heading = scored.kept_names if heading is None else heading
        if has_heading and (late := [name for name in scored.kept_names if name not in heading]):
            raise InputError(
                f"The field {late[0]!r} of {files.name} first comes after line {line - 1:,}, "
                "too late for the heading. Give every row the same fields, or use --json."
            )
        scored.first_line, scored.kept_names = line, heading
        yield scored
        line += len(scored.scores)


def _scored(model: Model, files: Files) -> Iterator[ScoredLines]:
    for file in files.files:
        file.is_live = True
    for one in files.one_by_one():
        if one.kinds == ["table"]:
            for records in one.records(one.files[0]):
                yield ScoredLines(model, model.score_many(records.texts), records)
        else:
            yield from (ScoredLines(model, scores) for scores in model.score_stream(one))
