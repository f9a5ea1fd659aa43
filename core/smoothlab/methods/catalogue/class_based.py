"""Class n-grams (Brown and others, 1992): what is seen of one word serves for words like it.

    P(w | h) = (1 - λ) P(w | h) by words  +  λ P(C(w) | C(h)) × c(w) / c(C(w))

C(w) is the class of w. Both n-gram models are modified Kneser-Ney.
"""

from collections.abc import Sequence
from functools import cached_property

from smoothlab.counts.clustering import find_classes
from smoothlab.counts.counting import count_ngrams
from smoothlab.counts.counts import Counts
from smoothlab.counts.soundness import SavedArrays
from smoothlab.methods.basis import Basis
from smoothlab.methods.catalogue.modified_kneser_ney import ModifiedKneserNey
from smoothlab.methods.marks import part
from smoothlab.methods.method import Method
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, quantity
from smoothlab.methods.word_classes import MOST_CLASSES, WordClasses, usual_number
from smoothlab.support.arrays import Array, Floats
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary

WEIGHT = Symbol("λ", "the weight of the classes")
NEXT_CLASS = Symbol(
    "P(C({w}) | C({h}))", "its class's probability after the history's classes", bare="P(C({w}))"
)
COUNT = Symbol("c({w})", "how often the word occurs, or 1 if it never does")
CLASS_COUNT = Symbol("c(C({w}))", "the same, summed over the words of its class")


class ClassBased(Method):
    name, title, rank = "class-based", "Class-based", 140
    summary = "Modified Kneser-Ney over words, mixed with the same over classes of similar words."
    about = (
        "It groups words that behave alike, and counts n-grams of those groups too. What was seen"
        " of “Monday” then helps with “Tuesday”."
    )
    on_request = True
    compared_up_to = 5_000_000
    why_no_table = "ARPA has no classes"
    parameters = (
        Parameter(
            "weight",
            "the share of the class model; the word model has the rest",
            default=0.3,
            interval="[0, 1]",
            steps=(0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
        ),
        Parameter(
            "classes",
            "how many; by default twice the square root of the number of word types",
            interval=f"[1, {MOST_CLASSES}]",
            whole=True,
        ),
    )

    def formula(self, query: Query) -> Term:
        classes, words, exact = self.classes, query.words, query.exact
        in_classes = self._translated(query)
        by_class = (
            quantity(NEXT_CLASS, self._class_model.formula(in_classes).value, exact)
            * quantity(COUNT, classes.count.take(words), exact)
            / quantity(CLASS_COUNT, classes.total.take(in_classes.words), exact)
        )
        by_word = part("words", self._word_model.formula(query), method=self._word_model)
        weight = quantity(WEIGHT, self.values["weight"], exact)
        return (1 - weight) * by_word + weight * part(
            "classes", by_class, lambda: classes.remark(words[0])
        )

    def next_row(self, query: Query) -> Floats:
        next_class = self._class_model.distribution(self._translated(query))
        by_class = next_class.take(self.classes.class_of) * self.classes.share
        weight: float = self.values["weight"]
        return (1 - weight) * self._word_model.distribution(query) + weight * by_class

    def _translated(self, query: Query) -> Query:
        return query.translated(self._class_model.counts, query.order, self.classes.class_of)

    @cached_property
    def classes(self) -> WordClasses:
        return WordClasses(self.basis, self.arrays[self._class_of])

    @cached_property
    def _word_model(self) -> Method:
        return ModifiedKneserNey(self.basis, {})

    @cached_property
    def _class_model(self) -> Method:
        names = _numbered(self.classes.ids)
        counts = Counts.unpacked(self._ngrams, self.arrays, names, self.counts.markers)
        closed = not self.classes.total[UNKNOWN]
        return ModifiedKneserNey(Basis(counts, self.order, closed), {})

    @property
    def parts(self) -> Sequence[Method]:
        return (self._word_model,)

    def prepare(self) -> None:
        super().prepare()
        self._class_model.prepare()

    def notes(self) -> list[str]:
        of_classes = (f"In the class model: {note}" for note in self._class_model.notes())
        return [*super().notes(), *of_classes]

    def check(self) -> None:
        self.require_text()

    @cached_property
    def _number(self) -> int:
        return int(self.values["classes"] or usual_number(self.counts))

    @property
    def _class_of(self) -> str:
        return f"classes{self._number}.class_of"

    @property
    def _ngrams(self) -> str:
        return f"classes{self._number}.order{self.order}"

    def array_names(self) -> list[str]:
        return [self._class_of, *Counts.packed_names(self._ngrams)]

    def build_arrays(self) -> dict[str, Array]:
        class_of = find_classes(self.counts, self._number)
        names = _numbered(int(class_of.max()) + 1)
        text = Text(names, {"tokens": class_of.take(self.counts.text.tokens)})
        counts = count_ngrams(text, names, self.order, self.counts.markers)
        return {self._class_of: class_of, **counts.packed(self._ngrams)}

    def check_arrays(self, saved: SavedArrays) -> None:
        words, most = len(self.counts.vocabulary), FIRST_WORD + self._number
        class_of = saved.require(self._class_of, "int32", length=words, low=0, high=most)
        saved.require_counts(self._ngrams, int(class_of.max()) + 1, self.order)


def _numbered(ids: int) -> Vocabulary:
    return Vocabulary(f"{number:04}" for number in range(FIRST_WORD, ids))
