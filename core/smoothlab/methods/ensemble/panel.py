"""The ensemble's parts, consulted together.

They come in four groups, always in this order: chains, chains lifted by the topic, caches, and
n-grams of similar training passages. A part that is not built, or has nothing to go on, is silent.
"""

from dataclasses import dataclass

import numpy as np

from smoothlab.methods.basis import Basis
from smoothlab.methods.ensemble.chains import Chain, Chains, Found
from smoothlab.methods.ensemble.gate import Opinions
from smoothlab.methods.ensemble.passages import LONGEST
from smoothlab.methods.ensemble.topic import Topics
from smoothlab.methods.memory import FORGOTTEN, Cache, Memory
from smoothlab.methods.query import Query
from smoothlab.support.arrays import Floats
from smoothlab.support.caching import remembered
from smoothlab.support.progress import report

# The most useful first: a very small or very large corpus has only the first few.
CHAINS = (
    Chain("words and classes", "w w w w, w w w, 150 w w, w w, 1000 w, 150 w, w, 1000, 150"),
    Chain("broad classes", "150 150 150 150, 150 150 150, 150 150, 150", "150"),
    Chain("gap 2 back", "w _ w, 150 _ w, w, 150"),
    Chain("finest classes", "150 1000 1000, 1000 1000, 150 1000, 1000, 150", "1000"),
    Chain("medium classes", "100 100 300 300, 100 300 300, 300 300, 100 300, 300, 100", "300"),
    Chain("fine classes", "50 50 600 600, 50 600 600, 600 600, 50 600, 600, 50", "600"),
    Chain("gap 3 back", "w _ w w, w w, 50 w, w, 400, 50"),
    Chain("narrow classes", "400 400 400, 400 400, 400", "400"),
    Chain("wide classes", "200 200 200, 200 200, 200", "200"),
    Chain("gap 1 back", "w w _, 150 w _, w _, 150 _"),
)
LIFTED = 6  # How many of them, from the first.
CACHES = {
    "word cache": Cache(0, 50),
    "recent bigram cache": Cache(1, 200),
    "bigram cache": Cache(1, 2000),
    "trigram cache": Cache(2, 1000),
    "4-gram cache": Cache(3, 2000),
}
NAMES = [
    *(chain.name for chain in CHAINS),
    *(f"{chain.name} on topic" for chain in CHAINS[:LIFTED]),
    *CACHES,
    *("passage bigrams", "passage trigrams"),
]
ON_TOPIC, PARTS = len(CHAINS), len(NAMES)
CACHED = ON_TOPIC + LIFTED
RETRIEVED = CACHED + len(CACHES)
GROUPS = {
    "n-grams": range(ON_TOPIC),
    "on topic": range(ON_TOPIC, CACHED),
    "caches": range(CACHED, RETRIEVED),
    "passages": range(RETRIEVED, PARTS),
}

# The gate's features: a constant, the place in the sentence, each part's evidence, each chain's
# mean log total, and the log total and log backoff weight of each level of the first chain.
_LEVELS = len(CHAINS[0].levels)
_EVIDENCE, _TOTALS, _DETAIL, FEATURES = np.cumsum([3, PARTS, len(CHAINS), 2 * _LEVELS]).tolist()

# Without tuning, a part's weight is in proportion to exp(bias + slope × its evidence).
# These are a rounded fit to two novels and the Treebank's and WikiText-2's validation sets.
_FIRST, _CLASSES, _GAP, _LAST = (0, -1.4), (1.5, -0.15), (1.7, -0.55), (-0.2, -1)
_BIAS, _SLOPE = np.transpose(
    [
        *(_FIRST, _CLASSES, _GAP, _CLASSES, _CLASSES, _CLASSES, _GAP, _CLASSES, _CLASSES, _LAST),
        *[(1.1, 0.7)] * LIFTED,
        *((-2.7, 0.5), (-2.5, 1), (1.3, 0.25), (1.3, 0.5), (3.2, 0.25)),
        *((-0.5, 0.5), (1.2, 0.6)),
    ]
)

_FAINT = 0.02  # A total that is little evidence.
_BLOCK = 1 << 15  # Tokens.


@dataclass(frozen=True, eq=False)
class Panel:
    basis: Basis
    chains: Chains
    remembers: bool
    topics: Topics | None

    @property
    def lifted(self) -> int:
        return min(LIFTED, len(self.chains.chains))


