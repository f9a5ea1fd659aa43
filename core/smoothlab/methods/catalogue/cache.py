"""A cache model (Kuhn and De Mori, 1990): what a document has said, it is likely to say again.

    P1(w | h) = (1 - λ1) P(w | h) by modified Kneser-Ney  +  λ1 m(w) / m(•)
    P2(w | h) = (1 - λ2) P1(w | h)                        +  λ2 m(v w) / m(v •)

and so on to trigrams, where v is the word before. m counts the document so far, and an occurrence
t tokens ago counts exp(-t / tau). A step whose history is not in memory is left out.
"""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from smoothlab.methods.catalogue.modified_kneser_ney import ModifiedKneserNey
from smoothlab.methods.marks import part
from smoothlab.methods.memory import MEMORY, Cache, Memory, WithMemory, memory_at
from smoothlab.methods.method import Method
from smoothlab.methods.parameters import Parameter
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, choose, quantity
from smoothlab.support.arrays import Floats

_NGRAMS = ("word", "bigram", "trigram")
_WEIGHTS = (0, 0.01, 0.02, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7)


class CacheModel(WithMemory):
    name, title, rank = "cache", "Cache", 150
    summary = "Modified Kneser-Ney, mixed with fading counts of the document so far."
    about = (
        "It remembers the document so far, and favours what it has just met. A name that has come"
        " once is likely to come again."
    )
    compared_up_to = 5_000_000
    why_no_table = "ARPA has no memory of the document"
    parameters = (
        Parameter(
            "tau",
            "the number of tokens over which a count fades to 1/e",
            default=200.0,
            interval="[1, 1e6]",
            steps=(10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000),
        ),
        *(
            Parameter(f"lambda{n}", f"the weight of the {ngram} cache", 0.1, "[0, 1)", _WEIGHTS)
            for n, ngram in enumerate(_NGRAMS, start=1)
        ),
        MEMORY,
    )

    def formula(self, query: Query) -> Term:
        probability = part("n-grams", self._word_model.formula(query), method=self._word_model)
        if not (self.remembers and len(query.at)):
            return probability
        memory = self._memory(query)
        counts, totals = memory.counts, memory.totals
        for row, ngram in enumerate(_NGRAMS[: self.order]):
            n = row + 1
            count = Symbol(f"m{n}({{w}})", f"the fading count of the {ngram} in this text")
            total = Symbol(f"m{n}(•)", "the same, summed over all words in its place")
            share = quantity(count, counts[row], False) / quantity(total, totals[row], False)
            weight = quantity(
                Symbol(f"λ{n}", f"the weight of the {ngram} cache"), self._weight(row), False
            )
            cached = part(f"{ngram} cache", share, partial(memory.remark, row))
            mixed = ((1 - weight) * probability + weight * cached).called(
                Symbol(f"P{n}({{w}})", f"the probability with the caches up to {ngram}s")
            )
            probability = choose(totals[row] > 0, mixed, probability)
        return probability

    def next_row(self, query: Query) -> Floats:
        row = self._word_model.distribution(query)
        if self.remembers:
            memory = self._memory(query)
            words, shares = memory.rows()
            for cache in np.flatnonzero(memory.totals).tolist():
                row *= 1 - self._weight(cache)
                row[words] += self._weight(cache) * shares[cache]
        return row

    def _weight(self, cache: int) -> float:
        return float(self.values[f"lambda{cache + 1}"])

    def _memory(self, query: Query) -> Memory:
        caches = tuple(Cache(length, self.values["tau"]) for length in range(len(_NGRAMS)))
        return memory_at(query, self.basis, caches)

    @cached_property
    def _word_model(self) -> Method:
        return ModifiedKneserNey(self.basis, {})

    @property
    def parts(self) -> Sequence[Method]:
        return (self._word_model,)
