"""The typed sentence under two corpora, word by word."""

from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Layout, Look
from smoothlab_tui.panes.lines import Line, Span, fit, paragraphs, width_of, wrap
from smoothlab_tui.reports.classifying import by_word
from smoothlab_tui.session import other_texts
from smoothlab_tui.session.view import View

_FULL_BAR = 8  # Bits.
_LEAST_BARS = 13  # Cells.


def _bar(lead: float, side: int) -> Line:
    """From the middle, towards the corpus that the word favours."""
    cells = "█" * round(side * min(1, abs(lead) / _FULL_BAR))
    left, right = (cells, "") if lead > 0 else ("", cells)
    return [Span(left.rjust(side), "bar"), Span("│", "frame"), Span(right, "warn")]


def draw(view: View, room: Room) -> Content:
    classifier = other_texts.classifier(view)
    first, second = classifier.names
    if view.blank:
        prompt = "Type a sentence, to see which it sounds like."
        return saying(f"{first} against {second}", room, prompt, *classifier.notes)
    report = by_word(classifier, view.words)
    table, leads, unknown = report.table, report.table["lead"], report.table["unknown"]
    longest = max(5, min(14, (room.width - _LEAST_BARS - 20) // 2))
    looks = [
        Look(8, lambda at: "bad" if unknown[at] else "", most=max(8, room.width // 5)),
        *(Look(max(5, min(longest, width_of(name)))) for name in classifier.names),
        Look(6, "strong", spare=1),
    ]
    layout = Layout(table, room.width - _LEAST_BARS, looks)
    side = max(2, min(24, (room.width - sum(width_of(each.text) for each in layout.head) - 2) // 2))

    def row(at: int) -> Line:
        bar = [Span(f"{'':{side}}│ no say", "dim")] if unknown[at] else _bar(leads[at], side)
        return [*layout.row(at), Span(" "), *bar]

    sides = [Span(" " + fit(f"◂ {first}", side), "accent"), Span(" ")]
    sides += [Span(fit(second, side - 2, right=True) + " ▸", "warn")]
    notes = paragraphs(report.notes, room.width, "dim")
    rows = [*map(row, range(len(table))), *([[], *notes] if notes else [])]
    return Content(
        report.title,
        rows,
        [*wrap(report.summary[0], room.width, "result"), layout.head + sides],
        note=[Span("bits: fewer is likelier", "dim")],
        current=min(view.focus, len(table) - 1),
        command=lambda at: f"/word {at + 1}" if at < len(table) else "",
        report=lambda: report,
    )
