"""Scoring sentences: a few that are typed, or any number that stream through."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from smoothlab import Files, Model, SettingError, Source
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import EACH_AS_TYPED, ModelSource, Text
from smoothlab_tui.cli.input_lines import as_they_come, numbered, widen_pipe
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
        widen_pipe()
    model = open_model([source], options, inputs, keep_written=False)
    if inputs == ["-"] and sys.stdin and sys.stdin.isatty():
        console.note("Type a sentence on each line. Ctrl-D ends.")
    if files is None:
        blocks = iter([ScoredLines(model, model.score_many(typed))])
    else:
        blocks = numbered(_scored(model, files), files.name, has_heading=output.style != "json")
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


def _scored(model: Model, files: Files) -> Iterator[ScoredLines]:
    for texts, records in as_they_come(files):
        blocks = [model.score_many(texts)] if records else model.score_stream(texts)
        yield from (ScoredLines(model, scores, records) for scores in blocks)
