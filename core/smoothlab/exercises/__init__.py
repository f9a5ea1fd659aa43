"""Problem sheets that differ for every student, their key, and the marking of the answers."""

from smoothlab.exercises.folder import write_exercises
from smoothlab.exercises.marking import Grade, Mark, Marks, mark, mark_answer
from smoothlab.exercises.pages import marked_sentences, working, written_answer
from smoothlab.exercises.questions import DIGITS, MOST_STUDENTS, Question, Sheet, make_sheet
from smoothlab.exercises.topics import TOPICS, USUAL_METHODS

__all__ = [
    "DIGITS",
    "MOST_STUDENTS",
    "TOPICS",
    "USUAL_METHODS",
    "Grade",
    "Mark",
    "Marks",
    "Question",
    "Sheet",
    "make_sheet",
    "mark",
    "mark_answer",
    "marked_sentences",
    "working",
    "write_exercises",
    "written_answer",
]
