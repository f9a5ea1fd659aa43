"""Many simple models, mixed by weights that depend on the history alone.

    P(w | h) = the sum over parts k of g_k(h) P_k(w | h),   g(h) = softmax(prior(h) + W x(h))

x says how much evidence each part has here. Without tuning, W is 0. The parts are listed in
methods/ensemble/panel.py.
"""

import math
from functools import cached_property, partial, reduce
from operator import add

import numpy as np

from smoothlab.counts.clustering import NEVER_COMPILED, find_classes
from smoothlab.counts.counts import Counts
from smoothlab.counts.soundness import SavedArrays
from smoothlab.counts.trie import search_rows
from smoothlab.counts.walking import slices
from smoothlab.errors import SettingError
from smoothlab.methods.basis import Basis
from smoothlab.methods.ensemble.chains import (
    Chain,
    Chains,
    ChainTable,
    check_chains,
    clusterings,
    count_chains,
    each_that_fits,
)
from smoothlab.methods.ensemble.gate import fit_gate, weights
from smoothlab.methods.ensemble.panel import (
    CHAINS,
    FEATURES,
    GROUPS,
    NAMES,
    PARTS,
    Panel,
    consulted,
    opinions,
    without_memory,
)
from smoothlab.methods.ensemble.passages import (
    LONGEST,
    Passages,
    Postings,
    check_passages,
    count_passages,
)
from smoothlab.methods.ensemble.topic import Topics
from smoothlab.methods.marks import part
from smoothlab.methods.memory import MEMORY, WithMemory
from smoothlab.methods.parameters import Parameter, Value
from smoothlab.methods.query import Query
from smoothlab.methods.terms import Symbol, Term, quantity
from smoothlab.support.arrays import Array, Floats
from smoothlab.support.caching import remembered
from smoothlab.support.kernels import WORTH_COMPILING
from smoothlab.support.memory import require_memory
from smoothlab.support.sparse import Entries
from smoothlab.text.vocabulary import END

WEIGHT = Symbol("g", "the weight, after this history, of the part that it multiplies")

_FEWEST_CHAINS = 3
_CHAIN_TOKENS = 80_000_000  # The most of tokens times chains.
_CHAIN_BYTES, _WORKING_BYTES = 35, 90  # For each token.
_TOPIC_TOKENS = 6_000_000  # Beyond these, judging the topic is too slow.
_TOPIC_WORDS = 150_000
_MOST_HELD = 1 << 18  # Tokens whose opinions are held at once, and so the most to tune on.
_FULL_CLASSES = 1_000_000  # Tokens. A smaller corpus has fewer classes than a chain asks for.


def _gate(name: str, meaning: str) -> Parameter:
    return Parameter(name, meaning, interval="[-1e6, 1e6]", table=True, bulky=True)


