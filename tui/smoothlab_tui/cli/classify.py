"""Labelling lines or records by the source that each sounds most like."""

import sys
from collections.abc import Iterator, Sequence
from os.path import exists
from typing import Annotated

from cyclopts import Parameter

from smoothlab import Files, Records, SettingError, one_of
from smoothlab.classifying import Classifier, Verdict
from smoothlab.output import Cells, Column, Table, json_line, streamed
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import Inputs, Location
from smoothlab_tui.cli.input_lines import InputLines, as_they_come, numbered, widen_pipe
from smoothlab_tui.cli.opening import check_inputs, open_model, text_files
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output, bold
from smoothlab_tui.reports.classifying import verdict_columns


class _Labelled(InputLines):
    def __init__(self, verdicts: list[Verdict], records: Records | None) -> None:
        super().__init__(len(verdicts), records)
        self.verdicts, self.texts = verdicts, [verdict.text for verdict in verdicts]

    def table(self, names: Sequence[str]) -> Table:
        columns = list(verdict_columns(names, self.verdicts))
        own = {"line", "text", *(column.name or "" for column in columns)}
        text = Column("text", "text", Cells.of(self.texts))
        return Table(Column("line", None, self.numbers), *self.kept_columns(own), *columns, text)

    def json_lines(self) -> str:
        openings = self.json_openings(set(Verdict._fields), self.texts)
        own = (dict(zip(Verdict._fields[1:], each[1:], strict=True)) for each in self.verdicts)
        return "".join(f"{a}, {json_line(b)[1:]}" for a, b in zip(openings, own, strict=True))


def classify(
    *source: Location,
    inputs: Inputs = None,
    target: Annotated[str | None, Parameter(metavar="NAME")] = None,
    whole: bool = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """Which source each line or record sounds most like, and by how many bits a token.

    For example:
      echo "I like the bus" | smoothlab classify town=town coding=coding
      smoothlab classify a=book.txt b=dev.txt --input other-book.txt --tokens chars --json
      smoothlab classify in=dev.txt out=town --target in --input items.csv --column sentence --csv

    Parameters
    ----------
    source
        NAME=SOURCE, for two or more texts, folders or model files. Alone, a SOURCE is its own name.
    inputs
        A file of lines or, with --column, of records. Default: standard input.
    target
        Give every margin in favour of this name, so below 0 where it loses, to select text by.
    whole
        Train on all of each source, though that favours the larger ones.
    """
    named, inputs = _named(list(map(str, source))), inputs or ["-"]
    if target is not None:
        one_of("target", target, named)
    check_inputs(list(named.values()), options, inputs)
    files = text_files(inputs, options)
    if "-" in inputs:
        widen_pipe()
    models = {name: open_model([each], options, inputs, False) for name, each in named.items()}
    classifier = Classifier(models, target=target, whole=whole)
    console.note(*classifier.notes)
    if inputs == ["-"] and sys.stdin and sys.stdin.isatty():
        console.note("Type a text on each line. Ctrl-D ends.")
    blocks = numbered(_labelled(classifier, files), files.name, output.style != "json")
    if output.style == "json":
        pieces: Iterator[str] = map(_Labelled.json_lines, blocks)
    else:
        pieces = streamed((block.table(classifier.names) for block in blocks), output.style, bold)
    for piece in pieces:
        console.write(piece)


def _named(arguments: Sequence[str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for given in arguments:
        is_bare = "=" not in given or exists(given)  # noqa: PTH110 (Path's raises on a long name)
        name, source = (given, given) if is_bare else given.split("=", 1)
        if not (name and source):
            raise SettingError(f"{given!r} is not NAME=SOURCE. Write it as in english=book.txt.")
        if name in named:
            raise SettingError(
                f"Two sources are called {name!r}. Name them apart, or put the files in one folder."
            )
        named[name] = source
    if len(named) < 2:
        raise SettingError("This needs two sources or more. Write each as NAME=SOURCE.")
    return named


def _labelled(classifier: Classifier, files: Files) -> Iterator[_Labelled]:
    for texts, records in as_they_come(files):
        blocks = [list(classifier.classify(texts))] if records else classifier.in_blocks(texts)
        yield from (_Labelled(verdicts, records) for verdicts in blocks)
