"""A question of the quiz; then its verdict and working; and at the end, the marks."""

from smoothlab.exercises import (
    TOPICS,
    Grade,
    Mark,
    marked_sentences,
    working,
    written_answer,
)
from smoothlab.output import Table
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.panes.layout import Look, laid_out
from smoothlab_tui.panes.lines import Line, Span, paragraphs, wrap
from smoothlab_tui.panes.why import equation_lines
from smoothlab_tui.reports import marks
from smoothlab_tui.reports.report import Report
from smoothlab_tui.session.quiz import Quiz
from smoothlab_tui.session.view import View

_ROLES = {Grade.RIGHT: "good", Grade.WRONG: "bad", Grade.BLANK: "warn"}
_ROOMY = 20  # Rows at which blank lines can be spared.


def quiz(view: View, room: Room) -> Content:
    if (quiz := view.state.quiz) is None:
        return saying("Quiz", room, "/quiz asks questions on a small corpus, and marks them.")
    if quiz.finished:
        return _marks(quiz, room)
    sheet, question, width = quiz.sheet, quiz.question, room.width
    topic = TOPICS[question.method]
    blocks = [wrap(question.wording, width, "strong")]
    if quiz.mark:
        lines = working(sheet, question)
        blocks += [_verdict(quiz.mark, width), paragraphs(lines.remarks, width, "dim")]
        blocks[-1] += [row for steps in lines.equations for row in equation_lines(steps, width)]
    sentences = (sentence.replace(" ", "\xa0") for sentence in marked_sentences(sheet))
    is_roomy = room.height >= _ROOMY
    blocks.append(paragraphs(sentences if is_roomy else ["  ".join(sentences)], width))
    if not quiz.mark:
        formulas = paragraphs(topic.formulas, width, "accent", 2)
        blocks.append(formulas + paragraphs(filter(None, [topic.terms]), width))
        # V comes first, since that is where courses differ most.
        blocks.append(paragraphs(reversed(topic.conventions), width, "dim"))
    gap: list[Line] = [[]] if is_roomy else []
    rows = [row for block in blocks for row in gap + block][len(gap) :]
    title = f"Question {question.number} of {len(sheet.questions)}: {topic.title}"
    note = [Span(f"{quiz.right} right so far", "dim")] if quiz.marks else []
    return Content(title, rows, note=note, subject=(question.subject, len(quiz.marks)))


def _verdict(mark: Mark, width: int) -> list[Line]:
    opening = {Grade.RIGHT: "Right: ", Grade.WRONG: f"Not {mark.given}, but "}
    said = opening.get(mark.verdict, "It is ") + written_answer(mark.question)
    slip = wrap(f"Your likely slip: {mark.note}", width, "warn") if mark.note else []
    return wrap(said, width, _ROLES[mark.verdict]) + slip


def _marks(quiz: Quiz, room: Room) -> Content:
    columns = marks.answers(list(quiz.marks)).columns
    table = Table(*(column for column in columns if column.name != "student"))
    return laid_out(
        Report(f"Quiz: {quiz.right} of {len(quiz.marks)} right", table),
        room,
        Look(8),
        Look(8, most=12),
        Look(8, most=12),
        Look(7, lambda at: _ROLES[quiz.marks[at].verdict]),
        Look(10, "dim", stretch=True),
        note=[Span("/quiz asks more · esc leaves", "dim", "/quiz")],
    )
