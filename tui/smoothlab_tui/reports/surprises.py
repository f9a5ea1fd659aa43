"""The most surprising words of a text, each in its line."""

from collections.abc import Sequence
from pathlib import PurePath

from smoothlab.output import Column, Lazy, Table
from smoothlab.surprise import Surprise
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import Report

_AROUND = 30  # Characters on each side of the word, for people.


def _in_its_line(word: Surprise) -> str:
    left = word.left if len(word.left) <= _AROUND else "…" + word.left[1 - _AROUND :]
    right = word.right if len(word.right) <= _AROUND else word.right[: _AROUND - 1] + "…"
    return f"{left}[{word.word}]{right}".replace("\t", " ")


def surprises(name: str, words: Sequence[Surprise], is_own: bool, many_files: bool) -> Report:
    """`is_own` says that the text is the one that the model was trained on."""

    def field(name: str) -> Lazy[object]:
        return Lazy(len(words), lambda at: getattr(words[at], name))

    def place(at: int) -> str:
        word = words[at]
        return f"{PurePath(word.file).name}:{word.line}" if many_files else str(word.line)

    table = Table(
        Column(None, "no.", range(1, len(words) + 1), str),
        Column("word", "word", field("word")),
        Column("bits", "bits", field("bits"), figures.amount),
        Column("unknown", "unknown", field("unknown"), lambda unknown: "yes" if unknown else "-"),
        Column("times", "times", field("times"), figures.number),
        Column(None, "line", range(len(words)), place),
        *(Column(name, None, field(name)) for name in ("file", "line", "left", "right")),
        Column(None, "in its line", Lazy(len(words), lambda at: _in_its_line(words[at]))),
    )
    own = ["This is the training text, so it surprises the model less than any other would."]
    return Report(f"Most surprising in {name}", table, notes=own if is_own else [])
