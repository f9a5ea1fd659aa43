"""One student's corpus and questions, which depend only on the seed and the student."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, pairwise
from random import Random
from typing import Any, NamedTuple

from smoothlab.corpus import Corpus
from smoothlab.errors import SettingError, one_of
from smoothlab.exercises.grammar import Sentence, draw_corpus, recombined
from smoothlab.exercises.topics import TOPICS, USUAL_METHODS, Kind
from smoothlab.explanation import Explanation, Number
from smoothlab.model.model import Model
from smoothlab.training import train

DIGITS = 3  # The significant figures that a decimal needs, unless the sheet says otherwise.
MOST_STUDENTS = 999

_TIDY_DENOMINATOR = 500
_MOST_TRIES = 6
_ON_THE_SHEET = (0, Fraction(2, 5), Fraction(1, 2), Fraction(4, 5), 1)  # So never an answer.
_WORDING = {
    Kind.SENTENCE: "What is the probability of the sentence “{}”? Include its end marker.",
    Kind.PERPLEXITY: "What is the perplexity of the sentence “{}”? It is 1/P to the power 1/n, "
    "where n counts the words and the end marker.",
}


class Question(NamedTuple):
    number: int
    settings: Mapping[str, Any]  # For `smoothlab.train`.
    kind: Kind
    subject: str  # A sentence, or `P(word | history)`.
    answer: Number  # A Fraction, unless it is a perplexity.

    @property
    def method(self) -> str:
        return str(self.settings["method"])

    @property
    def wording(self) -> str:
        return _WORDING.get(self.kind, "What is {}?").format(self.subject)


@dataclass(frozen=True)
class Sheet:
    student: int
    sentences: tuple[str, ...]
    questions: tuple[Question, ...]
    digits: int = DIGITS

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(list(self.sentences))

    @property
    def rule(self) -> str:
        return (
            f"Give a fraction, or a decimal that is right to {self.digits} significant figures. "
            "Round only at the end."
        )

    def model(self, question: Question) -> Model:
        return train(self.corpus, **question.settings)


def make_sheet(seed: int, student: int, methods: Iterable[str] = (), digits: int = DIGITS) -> Sheet:
    """Choosing other methods changes neither the corpus nor the questions on those that stay."""
    chosen = {one_of("method for exercises", name, TOPICS) for name in methods} or USUAL_METHODS
    if not 1 <= digits <= 10:
        raise SettingError(f"Can't ask for {digits} significant figures. Give from 1 to 10.")
    sentences = draw_corpus(Random(f"{seed} {student}"))
    lines = tuple(map(" ".join, sentences))
    corpus, questions = Corpus(list(lines)), list[Question]()
    for method in filter(chosen.__contains__, TOPICS):
        settings = {"method": method, "order": 2, **TOPICS[method].settings}
        model, random = train(corpus, **settings), Random(f"{seed} {student} {method}")
        for kind in TOPICS[method].kinds:
            subjects = _subjects(kind, sentences, "P" if model.method.normalised else "S")
            random.shuffle(subjects)
            subject, answer = _tidiest(_answered(model, kind, subjects))
            questions.append(Question(len(questions) + 1, settings, kind, subject, answer))
    return Sheet(student, lines, tuple(questions), digits)


def _subjects(kind: Kind, corpus: tuple[Sentence, ...], letter: str) -> list[str]:
    counts = Counter(chain(*corpus))
    if kind is Kind.JOINT:
        return [f"P({word})" for word, r in counts.items() if r + 1 in counts.values()]
    if kind is Kind.PERPLEXITY:
        return list(map(" ".join, corpus))
    if kind is Kind.SENTENCE:
        return [" ".join(sentence) for sentence in recombined(corpus) if sentence not in corpus]
    seen = {pair for sentence in corpus for pair in pairwise(("<s>", *sentence))}
    pairs = [(history, word) for history in ("<s>", *counts) for word in counts if word != history]
    return [f"{letter}({w} | {h})" for h, w in pairs if ((h, w) in seen) == (kind is Kind.SEEN)]


def _answered(model: Model, kind: Kind, subjects: list[str]) -> Iterator[tuple[str, Number]]:
    for subject in subjects:
        if (answer := answer_from(model.explain(subject), kind)) not in _ON_THE_SHEET:
            yield subject, answer


def _tidiest(candidates: Iterable[tuple[str, Number]]) -> tuple[str, Number]:
    """The first whose answer is tidy; or else the best of a few."""
    tried: dict[tuple[str, Number], int] = {}
    for subject, answer in candidates:
        below = tried[subject, answer] = answer.denominator if isinstance(answer, Fraction) else 1
        if below <= _TIDY_DENOMINATOR or len(tried) == _MOST_TRIES:
            break
    return min(tried, key=tried.__getitem__)


def answer_from(explanation: Explanation, kind: Kind) -> Number:
    if kind is Kind.PERPLEXITY:
        return explanation.score.perplexity
    if kind is Kind.JOINT and (joint := explanation[0].joint):
        return joint.value
    exact = explanation.score.fraction
    return explanation.score.probability if exact is None else exact
