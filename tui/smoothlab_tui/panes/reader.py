"""A text as it is written, with each word shaded by its surprise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

from smoothlab import Model
from smoothlab.output import Lazy
from smoothlab.surprise import ScoredText, Surprise, Word
from smoothlab_tui.panes import why
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span
from smoothlab_tui.panes.paging import Page, TextRow
from smoothlab_tui.reports import figures, surprises
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session import other_texts
from smoothlab_tui.session.jobs import Pending
from smoothlab_tui.session.view import View

_SHADES = ("", "surprise1", "surprise2", "surprise3", "surprise4")
_NUMBERED = 84  # The least width that has room for the lines' numbers.
_TALLEST, _PRINTED = 500, 7  # Rows. The prompt has room without end, and prints a few.
_MOST_LISTED = 1000


def _shade_bits(model: Model) -> int:
    """How many bits each shade covers. Methods share it, so that their pages can be compared."""
    return max(1, round(math.log2(model.vocabulary_size) / 3))


def _legend(step: int) -> Line:
    line = [Span("bits ", "dim"), Span(f"under {step}")]
    for level, role in enumerate(_SHADES[1:], 1):
        line += [Span(" "), Span(f"{level * step}+", role)]
    return [*line, Span(" "), Span("unknown", "surprise-unknown")]


def _position(view: View, text: ScoredText) -> int:
    return text.written.word_from(view.state.reading.position)


def _shaded(row: TextRow, role: Callable[[Word], str]) -> Line:
    text, line, done = row.passage.text.replace("\t", " "), Line(), row.start
    for word in row.passage.words:
        start, end = max(done, word.start), min(row.end, word.end)
        if start < end:
            line += [Span(text[done:start]), Span(text[start:end], role(word), _go(word.position))]
            done = end
    return [*line, Span(text[done : row.end].rstrip())]


def _go(position: int) -> str:
    return f"/goto #{position}"


def _keys(text: ScoredText, page: Page) -> dict[str, str]:
    written, position = text.written, page.word.position
    return {
        "left": _go(written.word_from(position - 1, -1)),
        "right": _go(written.word_from(position + 1)),
        "up": _go(page.rows_on(-1)),
        "down": _go(page.rows_on(1)),
        **dict.fromkeys(("pageup", ","), _go(page.pages_on(-1))),
        **dict.fromkeys(("pagedown", " ", "."), _go(page.pages_on(1))),
        "home": "/goto 0%",
        "end": "/goto 100%",
        "tab": "/surprise next",
        "shift+tab": "/surprise previous",
        "[": "/method previous",
        "]": "/method next",
        "enter": f"/type {text.sentence_to(position)}",
    }


def draw(view: View, room: Room) -> Content:
    text = other_texts.scored_text(view)
    written, position = text.written, _position(view, text)
    gutter = 2 + max(5, len(str(len(written)))) if room.width >= _NUMBERED else 0
    height = room.height if room.height <= _TALLEST else _PRINTED
    page, step = Page(written, position, room.width - gutter, height), _shade_bits(view.model)
    seen = [word.position for row in page.rows for word in row.words]
    start, stop = seen[0], seen[-1] + 1
    try:
        bits: list[float] = other_texts.in_context(view, ScoredText.bits, start, stop).tolist()
    except Pending:
        bits = []
    unknown = text.unknown(start, stop).tolist()

    def role(word: Word) -> str:
        at = word.position - start
        if word.position == position:
            return "cursor"
        if not 0 <= at < len(bits):
            return ""
        level = int(min(max(0, bits[at]), step * (len(_SHADES) - 1)) / step)
        return "surprise-unknown" if unknown[at] else _SHADES[level]

    def line(row: TextRow) -> Line:
        number = "" if row.start else str(row.passage.line)
        margin = [Span(f"{number:>{gutter - 2}}  ", "dim")] if gutter else []
        return margin + _shaded(row, role)

    name = PurePath(page.passage.file).name or written.corpus.name
    title = f"{name}, line {page.passage.line:,} ({position / len(written.text.tokens):.0%})"
    if bits:
        word = page.passage.text[page.word.start : page.word.end]
        title += f" · “{word[:30]}” {figures.amount(bits[position - start])} bits"
    is_reading = other_texts.is_reading(view)
    return Content(
        title,
        list(map(line, page.rows)),
        note=_legend(step) if is_reading else [Span("^l clears, to read on", "dim", "/type")],
        keys=_keys(text, page) if is_reading else {},
    )


def why_here(view: View, room: Room) -> Content:
    text = other_texts.scored_text(view)
    token = other_texts.in_context(view, ScoredText.explain, _position(view, text))
    note = [Span("enter takes the sentence to the input", "dim")]
    return replace(why.of_token(view.model, token, room), note=note)


def _report(view: View, words: Sequence[Surprise]) -> Report:
    written = other_texts.scored_text(view).written
    listed = Lazy(min(len(words), _MOST_LISTED), words.__getitem__)
    is_own = view.state.reading.corpus is None
    return surprises.surprises(written.corpus.name, listed, is_own, written.has_many_files)


def ranked(view: View, room: Room) -> Content:
    words, known = other_texts.surprises(view), view.state.reading.known
    if not words:
        return saying("Surprises", room, f"The text has no {'known ' if known else ''}words.")
    other = "/surprises all" if known else "/surprises known"
    return laid_out(
        _report(view, words),
        room,
        Look(3, "dim"),
        Look(8, lambda at: "bad" if words[at].unknown else "strong", most=16),
        Look(5),
        Look(7, "dim", spare=2),
        Look(5, "dim", spare=3),
        Look(4, "dim", most=24),
        Look(44, stretch=True, spare=1),
        note=[Span("/surprise N goes to one · ", "dim"), Span(other, "dim", other)],
        command=lambda at: f"/surprise {at + 1}",
        subject=words,
    )
