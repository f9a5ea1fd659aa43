"""The document so far: the sentences that have been entered."""

from smoothlab.output import Column, Table
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span, paragraphs
from smoothlab_tui.reports.figures import counted
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.view import View


def label(view: View) -> Line:
    """For the header: what the figures on show remember."""
    if view.model.predictor.remembers:
        held = counted(len(view.earlier), "sentence") if view.earlier else "empty"
        return [Span(f"memory: {held}", "warn" if view.earlier else "", "/memory")]
    return []


def draw(view: View, room: Room) -> Content:
    memory, model = view.state.memory, view.model
    about = ["Each sentence that you enter joins the document so far."]
    if not model.predictor.remembers:
        about.append("Only cache and ensemble use it, and only with memory=on.")
    if not memory:
        return saying("Memory", room, "Memory is empty.", *about)
    if len(view.earlier) < len(memory):
        about.append("The last is still in the input, and is no part of its own memory.")
    numbers = Column("number", "", range(1, len(memory) + 1), str)
    report = Report("Memory", Table(numbers, Column("sentence", "sentence", memory)))
    return laid_out(
        report,
        room,
        Look(3, "dim"),
        Look(20, stretch=True),
        above=paragraphs([" ".join(about)], room.width, "dim"),
        headed=False,
        note=[Span("/memory clear empties it", "dim", "/memory clear")],
    )
