"""Scoring sentences: a few that are typed, or any number that stream through."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from smoothlab import Files, Model, SettingError, Source
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import EACH_AS_TYPED, Inputs, ModelSource, Text
from smoothlab_tui.cli.input_lines import numbered, one_by_one, widen_pipe
from smoothlab_tui.cli.opening import open_model, text_files
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.cli.score_writing import Detail, written
from smoothlab_tui.cli.scored import ScoredLines
from smoothlab_tui.reports import figures


def score(
    source: ModelSource,
    /,
    *sentence: Text,
    inputs: Inputs = None,
    per_word: bool = False,
    align: bool = False,
    entropy: bool = False,
    group: Annotated[list[str] | None, EACH_AS_TYPED, Parameter(metavar="COLUMN")] = None,
    fragment: bool = False,
    per_byte: bool = False,
    brief: bool = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The probability of each line or record, blank ones too, over all of its sentences.

    For example:
      smoothlab score coding "I like mathematics" -m laplace -n 2
      smoothlab score town --input book.txt --json
      smoothlab score town --input items.csv --column sentence --per-word --csv
      smoothlab score town --input items.csv --column sentence --group item --align --entropy
      smoothlab score town --input items.csv --column sentence --json --brief
      echo "the bus was late" | smoothlab score town --per-word

    Parameters
    ----------
    sentence
        Each in quotes. Without any, the lines of --input or else of standard input.
    inputs
        A file of lines or, with --column, of records.
    per_word
        Each token's surprisal in bits, its matched order, and whether it is unknown.
    align
        The same for each word as it is written between spaces, with its tokens' bits summed.
    entropy
        Also the entropy, in bits, of the distribution that each token or word was drawn from.
    group
        Consecutive rows with one value in this column are one running text. Repeatable.
    fragment
        No start marker and no end marker.
    per_byte
        Also bits per byte and per written word, to compare models with different tokenisers.
    brief
        With --json, add only the totals to each record, and not its tokens.
    """
    detail = Detail(per_word or align or entropy, align, entropy, per_byte, brief)
    _check_detail(detail, output.style)
    typed = () if sentence == ("-",) else sentence
    _check_typed(typed, inputs)
    inputs = [] if typed else inputs or ["-"]
    files = None if typed else text_files(inputs, options)
    if group and (files is None or set(files.kinds) != {"table"}):
        raise SettingError("--group is for the rows of a table. Give --input FILE --column NAME.")
    if "-" in inputs:
        widen_pipe()
    model = open_model([source], options, inputs, keep_written=False)
    if entropy or per_byte:
        model.method.require_probabilities("entropy" if entropy else "bits per byte")
    if per_byte:
        console.note(figures.UNKNOWNS_FLATTER)
    if inputs == ["-"] and sys.stdin and sys.stdin.isatty():
        console.note("Type a sentence on each line. Ctrl-D ends.")
    if files is None:
        blocks = iter([ScoredLines(model, model.score_many(typed, fragment=fragment))])
    else:
        blocks = numbered(
            _scored(model, files, group or (), fragment), files.name, output.style != "json"
        )
    for text in written(blocks, output.style, detail):
        console.write(text)


def _check_detail(detail: Detail, style: str) -> None:
    if detail.brief and style != "json":
        raise SettingError("--brief shortens JSON. Give --json too, or leave it out.")
    if detail.brief and detail.per_word and not detail.align:
        raise SettingError(
            "--brief leaves out the tokens. Give --align for words, or leave it out."
        )
    if detail.per_byte and detail.per_word and style != "json":
        raise SettingError("--per-byte is for whole lines. Give it alone, or with --json.")


def _check_typed(sentences: Sequence[str], inputs: Sequence[Source] | None) -> None:
    if sentences and inputs:
        raise SettingError("Both sentences and --input were given. Leave out one or the other.")
    for text in filter(os.path.isfile, sentences):
        remedy = f"To score its lines, write --input {text}"
        if Path(text).suffix or Path(text).name != text:
            raise SettingError(f"{text} is a file, not a sentence. {remedy}")
        console.note(f"{text!r} is scored as a sentence, but is a file too. {remedy}")


def _scored(
    model: Model, files: Files, group: Sequence[str], fragment: bool
) -> Iterator[ScoredLines]:
    for one in one_by_one(files):
        if one.kinds == ["table"]:
            found = model.score_records(one, group=group, fragment=fragment)
            yield from (ScoredLines(model, scores, records) for records, scores in found)
        else:
            yield from (ScoredLines(model, s) for s in model.score_stream(one, fragment=fragment))
