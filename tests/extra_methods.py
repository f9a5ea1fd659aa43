"""Methods unlike an n-gram table, to show that what holds for the catalogue holds for any."""

from contextlib import contextmanager
from functools import cached_property

import numpy as np

import smoothlab
from smoothlab.counts.counting import count_ngrams
from smoothlab.counts.counts import Counts
from smoothlab.methods.basis import Basis
from smoothlab.methods.catalogue.kneser_ney import KneserNey
from smoothlab.methods.catalogue.witten_bell import WittenBell
from smoothlab.methods.marks import part
from smoothlab.methods.method import Method, Source
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.single_order import SingleOrder
from smoothlab.methods.terms import Symbol, choose, quantity
from smoothlab.text.stream import Text
from smoothlab.text.vocabulary import FIRST_WORD, Vocabulary


class Cache(WittenBell):
    """A quarter from the document's words so far. It inherits shortcuts that it must not use."""

    name, title, rank = "test-cache", "Cache", 1001
    remembers = True

    def formula(self, query):
        spans = zip(query.document_start, query.at, strict=True)
        before = [query.stream[start:at] for start, at in spans]
        before = [words[words >= FIRST_WORD] for words in before]
        seen = np.array([sum(words == w) for words, w in zip(before, query.words, strict=True)])
        total = np.array(list(map(len, before)))
        recent = quantity(Symbol("m({w})"), seen, query.exact) / quantity(
            Symbol("M"), total, query.exact
        )
        cache = part("cache", recent, lambda: f"Seen {seen[0]} times in this text.")
        ngrams = super().formula(query)
        return choose(total > 0, ngrams * 3 / 4 + cache / 4, ngrams)


class Classes(Method):
    """P(class | classes) P(word | class), where a class is the odd ids or the even ones."""

    name, title, rank, summary = "test-classes", "Classes", 1002, ""
    vocabulary = Vocabulary(["even", "odd"])

    @property
    def prefix(self):
        return f"classes{self.order}"

    def array_names(self):
        return ["class_of", *Counts.packed_names(self.prefix)]

    def build_arrays(self):
        class_of = np.arange(len(self.counts.vocabulary), dtype=np.int32)
        class_of[FIRST_WORD:] = FIRST_WORD + class_of[FIRST_WORD:] % 2
        text = Text(self.vocabulary, {"tokens": class_of[self.counts.text.tokens]})
        counts = count_ngrams(text, self.vocabulary, self.order, self.counts.markers)
        return {"class_of": class_of, **counts.packed(self.prefix)}

    def check_arrays(self, saved):
        words, classes = len(self.counts.vocabulary), len(self.vocabulary)
        saved.require("class_of", "int32", length=words, low=0, high=classes)
        saved.require_counts(self.prefix, classes, self.order)

    @cached_property
    def of_classes(self):
        counts = Counts.unpacked(self.prefix, self.arrays, self.vocabulary, self.counts.markers)
        unused = self.basis.size - self.basis.outcome_count
        classes = len(set(self.arrays["class_of"][self.basis.outcomes]))
        return WittenBell(Basis(counts, self.order, False, classes + max(0, unused)), {})

    def formula(self, query):
        class_of, inner = self.arrays["class_of"], self.of_classes
        classes = query.translated(inner.counts, query.order, class_of)
        members = quantity(Symbol("size"), np.bincount(class_of)[classes.words], query.exact)
        return part("classes", inner.formula(classes) / members, lambda: "By its class.", inner)


class Mixture(Method):
    name, title, rank, summary = "test-mixture", "Mixture", 1003, ""
    parameters = (
        Parameter("weights", "each part's", ((2, 1, 1),), "(0, inf)", table=True, bulky=True),
    )

    @cached_property
    def parts(self):
        return [method(self.basis, {}) for method in (KneserNey, Cache, Classes)]

    def formula(self, query):
        a, b, c = (
            quantity(Symbol(f"w{n}"), weight, query.exact, Source("weights", 0, n))
            for n, weight in enumerate(self.values["weights"][0])
        )
        x, y, z = (part(each.title, each.formula(query), method=each) for each in self.parts)
        return (a * x + b * y + c * z) / (a + b + c)

    def free_values(self):
        return {"weights": (self.values["weights"], ((100.0,) * 3,))}


class ById(SingleOrder):
    """Unseen words with one count differ, which `SingleOrder`'s shortcut doesn't allow for."""

    name, title, rank, summary = "test-ids", "By id", 1004, ""

    def conditional(self, g):
        ids = np.flatnonzero(self.basis.outcomes)
        unused = max(0, self.basis.size - len(ids))
        share = g.quantity(Symbol("id"), g.words) / g.quantity(Symbol("ids"), ids.sum() + unused)
        return (g.count + share) / (g.total + 1)


EXTRA = {method.name: method for method in (Cache, Classes, Mixture, ById)}


@contextmanager
def registered():
    smoothlab.all_methods().update(EXTRA)
    try:
        yield
    finally:
        smoothlab.all_methods.cache_clear()
