"""The arithmetic of the word under the cursor."""

import re

from smoothlab.explanation import export
from smoothlab.explanation.notation import TEXT
from smoothlab.explanation.records import Rung
from smoothlab.explanation.sentence import Mass, TokenExplanation
from smoothlab_tui.panes import wording
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Column, Columns, Line, Span, length, widest, wrap
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.tables import Table
from smoothlab_tui.session.view import View

_SPARE = {"order": 3, "total": 2, "discount": 1}
_NARROW = 60
_SHORT = {"order": "n", "continuation": "contexts", "contribution": "adds"}


def _title(view: View) -> str:
    context = view.why.context
    given = f" | {' '.join(context.history)}" * bool(context.history)
    return f"Why: {wording.letter(view.model)}({context.word}{given})"


def _about_the_method(view: View, room: Room) -> Content:
    method = view.model.method
    rows = wrap(method.summary, room.width)
    for parameter in method.parameters:
        rows += wrap(f"{parameter.name}: {parameter.help}", room.width, "dim", 2)
    for note in view.model.notes:
        rows += wrap(note, room.width, "warn")
    return Content(method.title, rows)


def _names_whole(formula: str) -> str:
    """So that a line never breaks inside a name such as c(like mathematics)."""
    return re.sub(r"(?<=[^\s(])\([^()]*\)", lambda name: name[0].replace(" ", "\xa0"), formula)


def _equation(steps: list[str], width: int, role: str = "") -> list[Line]:
    """Steps run on while they fit, and the last is the result."""
    lines: list[Line] = []
    for at, step in enumerate(steps):
        style = role or ("" if at < len(steps) - 1 else "bad" if step == "0" else "result")
        part = [Span(" = " * bool(at), "dim"), Span(step, style)]
        if lines and length(lines[-1] + part) <= width:
            lines[-1] += part
        else:
            first, *more = wrap(_names_whole(step), width - 3 * bool(at), style, 2)
            lines += [[part[0], *first], *([Span("   " * bool(at)), *line] for line in more)]
    return lines


def _headline(rungs: list[Rung], width: int) -> tuple[list[Line], list[Line]]:
    """The formula, then the numbers and the result: of the first order that does any work."""
    equations = [rung.equations[0] for rung in rungs]
    passed_on = [lower.name for lower in equations[1:]]
    working = next(each for each in equations if each.expression.name not in passed_on)
    name, formula, *numbers = TEXT.steps(working)
    if working is not equations[0]:
        formula = f"{name} = {formula}"
    if not numbers:
        return [], _equation([formula], width)
    first, *more = _equation(numbers, width - 2)
    return wrap(_names_whole(formula), width, "accent", 2), [[Span("= ", "dim"), *first], *more]


def _ladder(token: TokenExplanation, width: int) -> list[Line]:
    if len(token.rungs) < 2:
        return []
    names, rows = export.ladder(token)
    layout = [
        Column(title, widest(cells, len(title), 24), right=True, spare=_SPARE.get(name, 0))
        for name, title, *cells in zip(names, (_SHORT.get(n, n) for n in names), *rows, strict=True)
    ]
    layout[1] = Column(names[1], 12, stretch=True, keep_end=True)
    columns = Columns(width, *layout, gap=2 if width > _NARROW else 1)
    return [columns.head, *(columns.row(*row[:-1], Span(row[-1], "strong")) for row in rows)]


def _mass_bar(mass: Mass | None, width: int) -> list[Line]:
    if mass is None:
        return []
    seen = ">99.9%" if 0 < mass.moved < 0.001 else figures.percent(1 - mass.moved)
    left, right = (
        f"seen {seen} ",
        f" {figures.percent(mass.moved)} unseen",
    )
    cells = max(4, width - 26)
    kept = round(cells * (1 - mass.moved))
    bar = [Span("█" * kept, "bar"), Span("░" * (cells - kept), "warn")]
    return [[Span(left, "dim"), *bar, Span(right, "dim")]]


def _paragraphs(notes: list[str], width: int, role: str) -> list[Line]:
    return [line for note in notes for line in wrap(note, width, role)]


def _table(token: TokenExplanation) -> Table:
    return Table(*export.ladder(token))


def brief(view: View, room: Room) -> Content:
    """The most telling lines first, for a small pane."""
    if view.blank:
        return _about_the_method(view, room)
    token, width = view.why, room.width
    formula, numbers = _headline(token.rungs, width) if token.rungs else ([], [])
    ladder = _ladder(token, width)
    for needed in (numbers + ladder, numbers):
        if len(needed) <= room.height < min(6, len(formula + needed)):
            formula = []
    rows = formula + numbers
    notes = token.notes * (view.focus != view.half_typed or not token.rungs)
    notes += [note for rung in token.rungs for note in rung.notes]
    rest = _paragraphs(list(dict.fromkeys(notes)), width, "warn")
    rest += _paragraphs([str(token.mass)] if token.mass else [], width, "")
    for rung in token.rungs[:1]:
        for equation in rung.equations[1:] * (len(token.rungs) < 2) + rung.asides:
            rest += _equation(TEXT.steps(equation), width, "dim")
        rest += _paragraphs(rung.remarks, width, "dim")
    # The ladder's heading alone would say nothing.
    rows += rest + ladder if len(rows) + 1 == room.height and rest else ladder + rest
    bar = _mass_bar(token.mass, width) * (len(rows) < room.height)
    more = [Span("/why shows every step", "dim", "/why")]
    return Content(_title(view), rows + bar, note=more, subject=token.context)


def full(view: View, room: Room) -> Content:
    if view.blank:
        return _about_the_method(view, room)
    token, width = view.why, room.width
    rows = _paragraphs(token.notes, width, "warn")
    for rung in token.rungs:
        if len(token.rungs) > 1:
            rows.append(
                [Span(f"Order {rung.order}" if rung.order else "Below the unigrams", "head")]
            )
        for equation in rung.equations:
            rows += _equation(TEXT.steps(equation), width)
        for equation in rung.asides:
            rows += _equation(TEXT.steps(equation), width, "dim")
        rows += _paragraphs(rung.remarks, width, "dim") + _paragraphs(rung.notes, width, "warn")
    legend = [f"{name}: {name.symbol.meaning}" for name in export.legend([token])]
    mass = _paragraphs([str(token.mass)] if token.mass else [], width, "")
    for block in (
        _ladder(token, width),
        mass + _mass_bar(token.mass, width),
        [line for entry in legend for line in wrap(entry, width, "dim", 2)],
    ):
        rows += [[], *block] if block else []
    return Content(_title(view), rows, table=lambda: _table(token), subject=token.context)
