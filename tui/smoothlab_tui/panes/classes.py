"""Word classes: all of them, or the words of one."""

from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Span, paragraphs
from smoothlab_tui.reports import classes
from smoothlab_tui.session.view import View


def draw(view: View, room: Room) -> Content:
    word, given = view.state.class_of, view.model.settings.parameters.get("classes")
    number = int(given) if isinstance(given, float) else None
    report = view.later(
        classes.classes, "Finding classes", word, number, None, view.state.punctuation
    )
    if word:
        above = paragraphs(report.summary, room.width, "dim")
        back = [Span("/classes lists them all", "dim", "/classes")]
        return laid_out(
            report, room, Look(12, most=30), Look(9), above=above, note=back, subject=word
        )
    return laid_out(
        report,
        room,
        Look(5, "dim"),
        Look(6),
        Look(9, "dim", spare=1),
        Look(20, stretch=True),
        command=lambda at: f"/classes {report.table['words'][at].split()[0]}",
        note=[Span("/classes WORD lists that word's class", "dim")],
    )
