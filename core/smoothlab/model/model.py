"""A corpus under a method: the one object that scores, predicts, explains and is saved."""

import math
import threading
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from os import PathLike
from random import Random
from typing import Any, cast

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.errors import SettingError
from smoothlab.explanation.sentence import Explanation
from smoothlab.methods.backoff import Backoff
from smoothlab.methods.method import Basis, Method
from smoothlab.methods.query import Query
from smoothlab.methods.registry import method_named
from smoothlab.methods.table import Tabled, fill_table
from smoothlab.model.generation import Candidate, best, draw
from smoothlab.model.perplexity import Perplexity
from smoothlab.model.scores import Batch, Score, Scores
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.support.arrays import Array, Flags, Floats, Ints
from smoothlab.support.caching import cached_property
from smoothlab.support.threads import in_threads
from smoothlab.text.inputs import Files, Passage, Sentences, passages_of
from smoothlab.text.reader import Reader
from smoothlab.text.vocabulary import END, FIRST_WORD, START, UNKNOWN

# Scoring starts by formula and uncompiled. Once that has cost as much as filling the table, or as
# loading Numba, it does so. Work is counted in table entries, which are about a loop step each.
_TOKEN_COST = 30


class Model:
    """Made by `smoothlab.train` or `smoothlab.load`. It never changes, and threads can share it."""

    def __init__(
        self, corpus: Corpus, settings: Settings, table: BackoffTable | None = None
    ) -> None:
        self.corpus, self.settings, self.order = corpus, settings, settings.order
        self.counts = corpus.counts(settings.order, settings.markers, settings.unk)
        self.vocabulary, self.tokeniser = self.counts.vocabulary, corpus.tokeniser
        self.scores_end = self.counts.has_end
        closed = settings.unk == "none"
        basis = Basis(self.counts, self.order, closed, settings.vocabulary_size, settings.prune)
        self.method: Method
        if settings.method == IMPORTED and table:
            self.method = Tabled(basis, {}, table)
        else:
            self.counts.require_counts()
            self.method = method_named(settings.method)(basis, settings.parameters)
        self.reader = self.counts.remember(
            ("reader", closed), lambda: Reader(self.tokeniser, self.vocabulary, closed)
        )
        self._table, self._table_lock = table, threading.Lock()
        self._work = 0
        self._call_cost = min(max(self.counts.starts[-1] // 20, 2_000), 100_000)
        self._rows: dict[bytes, Floats] = {}

    def __repr__(self) -> str:
        return f"<Model {self.method.name}, order {self.order}, of {self.corpus.name}>"

    def vary(self, **changes: Any) -> "Model":
        """The same corpus under other settings or parameters, sharing counts where it can."""
        settings = self.settings.changed(**changes)
        if settings == self.settings:
            return self
        if settings.method == IMPORTED and self._table:
            if settings != self.settings.changed(order=settings.order):
                self.counts.require_counts()
            return Model(
                self.corpus, settings, BackoffTable(self.counts, settings.order, self._table.arrays)
            )
        return Model(self.corpus, settings)

    @property
    def vocabulary_size(self) -> int:
        """V."""
        return self.method.basis.size

    @property
    def outcomes(self) -> Flags:
        """Which ids can be predicted."""
        return self.method.basis.outcomes

    @property
    def has_counts(self) -> bool:
        return self.counts.has_counts

    def require_counts(self) -> None:
        self.counts.require_counts()

    @property
    def notes(self) -> list[str]:
        """Every fallback, and any reason why rows don't sum to 1."""
        return self.method.notes()

    def prepare(self) -> "Model":
        """Make every pass over the corpus now, so that `explain` and `next_words` are instant."""
        self.method.prepare()
        if self.counts.has_counts:  # The commonest words have the longest rows to sum.
            common = FIRST_WORD + best(self.counts.count[FIRST_WORD : len(self.vocabulary)], 20)
            self._by_formula(self.query(np.append(common, [UNKNOWN, END]).astype(np.int32)))
        self.explain("")
        self.distribution()
        return self

    @property
    def table(self) -> BackoffTable:
        """The model in ARPA form, worked out on first use."""
        with self._table_lock:
            if self._table is None:
                self.method.require_table()
                self._table = fill_table(cast(Backoff, self.method))
        return self._table

    def save(
        self,
        path: str | PathLike[str],
        *,
        entropy_threshold: float | None = None,
        target_size: int | None = None,
    ) -> None:
        """Write .smoothlab, .arpa[.gz] or .counts[.gz], by the name. ARPA can be entropy-pruned."""
        from smoothlab.model.saving import save

        save(self, path, entropy_threshold, target_size)

    def score(self, sentence: str) -> Score:
        words, ids = self.reader.sentence(sentence)
        return Score(self, sentence, ids, *self.score_ids(ids), words)

    def score_many(self, sentences: Sentences) -> Scores:
        """A score for each sentence, blank ones too."""
        return Scores(self, list(self._batches(sentences)))

    def score_stream(self, sentences: Sentences) -> Iterator[Scores]:
        """The same a block at a time, in constant memory."""
        return (Scores(self, [batch]) for batch in self._batches(sentences))

    def perplexity(self, sentences: Sentences) -> Perplexity:
        self.method.require_probabilities()

        def measure(passage: Passage) -> Perplexity:
            batch = self._batch(passage)
            return Perplexity.of(batch.ids, batch.log10, self.scores_end)

        return Perplexity.total(in_threads(measure, self._passages(sentences)))

    def _passages(self, sentences: Sentences) -> Iterator[Passage]:
        if isinstance(sentences, Files):
            self.reader.expect(size := sentences.size)
            self._work += size // 6 * _TOKEN_COST
        for passage in passages_of(sentences, self.tokeniser):
            self._prepare_for(len(passage.text) // 6)  # In this thread, which has the progress bar.
            yield passage

    def _batches(self, sentences: Sentences) -> Iterator[Batch]:
        return in_threads(self._batch, self._passages(sentences))

    def _batch(self, passage: Passage) -> Batch:
        ids, line_ends = self.reader.encoder.encode(lines := passage.lines())
        return Batch(lines, ids, line_ends, *self.score_ids(ids))

    def _prepare_for(self, tokens: int) -> None:
        """Fill the table once scoring by formula has cost as much as that would."""
        due = self._work + tokens * _TOKEN_COST >= self.counts.starts[self.order + 1]
        if self._table is None and due and self.method.has_table:
            self._table = self.table
        elif not self.method.ready:
            self.method.prepare()

    def score_ids(self, ids: Ints) -> tuple[Floats, Array]:
        """Each token's log10 probability, and the order of its longest n-gram in the model."""
        self._work += len(ids) * _TOKEN_COST + self._call_cost
        if self._table is None:
            self._prepare_for(0)
        if self._table is None:
            return self._by_formula(self.query(ids))
        log10, matched = self._table.score(ids, self._work)
        if not self.scores_end:
            log10[ids == END] = 0
        return log10, matched

    def _by_formula(self, query: Query) -> tuple[Floats, Array]:
        log10, matched = np.zeros(len(query.stream)), np.zeros(len(query.stream), np.int8)
        with np.errstate(divide="ignore"):
            log10[query.at] = np.log10(self.method.probability(query).value)
        matched[query.at] = self.method.matched(query)
        return log10, matched

    def query(self, ids: Ints) -> Query:
        """A short one is kept, for the next model of these counts that is asked the same."""
        recent: dict[object, Query] = self.counts.remember("recent queries", dict)
        key = (self.order, ids.tobytes()) if len(ids) < 20_000 else None
        if (query := recent.get(key)) is None:
            scored = slice(None) if self.scores_end else np.flatnonzero(ids != END)
            query = Query(self.counts, self.order, ids, scored)
            if len(recent) > 8:
                recent.clear()
            if key:
                recent[key] = query
        return query

    def exact_product(self, ids: Ints) -> Fraction | None:
        if not self.method.exact:
            return None
        factors = self.method.probability(self.query(ids).part(slice(None), exact=True)).value
        product = math.prod(factors.tolist())
        return Fraction(product) if isinstance(product, Fraction | int) else None

    def explain(self, sentence: str) -> Explanation:
        """The score by the method's formula, with its terms. It never fills a table or compiles."""
        words, ids = self.reader.sentence(sentence)
        query = self.query(ids)
        score = Score(self, sentence, ids, *self._by_formula(query), words)
        return Explanation(self.method, query, score, self._row)

    def conditional(self, ngrams: Sequence[Sequence[int]]) -> Floats:
        """P(last word | the others) for n-grams of word ids, each at its own order of the model."""
        found = np.zeros(len(ngrams))
        for chosen, query in self._by_length(ngrams):
            found[chosen] = self.method.probability(query).value
        return found

    def nodes(self, ngrams: Sequence[Sequence[int]]) -> Ints:
        found = np.zeros(len(ngrams), np.int32)
        for chosen, query in self._by_length(ngrams):
            found[chosen] = query.nodes[-1]
        return found

    def _by_length(self, ngrams: Sequence[Sequence[int]]) -> Iterator[tuple[Ints, Query]]:
        lengths = np.array([len(ngram) for ngram in ngrams])
        for length in set(lengths.tolist()):
            chosen = np.flatnonzero(lengths == length)
            stream = np.array([ngrams[at] for at in chosen.tolist()], np.int32).ravel()
            stream[stream == START] = END
            yield chosen, Query(self.counts, length, stream, slice(length - 1, None, length))

    def distribution(self, words: str = "") -> Floats:
        """Every id's probability of coming next in a sentence that starts with these words."""
        return self._after(self.reader.sentence(words)[1])

    def _after(self, ids: Ints) -> Floats:
        return self._row(Query(self.counts, self.order, ids[-self.order :], slice(-1, None)))

    def _row(self, query: Query) -> Floats:
        at = int(query.at[0])
        key = query.stream[at - min(int(query.place[0]), self.order - 1) : at].tobytes()
        if (row := self._rows.get(key)) is None:
            row = (self._tabled if self._table else self.method).distribution(query)
            row.flags.writeable = False
            self._rows = {**dict(list(self._rows.items())[-1:]), key: row}
        return row

    @cached_property
    def _tabled(self) -> Tabled:
        return Tabled(self.method.basis, {}, self.table)

    def next_words(self, words: str = "", top: int | None = 10) -> list[Candidate]:
        """The likeliest outcomes, </s> and <unk> among them. `top=None` gives them all."""
        if top is not None and top < 0:
            raise SettingError(f"Can't list {top} words. Give a number of at least 0.")
        row, outcomes = self.distribution(words), self.method.basis.outcomes
        ids = best(row, len(row) if top is None else top + FIRST_WORD)
        return self._candidates(row, ids[outcomes.take(ids)][:top])

    def completions(self, words: str, prefix: str, top: int = 10) -> list[Candidate]:
        """The likeliest words of the vocabulary that begin with `prefix`, after `words`."""
        span = self.vocabulary.starting_with(self.tokeniser.normalise(prefix))
        if not span:
            return []
        row = self.distribution(words)
        return self._candidates(row, span.start + best(row[span.start : span.stop], top))

    def _candidates(self, row: Floats, ids: Ints) -> list[Candidate]:
        tokens = map(self.vocabulary.words.__getitem__, ids.tolist())
        return list(map(Candidate, tokens, row.take(ids).tolist()))

    def generate_tokens(
        self, prefix: str = "", *, seed: int | Random | None = None, temperature: float = 1.0
    ) -> Iterator[str]:
        """Tokens drawn one by one after `prefix`, up to and including </s>, if that ever comes."""
        random = seed if isinstance(seed, Random) else Random(seed)
        ids = self.reader.sentence(prefix)[1]
        while (drawn := draw(self._after(ids), random, temperature)) is not None:
            yield self.vocabulary.words[drawn]
            if drawn == END:
                return
            ids = np.append(ids[-self.order : -1], np.array([drawn, END], np.int32))

    def generate(
        self,
        prefix: str = "",
        *,
        seed: int | Random | None = None,
        temperature: float = 1.0,
        most: int = 200,
    ) -> str:
        """A sentence that starts with `prefix`, cut off after `most` more tokens."""
        drawn = islice(self.generate_tokens(prefix, seed=seed, temperature=temperature), most)
        tokens = [*self.reader.sentence(prefix)[0][:-1], *drawn]
        return self.tokeniser.join([token for token in tokens if token != "</s>"])
