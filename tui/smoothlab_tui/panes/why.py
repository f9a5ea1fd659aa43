"""The arithmetic of the word under the cursor."""

import re

from smoothlab import Model
from smoothlab.explanation import TEXT, Mass, Rung, TokenExplanation, export, parts_of, worked_out
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.layout import Layout, Look
from smoothlab_tui.panes.lines import Line, Span, length, paragraphs, wrap
from smoothlab_tui.panes.parts import part_lines
from smoothlab_tui.reports import figures
from smoothlab_tui.reports.report import Report, letter
from smoothlab_tui.session.view import View

_SPARE = {"order": 3, "total": 2, "discount": 1, "kept": 1}
_NARROW = 60
_SHORT = {"order": "n", "continuation": "contexts", "contribution": "adds"}


def _title(model: Model, token: TokenExplanation) -> str:
    context = token.context
    given = f" | {' '.join(context.history)}" if context.history else ""
    return f"Why: {letter(model)}({context.word}{given})"


def _about_the_method(view: View, room: Room) -> Content:
    method = view.model.method
    rows = wrap(method.summary, room.width)
    rows += paragraphs((f"{p.name}: {p.help}" for p in method.parameters), room.width, "dim", 2)
    rows += paragraphs(view.model.notes, room.width, "warn")
    return Content(method.title, rows)


def _names_whole(formula: str) -> str:
    """So that a line never breaks inside a name such as c(like mathematics)."""
    return re.sub(r"(?<=[^\s(])\([^()]*\)", lambda name: name[0].replace(" ", "\xa0"), formula)


def equation_lines(steps: list[str], width: int, role: str = "") -> list[Line]:
    """Steps run on while they fit, and the last is the result."""
    lines: list[Line] = []
    for at, step in enumerate(steps):
        style = role or ("" if at < len(steps) - 1 else "bad" if step == "0" else "result")
        equals = " = " if at else ""
        part = [Span(equals, "dim"), Span(step, style)]
        if lines and length(lines[-1] + part) <= width:
            lines[-1] += part
        else:
            first, *more = wrap(_names_whole(step), width - len(equals), style, 2)
            lines += [[part[0], *first], *([Span(" " * len(equals)), *line] for line in more)]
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
        return [], equation_lines([formula], width)
    first, *more = equation_lines(numbers, width - 2)
    return wrap(_names_whole(formula), width, "accent", 2), [[Span("= ", "dim"), *first], *more]


def _joint(token: TokenExplanation, width: int) -> list[Line]:
    """The textbook's Good-Turing figure, as plainly as the normalised one."""
    if not token.joint:
        return []
    _, _, *numbers = TEXT.steps(token.joint)
    return equation_lines(["joint r*/N", *numbers], width)


def _ladder(token: TokenExplanation, width: int) -> list[Line]:
    if len(token.rungs) < 2:
        return []
    if parts := parts_of(token):
        return part_lines(parts, width)
    table = figures.one_format_each(export.ladder(token))
    names = [column.name or "" for column in table.columns]
    looks = [Look(spare=_SPARE.get(name, 0), title=_SHORT.get(name)) for name in names]
    looks[1], looks[-1] = Look(12, stretch=True, keep_end=True), looks[-1]._replace(role="strong")
    layout = Layout(table, width, looks, gap=2 if width > _NARROW else 1)
    return [layout.head, *map(layout.row, range(len(table)))]


def _mass_bar(mass: Mass | None, width: int) -> list[Line]:
    if mass is None:
        return []
    seen = ">99.9%" if 0 < mass.moved < 0.001 else figures.percent(1 - mass.moved)
    left, right = f"seen {seen} ", f" {figures.percent(mass.moved)} unseen"
    cells = max(4, width - 26)
    kept = round(cells * (1 - mass.moved))
    bar = [Span("█" * kept, "bar"), Span("░" * (cells - kept), "warn")]
    return [[Span(left, "dim"), *bar, Span(right, "dim")]]


def brief(view: View, room: Room) -> Content:
    if view.blank:
        return _about_the_method(view, room)
    return of_token(view.model, view.why, room, view.focus == view.half_typed)


def of_token(
    model: Model, token: TokenExplanation, room: Room, half_typed: bool = False
) -> Content:
    """The most telling lines first, for a small pane."""
    width = room.width
    formula, numbers = _headline(token.rungs, width) if token.rungs else ([], [])
    if parts_of(token):  # In a small pane, the part that adds most says more than their sum.
        steps = ["the sum of P × weight over the parts", TEXT.decimal(token.probability)]
        formula, numbers = [], equation_lines(steps, width) if room.height > 4 else []
    numbers, ladder = numbers + _joint(token, width), _ladder(token, width)
    for needed in (numbers + ladder, numbers):
        if len(needed) <= room.height < min(6, len(formula + needed)):
            formula = []
    rows = formula + numbers
    notes = [] if half_typed and token.rungs else [*token.notes]
    notes += [note for rung in token.rungs for note in rung.notes]
    rest = paragraphs(list(dict.fromkeys(notes)), width, "warn")
    rest += paragraphs([str(token.mass)] if token.mass else [], width, "")
    for rung in token.rungs[:1]:
        for equation in rung.asides if token.rungs[1:] else rung.equations[1:] + rung.asides:
            if equation is not token.joint:
                rest += equation_lines(TEXT.steps(equation), width, "dim")
        rest += paragraphs(rung.remarks, width, "dim")
    # The ladder's heading alone would say nothing.
    rows += rest + ladder if len(rows) + 1 == room.height and rest else ladder + rest
    bar = _mass_bar(token.mass, width) if len(rows) < room.height else []
    more = [Span("/why shows every step", "dim", "/why")]
    return Content(_title(model, token), rows + bar, note=more, subject=token.context)


def full(view: View, room: Room) -> Content:
    if view.blank:
        return _about_the_method(view, room)
    token, width = view.why, room.width
    rows = paragraphs(token.notes, width, "warn")
    rows += wrap(export.JOINT_NOTE, width) if token.joint else []
    ladder = _ladder(token, width)
    if parts_of(token):  # Their table says more than the long sums do.
        rows, ladder = [*rows, *ladder, []], []
    for rung in worked_out(token):
        if len(token.rungs) > 1:
            rows.append([Span(rung.title, "head")])
        for equation in rung.equations:
            rows += equation_lines(TEXT.steps(equation), width)
        for equation in rung.asides:
            rows += equation_lines(
                TEXT.steps(equation), width, "" if equation is token.joint else "dim"
            )
        rows += paragraphs(rung.remarks, width, "dim") + paragraphs(rung.notes, width, "warn")
    legend = [f"{name}: {name.symbol.meaning}" for name in export.legend([token])]
    mass = paragraphs([str(token.mass)] if token.mass else [], width, "")
    mass += _mass_bar(token.mass, width)
    for block in (ladder, mass, paragraphs(legend, width, "dim", 2)):
        rows += [[], *block] if block else []
    report = Report(_title(view.model, token), export.ladder(token))
    return Content(report.title, rows, report=lambda: report, subject=token.context)
