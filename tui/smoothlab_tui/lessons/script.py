"""Reading a lesson.

Blank lines part its steps. `/` starts a command, `>` a sentence and `#` a comment, of which one on
the first line is the title. Any other line is caption. A caption that comes before its step's
`/reveal` is a question, and is shown first, with the figures hidden.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from smoothlab import InputError, SmoothlabError, input_files
from smoothlab_tui import commands
from smoothlab_tui.commands.command import Kind
from smoothlab_tui.lessons.captions import parse_caption
from smoothlab_tui.session.jobs import Cancelled

MAX_CHARACTERS = 2_000_000
MAX_STEPS = 1000


class NumberedLine(NamedTuple):
    number: int
    text: str


class Step(NamedTuple):
    actions: list[NumberedLine]
    caption: list[NumberedLine]
    question: Step | None = None


class Script(NamedTuple):
    name: str
    title: str
    steps: list[Step]


@contextmanager
def blaming(name: str, line: NumberedLine) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except SmoothlabError as error:
        raise InputError(f"{name}, line {line.number}: {error}") from None


def read(path: Path) -> Script:
    text = ""
    for block in input_files([path])[0].blocks():
        if len(text := text + block) > MAX_CHARACTERS:
            raise InputError(
                f"{path} is too long for a lesson: it has over {MAX_CHARACTERS:,} characters. "
                "If it is a corpus, use /open."
            )
    return parse(text, str(path))


def parse(text: str, name: str) -> Script:
    lines = [NumberedLine(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    first = next((line.text for line in lines if line.text), "")
    title = first.lstrip("#").strip() if first.startswith("#") else ""
    lines = [line for line in lines if not line.text.startswith("#")]
    blocks = [
        list(block) for filled, block in groupby(lines, lambda line: bool(line.text)) if filled
    ]
    if not 0 < len(blocks) <= MAX_STEPS:
        raise InputError(
            f"{name} has {len(blocks):,} steps. A lesson has 1 to {MAX_STEPS:,}, each made of "
            "captions, /commands and > sentences, with a blank line between steps."
        )
    return Script(name, title or Path(name).stem, [_step(block, name) for block in blocks])


def _step(block: list[NumberedLine], name: str) -> Step:
    step = Step([], [])
    for line in block:
        with blaming(name, line):
            if line.text.startswith("/"):
                _check_command(line.text)
            if line.text == "/reveal" and step.caption:
                if step.question:
                    raise InputError("A step asks one question. Put a blank line before this one.")
                step = Step([], [], step)
            if line.text.startswith(("/", ">")):
                step.actions.append(line)
            else:
                parse_caption(line.text)
                step.caption.append(line._replace(text=line.text.removeprefix("\\").strip()))
    return step


def _check_command(text: str) -> None:
    command, argument = commands.parse(text)
    if command.kind is Kind.OUTSIDE:
        raise InputError(
            f"A lesson can't use /{command.name}: it may not write files or steer the program. "
            "Take the line out."
        )
    command.check(argument)