class Consultation:
    """What the parts say of a query's tokens.

    A part's evidence is a logarithm: of what a chain passes to its last level, of the mean lift, or
    of the history's total in a cache or the passages.
    """

    def __init__(self, panel: Panel, query: Query, job: int) -> None:
        self._panel, self._query, self._job = panel, query, job
        shape = PARTS, len(query.at)
        self._probabilities, self._speaks = np.zeros(shape), np.zeros(shape, np.bool_)
        self._features = np.zeros((FEATURES, len(query.at)))
        self._features[:_EVIDENCE] = np.ones(shape[1]), query.place == 0, np.log1p(query.place)
        self._evidence = self._features[_EVIDENCE:_TOTALS]
        self._found = self._ask_chains()
        if panel.remembers:
            self._memory = Memory(query, panel.basis, tuple(CACHES.values()))
            self._record_counts(CACHED, self._memory.counts, self._memory.totals)
        if panel.topics:
            self._ask_topics(panel.topics)
        priors = _BIAS[:, np.newaxis] + _SLOPE[:, np.newaxis] * self._evidence
        # Caches must not gain weight merely because fewer of the other parts were built.
        priors[CACHED:] += np.log(self._speaks[:CACHED].mean(axis=0))
        self.opinions = Opinions(
            self._probabilities, np.where(self._speaks, priors, -np.inf), self._features
        )

    def _ask_chains(self) -> Found:
        chains = self._panel.chains
        found, first, built = chains.find(self._query), chains.layout.first, len(chains.chains)
        self._probabilities[:built], self._speaks[:built] = found.probability, True
        self._evidence[:built] = np.log(found.reach[first[1:] - 1])
        totals = np.log1p(chains.table.total.take(found.contexts))
        means = np.add.reduceat(totals, first[:-1]) / np.diff(first)[:, np.newaxis]
        self._features[_TOTALS : _TOTALS + built] = means
        backoffs = np.log(chains.table.backoff.take(found.contexts[:_LEVELS]))
        self._features[_DETAIL:] = np.concatenate([totals[:_LEVELS], backoffs])
        return found

    def _record_counts(self, first: int, counts: Floats, totals: Floats) -> None:
        parts = slice(first, first + len(totals))
        self._speaks[parts] = speaks = totals > FORGOTTEN
        self._probabilities[parts] = speaks * counts / np.maximum(totals, FORGOTTEN)
        self._evidence[parts] = np.log1p(totals / _FAINT)

    def _ask_topics(self, topics: Topics) -> None:
        panel, query, job = self._panel, self._query, self._job
        nodes, histories = query.nodes[1:LONGEST], query.histories[1:LONGEST]
        first_child = query.trie.first_child
        starts = np.array([nodes, first_child.take(histories)])
        stops = np.array([nodes + 1, first_child.take(histories + 1)])
        counts, lift = np.zeros(starts.shape), np.zeros(len(query.at))
        means = np.zeros((panel.lifted, len(query.at)))
        for self._topic in topics.along(query):
            tokens, weights, lifts = self._topic
            lift[tokens] = lifts.take(query.words[tokens])
            counts[..., tokens] = topics.passages.counts(
                starts[..., tokens], stops[..., tokens], weights, job
            )
            excess = lifts - 1  # The unseen words that V may add have none.
            for chain in range(panel.lifted):
                means[chain, tokens] = 1 + panel.chains.expectation(
                    chain, self._found, tokens, excess, job
                )
        parts = slice(ON_TOPIC, ON_TOPIC + panel.lifted)
        self._probabilities[parts] = self._probabilities[: panel.lifted] * lift / means
        self._speaks[parts], self._evidence[parts] = True, np.log(means)
        self._record_counts(RETRIEVED, *counts)

    def row(self, weights: Floats) -> Floats:
        """For a query of one token: every id's probability, given each part's weight."""
        panel, query = self._panel, self._query
        rows = panel.chains.rows(self._found)
        row: Floats = weights[: len(rows)] @ rows
        if panel.remembers:
            words, shares = self._memory.rows()
            row[words] += weights[CACHED:RETRIEVED] @ shares
        if panel.topics:
            parts = slice(ON_TOPIC, ON_TOPIC + panel.lifted)
            scaled = weights[parts] / np.exp(self._evidence[parts, 0])
            row += scaled @ rows[: panel.lifted] * self._topic.lift
            for length, weight in enumerate(weights[RETRIEVED:], start=1):
                if self._speaks[RETRIEVED + length - 1, 0]:
                    history = query.histories[length, 0]
                    nodes = query.trie.children(history)
                    counts = panel.topics.passages.counts(nodes, nodes + 1, self._topic.weights, 0)
                    row[query.trie.last_words(nodes, length + 1)] += weight * counts / counts.sum()
        return row

    def remark(self, part: int) -> str:
        """For a query of one token: why a part says what it does, in plain words."""
        if part < ON_TOPIC:
            return self._panel.chains.remark(part, self._query, self._found)
        if part < CACHED:
            ratio = self._probabilities[part, 0] / self._probabilities[part - ON_TOPIC, 0]
            if abs(ratio - 1) < 0.05:
                return "The topic so far makes no difference."
            change = f"{ratio:,.1f} times as likely" if ratio > 1 else f"{ratio:.0%} as likely"
            return f"The topic so far makes it {change}."
        if part < RETRIEVED:
            return self._memory.remark(part - CACHED)
        assert self._panel.topics
        passages = self._panel.topics.passages
        return passages.remark(self._query, part - RETRIEVED + 1, self._topic.weights)


@remembered
def consulted(query: Query, panel: Panel) -> Consultation:
    return Consultation(panel, query, len(query.at) * len(query.trie.vocabulary))


@remembered
def opinions(query: Query, panel: Panel) -> Opinions:
    """Of a query of any length, a block at a time."""
    if len(query.at) <= _BLOCK:
        return consulted(query, panel).opinions
    tokens = len(query.at)
    whole = Opinions(*(np.empty((rows, tokens)) for rows in (PARTS, PARTS, FEATURES)))
    for start in range(0, tokens, _BLOCK):
        report("Consulting the ensemble's parts", start / tokens)
        block = slice(start, start + _BLOCK)
        found = Consultation(panel, query.part(block), tokens * len(query.trie.vocabulary))
        for array, piece in zip(whole, found.opinions, strict=True):
            array[:, block] = piece
    return whole


def without_memory(said: Opinions) -> Opinions:
    """As a panel that doesn't remember would give them."""
    priors, features = said.priors.copy(), said.features.copy()
    priors[ON_TOPIC:], features[_EVIDENCE + ON_TOPIC : _TOTALS] = -np.inf, 0
    return Opinions(said.probabilities, priors, features)
