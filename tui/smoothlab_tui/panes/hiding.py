"""The panes while /hide is on. The evidence stays, and all that a model works out from it goes.

A pane that is not named here is covered whole, so a new one can't give an answer away.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from smoothlab.output import Lazy
from smoothlab_tui.panes import (
    corpus,
    counts,
    findings,
    memory,
    methods,
    quiz,
    sentence,
    textbook,
    why,
)
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.lines import Line, Span
from smoothlab_tui.reports.report import letter
from smoothlab_tui.session.state import State
from smoothlab_tui.session.view import View

# A number that stands alone, unlike those in k=0.5, N_1 and a family's (3).
_FIGURE = re.compile(r"(?<![^\s<>])(?:∞|-?\d(?:[\d.,/]|e[-+]?\d)*(?<![.,])%?…?)(?![\w-])")
_BARS = str.maketrans(dict.fromkeys("▏▎▍▌▋▊▉█░▸", " "))
_TABLES = sentence.words, methods.selector, methods.by_word, counts.grid, textbook.table
_TALL = 100  # Rows in which no pane leaves anything out.
_HINT = [Span("/reveal shows the figures", "dim", "/reveal")]
_EVIDENCE = (corpus.corpus, corpus.passage, counts.vocabulary, findings.longest)


def news(text: str, state: State) -> str:
    return _FIGURE.sub("?", text) if state.hidden else text


def _masked_row(row: Line) -> Line:
    """In its columns still, but without the bars and colours that rank them."""
    texts = (_FIGURE.sub(lambda found: "?".rjust(len(found[0])), span.text) for span in row)
    return [Span(text.translate(_BARS)) for text in texts]


def _masked_table(content: Content) -> Content:
    rows = content.rows
    hidden = Lazy(len(rows), lambda at: _masked_row(rows[at]))
    return replace(content, rows=hidden, head=content.head[-1:])


def _unranked(content: Content) -> Content:
    rows = sorted(map(_masked_row, content.rows))
    return Content(content.title.removesuffix(", likeliest first"), rows, content.head[-1:])


def _formula(view: View, room: Room) -> Content:
    """Of the arithmetic, only the lines that are in symbols, which have a colour of their own."""
    worked = why.brief(view, room._replace(height=_TALL))
    symbols = takewhile(lambda row: all(span.role == "accent" for span in row), worked.rows)
    return Content(worked.title, [*symbols, [Span("= ?", "strong")]])


def concealed(title: str, draw: Callable[[View, Room], Content], view: View, room: Room) -> Content:
    """What `draw` draws, less whatever is hidden."""
    counted = draw is counts.grid and view.state.grid == "counts"
    counted |= draw is textbook.table and view.state.table == "counts"
    if not view.state.hidden or counted or draw in (*_EVIDENCE, memory.draw, quiz.quiz):
        return draw(view, room)
    if draw in (why.brief, why.full):
        return draw(view, room) if view.blank else _formula(view, room)
    if draw in _TABLES:
        return _masked_table(draw(view, room))
    if draw in (sentence.pins, methods.perplexities):
        return _unranked(draw(view, room))
    return saying(title, room, "Hidden until /reveal.")


def headline(view: View, width: int) -> tuple[Line, Line]:
    """The sentence's totals, and the remarks on them."""
    if view.prompt:
        return [Span(view.prompt, "dim")], []
    if view.state.hidden:
        return [Span(f"{letter(view.model)} = ?", "strong")], _HINT
    return sentence.totals(view, width), sentence.remarks(view, width)