class Ensemble(WithMemory):
    name, title, rank = "ensemble", "Ensemble", 160
    summary = "Word and class n-grams, the topic and the document so far, weighted by the history."
    about = (
        "It asks several models at once: of words, of classes, of the topic and of the document "
        "so far. It learns how far to trust each, after each kind of history."
    )
    compared_up_to = 1_500_000
    why_no_table = "ARPA has no classes and no memory of the document"
    parameters = (
        MEMORY,
        _gate("gate", "how each part's weight depends on the history; tuning sets it"),
        _gate("sentence_gate", "the same, for memory=off"),
    )

    def formula(self, query: Query) -> Term:
        if not len(query.at):
            return Term("number", np.zeros(0))
        if len(query.at) > _MOST_HELD:
            blocks = map(query.part, slices(0, len(query.at), _MOST_HELD))
            return Term("number", np.concatenate([self.formula(each).value for each in blocks]))
        said = opinions(query, self._panel)
        shares = weights(said, self._gate)
        if len(query.at) > 1:  # Only one token at a time is explained.
            return Term("number", (shares * said.probabilities).sum(axis=0))
        remark, sums = consulted(query, self._panel).remark, []
        for group, members in GROUPS.items():
            terms = [
                quantity(WEIGHT, shares[k], False)
                * part(NAMES[k], Term("number", said.probabilities[k]), partial(remark, k))
                for k in members
                if shares[k, 0]
            ]
            if terms:
                symbol = Symbol(f"Σ[{group}]", "what the parts of that kind contribute")
                sums.append(reduce(add, terms).called(symbol))
        return reduce(add, sums)

    def next_row(self, query: Query) -> Floats:
        consultation = consulted(query, self._panel)
        return consultation.row(weights(consultation.opinions, self._gate)[:, 0])

    def fit(self, query: Query) -> dict[str, Value]:
        """Both gates, so that memory can be turned off afterwards."""
        query = query if len(query.at) <= _MOST_HELD else query.part(slice(_MOST_HELD))
        said = opinions(query, self._panel)
        gates = {"sentence_gate": fit_gate(without_memory(said))}
        if self.remembers:
            gates["gate"] = fit_gate(said, opinions(_as_short_documents(query), self._panel))
        return self.given | {name: tuple(map(tuple, gate.tolist())) for name, gate in gates.items()}

    @cached_property
    def _gate(self) -> Floats | None:
        table = self.values["gate" if self.remembers else "sentence_gate"]
        return None if table is None else np.array(table)

    def check(self) -> None:
        self.require_text()
        for name in self.given.keys() - {"memory"}:
            if list(map(len, self.values[name])) != [FEATURES] * PARTS:
                raise SettingError(
                    f"{name} takes {PARTS} rows of {FEATURES} numbers. "
                    "Leave it out, or let tuning set it."
                )

    # Which parts a corpus has.

    @cached_property
    def _chains(self) -> tuple[Chain, ...]:
        tokens = self.counts.tokens
        room = _CHAIN_TOKENS // tokens if tokens >= NEVER_COMPILED else _FEWEST_CHAINS
        return CHAINS[: max(1, room)]

    @property
    def _has_topics(self) -> bool:
        fits = self.counts.tokens <= _TOPIC_TOKENS and len(self.counts.vocabulary) <= _TOPIC_WORDS
        return self.remembers and fits and self.counts.tokens >= NEVER_COMPILED

    def notes(self) -> list[str]:
        lacks_topics = self.remembers and not self._has_topics
        if self._chains == CHAINS and not lacks_topics:
            return super().notes()
        used = [chain.name for chain in self._chains] + (["the caches"] if self.remembers else [])
        size = "small" if self.counts.tokens < NEVER_COMPILED else "large"
        note = f"On a corpus this {size}, the ensemble has only these parts: {'; '.join(used)}."
        return [note, *super().notes()]

    @cached_property
    def _panel(self) -> Panel:
        self.arrays  # noqa: B018
        return _panel(self.counts, self.basis, self._chains, self.remembers, self._has_topics)

    def prepare(self) -> None:
        super().prepare()
        panel = self._panel
        if self.counts.tokens >= NEVER_COMPILED:
            _warm(panel)

    # Its own arrays.

    def array_names(self) -> list[str]:
        names = _chain_names(self.order, self._chains)
        return names + _passage_names(self.order) if self._has_topics else names

    def build_arrays(self) -> dict[str, Array]:
        counts, names, built = self.counts, _chain_names(self.order, self._chains), {}
        if not (names[0] in counts.extras or names[0] in counts.arrays):
            require_memory(
                counts.tokens * (_WORKING_BYTES + _CHAIN_BYTES * len(self._chains)),
                "Building the ensemble",
                "Try a lower --order, or a part of the text.",
            )
            scale = min(1, math.sqrt(counts.tokens / _FULL_CLASSES))
            numbers = [math.ceil(int(number) * scale) for number in clusterings(self._chains)]
            finding = partial(find_classes, counts)
            class_of = np.array(each_that_fits(finding, numbers, counts, "Finding classes"))
            table = count_chains(counts, self.order, self._chains, class_of)
            built = dict(zip(names, [class_of.ravel(), *table], strict=True))
        if self._has_topics:
            postings = count_passages(counts, min(self.order, LONGEST))
            built |= dict(zip(_passage_names(self.order), postings, strict=True))
        return built

    def check_arrays(self, saved: SavedArrays) -> None:
        name, *names = _chain_names(self.order, self._chains)
        ids, rows = len(self.counts.vocabulary), len(clusterings(self._chains))
        class_of = saved.require(name, "int32", length=rows * ids, low=0, high=ids + 1)
        check_chains(saved, names, self._chains, class_of.reshape(rows, ids))
        if self._has_topics:
            check_passages(saved, _passage_names(self.order), self.counts, min(self.order, LONGEST))


def _as_short_documents(query: Query) -> Query:
    """An eighth of it again, a sentence at a time, or a gate would never meet an empty memory."""
    at = query.at[: len(query.at) // 8 + 1]
    starts = np.flatnonzero(query.stream[: at[-1]] == END) + 1
    return Query(query.trie, query.order, query.stream, at, documents=starts)


def _chain_names(order: int, chains: tuple[Chain, ...]) -> list[str]:
    return [f"ensemble{order}.{len(chains)}.{name}" for name in ("class_of", *ChainTable._fields)]


def _passage_names(order: int) -> list[str]:
    return [f"passages{min(order, LONGEST)}.{name}" for name in Postings._fields]


@remembered
def _panel(
    counts: Counts, basis: Basis, chains: tuple[Chain, ...], remembers: bool, has_topics: bool
) -> Panel:
    """Shared by models that differ only in their gates, and so is what it says of a query."""
    class_of, *table = (counts.extras[name] for name in _chain_names(basis.order, chains))
    class_of = class_of.reshape(-1, len(counts.vocabulary))
    topics = None
    if has_topics:
        postings = Postings(*(counts.extras[name] for name in _passage_names(basis.order)))
        topics = Topics(basis, Passages(counts, postings))
    return Panel(basis, Chains(basis, chains, class_of, ChainTable(*table)), remembers, topics)


@remembered
def _warm(panel: Panel) -> None:
    """Load the kernels, which a keystroke is too small to do, and too slow without."""
    table, nothing = panel.chains.table, np.zeros(0, np.int32)
    unseen = np.zeros(WORTH_COMPILING // 8, np.int32)
    search_rows(table.first_child, table.outcome, unseen, unseen)
    Entries(table.outcome, table.own).dot(nothing, nothing, np.zeros(0), WORTH_COMPILING)
