"""A sheet to hand out, and the key with its worked solutions."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from smoothlab.exercises.questions import Question, Sheet
from smoothlab.exercises.topics import CONVENTIONS, TOPICS, Kind
from smoothlab.explanation import TEXT, decimal, export
from smoothlab.explanation.sentence import vocabulary_contents
from smoothlab.explanation.styles import STYLES, Text
from smoothlab.output import Column, Table

_SPREADSHEETS = (
    "In a spreadsheet, type = before a fraction, or it may be turned into a date. "
    "Your rows of the answer table are those of student {}."
)


class Working(NamedTuple):
    remarks: list[str]
    equations: list[list[str]]  # Each as steps that are equal.


def marked_sentences(sheet: Sheet) -> list[str]:
    return [f"<s> {sentence} </s>" for sentence in sheet.sentences]


def sheet_page(page: Text, sheet: Sheet) -> str:
    sections = [
        [
            page.heading(f"N-gram exercises: student {sheet.student}", depth=0),
            page.sentences([sheet.rule, _SPREADSHEETS.format(sheet.student)]),
        ],
        [page.heading("Your corpus"), page.listing(marked_sentences(sheet))],
        [page.heading("Conventions"), page.sentences(CONVENTIONS)],
    ]
    for method, questions in groupby(sheet.questions, lambda question: question.method):
        topic = TOPICS[method]
        formulas = [list(map(page.notation.typed, each.split(" = "))) for each in topic.formulas]
        asked = [f"Question {question.number}. {question.wording}" for question in questions]
        terms = [topic.terms] if topic.terms else []
        sections.append(
            [page.heading(topic.title), page.equations(formulas), page.sentences(terms + asked)]
        )
    return page.page(sections)


def key_page(page: Text, sheets: Sequence[Sheet], seed: int) -> str:
    about = f"Made with seed {seed}. Keep the seed to yourself: it gives every answer."
    sections = [[page.heading("Key to the n-gram exercises", depth=0), page.sentences([about])]]
    for sheet in sheets:
        corpus = page.listing(marked_sentences(sheet))
        answers = Table(
            Column("question", "question", [each.number for each in sheet.questions], str),
            Column("method", "method", [each.method for each in sheet.questions]),
            Column("answer", "answer", list(map(written_answer, sheet.questions))),
        )
        sections.append(
            [page.heading(f"Student {sheet.student}", depth=0), corpus, page.table(answers)]
        )
        sections += [_solution(page, sheet, question) for question in sheet.questions]
    return page.page(sections)


def written_answer(question: Question) -> str:
    exact = "" if isinstance(question.answer, float) else f"{question.answer} = "
    return exact + decimal(question.answer)


def _solution(page: Text, sheet: Sheet, question: Question) -> list[str]:
    remarks, equations = working(sheet, question, page)
    return [
        page.heading(f"Question {question.number}. {TOPICS[question.method].title}"),
        page.sentences([question.wording, *remarks]),
        page.equations(equations),
        page.sentences([f"Answer: {written_answer(question)}"]),
    ]


def working(sheet: Sheet, question: Question, page: Text = STYLES["text"]) -> Working:
    """The arithmetic that `explain` gives, as far as the question needs it."""
    explanation = sheet.model(question).explain(question.subject)
    if question.kind is Kind.JOINT:
        return Working([], list(map(page.notation.steps, explanation[0].rungs[0].asides[:2])))
    remarks = [f"{vocabulary_contents(explanation.method.basis)}."]
    rungs = [rung for token in explanation for rung in token.rungs]
    equations = [page.notation.steps(each) for rung in rungs for each in rung.equations]
    if len(explanation) > 1:
        equations.append(list(export.product(page, explanation)))
    if question.kind is Kind.PERPLEXITY:
        inverse = TEXT.number(1 / (explanation.score.fraction or 1))
        remarks.append(f"1/P is {inverse}, and n is {len(explanation)}.")
    return Working(remarks, equations)
