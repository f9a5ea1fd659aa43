"""A problem sheet that is being answered, one question at a time."""

from typing import NamedTuple

from smoothlab.exercises import Grade, Mark, Question, Sheet


class Quiz(NamedTuple):
    sheet: Sheet
    marks: tuple[Mark, ...] = ()
    at: int = 0  # Past the last question, the marks are shown.

    @property
    def finished(self) -> bool:
        return self.at == len(self.sheet.questions)

    @property
    def question(self) -> Question:
        return self.sheet.questions[self.at]

    @property
    def mark(self) -> Mark | None:
        """For the question in sight, once it has been answered."""
        return self.marks[self.at] if self.at < len(self.marks) else None

    @property
    def prompt(self) -> str:
        if self.mark:
            return "Enter goes on."
        return f"Give a fraction, or {self.sheet.digits} significant figures; ? gives up."

    @property
    def right(self) -> int:
        return sum(mark.verdict is Grade.RIGHT for mark in self.marks)
