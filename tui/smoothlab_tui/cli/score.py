"""Scoring sentences: a few that are typed, or any number that stream through."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab import Files, InputError, Model, Scores, SettingError
from smoothlab.files.sources import BLOCK_CHARACTERS, InputFile, Source, input_files
from smoothlab.text.inputs import Passage
from smoothlab.text.tokeniser import Tokeniser
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import EACH_AS_TYPED, ModelSource, Text
from smoothlab_tui.cli.opening import open_model
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.cli.score_writing import written
from smoothlab_tui.cli.scored import ScoredLines

Records = list[dict[str, Any]]  # A table's rows, without the column of text.
Inputs = Annotated[
    list[Source] | None, EACH_AS_TYPED, Parameter(name=("--input", "-i"), metavar="FILE")
]


@console.progress()
def score(
    source: ModelSource,
    /,
    *sentence: Text,
    inputs: Inputs = None,
    per_word: bool = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The probability of each sentence: one result for each line, blank ones too.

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
        A file with a sentence on each line or, with --column, in each row.
    per_word
        Each token's surprisal in bits, its matched order, and whether it is unknown.
    """
    typed = () if sentence == ("-",) else sentence
    _check_typed(typed, inputs)
    inputs = [] if typed else inputs or ["-"]
    found = input_files(inputs)
    if "-" in inputs:
        _widen_pipe()
    model = open_model([source], options, inputs)
    if inputs == ["-"] and sys.stdin and sys.stdin.isatty():
        console.note("Type a sentence on each line. Ctrl-D ends.")
    if typed:
        blocks = iter([ScoredLines(model, model.score_many(typed))])
    else:
        blocks = _streamed(model, found, options, has_heading=output.style != "json")
    for text in written(blocks, output.style, per_word):
        console.write(text)


def _check_typed(sentences: Sequence[str], inputs: Sequence[Source] | None) -> None:
    if sentences and inputs:
        raise SettingError("Both sentences and --input were given. Leave out one or the other.")
    for text in filter(os.path.isfile, sentences):
        remedy = f"To score its lines, write --input {text}"
        if Path(text).suffix or os.sep in text:
            raise SettingError(f"{text} is a file, not a sentence. {remedy}")
        console.note(f"{text!r} is scored as a sentence, but is a file too. {remedy}")


def _widen_pipe() -> None:
    """Let a fast writer get a whole block ahead: scoring many small ones takes twice as long."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It is no pipe, or may not grow.
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, BLOCK_CHARACTERS)


def _streamed(
    model: Model, found: list[InputFile], options: Options, has_heading: bool
) -> Iterator[ScoredLines]:
    line, heading = 1, None
    for document in found:
        for scores, records in _scored(model, document, options):
            names = list(dict.fromkeys(name for record in records for name in record))
            heading = names if heading is None else heading
            if has_heading and (late := [name for name in names if name not in heading]):
                raise InputError(
                    f"The field {late[0]!r} of {document} first comes after line {line - 1:,}, "
                    "too late for the heading. Give every row the same fields, or use --json."
                )
            yield ScoredLines(model, scores, line, records, heading)
            line += len(scores)


def _scored(
    model: Model, document: InputFile, options: Options
) -> Iterator[tuple[Scores, Records]]:
    files = Files(document, sentences="lines", encoding=options.encoding, column=options.column)
    if options.column is not None and files.kind(document) == "table":
        from smoothlab.files.tables import read_rows

        for rows in read_rows(document, options.column, options.encoding):
            yield model.score_many(rows.texts), _other_columns(rows.records, options.column)
    elif document.is_pipe:  # Without reading ahead, so that each line is answered as it comes.
        for block in document.blocks(options.encoding, promptly=True):
            yield model.score_many(_Arrived(document, block)), []
    else:
        yield from ((scores, []) for scores in model.score_stream(files))


class _Arrived(Files):
    """The lines that have come down a pipe, as one block: they need no splitting and no threads."""

    def __init__(self, document: InputFile, block: str) -> None:
        super().__init__(document)
        self._block = block

    def passages(self, tokeniser: Tokeniser) -> Iterator[Passage]:
        yield Passage(self._block)


def _other_columns(records: Records, column: str) -> Records:
    """A column that was named by its position stays, since its name isn't known here."""
    for record in records:
        record.pop(column, None)
    return records
