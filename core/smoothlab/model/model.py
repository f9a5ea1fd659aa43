"""A corpus under a method: the one object that scores, predicts, explains and is saved."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from random import Random
from typing import Any, cast

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.backoff_table import BackoffTable
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import Trie
from smoothlab.errors import check_top
from smoothlab.explanation.conditional import Conditional
from smoothlab.explanation.sentence import vocabulary_contents
from smoothlab.files.tables import Records
from smoothlab.methods.basis import Basis
from smoothlab.methods.method import Method
from smoothlab.methods.registry import method_named
from smoothlab.methods.table import Tabled
from smoothlab.model import pickling
from smoothlab.model.bulk import Bulk
from smoothlab.model.generation import Candidate
from smoothlab.model.perplexity import Perplexity
from smoothlab.model.predictor import Predictor, State
from smoothlab.model.score import Figures, Score
from smoothlab.model.scores import Scores
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.support.arrays import Flags, Floats, Ints, best
from smoothlab.support.caching import remembered
from smoothlab.text.blocks import Record
from smoothlab.text.inputs import Files, Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.splitters import text_of
from smoothlab.text.tokeniser import Tokeniser
from smoothlab.text.vocabulary import FIRST_WORD, UNKNOWN
lazy from smoothlab.model.decoding import Decoder, TableDecoder, Word
lazy from smoothlab.model.explained import ExplainedScore, explain_conditional, explain_text
lazy from smoothlab.model.saving import SaveOptions, save
lazy from smoothlab.model.totals import Totals
lazy from smoothlab.search.spellings import left_out


class Model:
    """Made by `smoothlab.train` or `smoothlab.load`. It never changes, and threads can share it."""

    memory: State = ()  # The ids of the text that `after` was given, if the method remembers.
    _new_words: tuple[str, ...] = ()
    origin: pickling.Origin | None = None  # If `load` made it.

    def __init__(
        self, corpus: Corpus, settings: Settings, table: BackoffTable | None = None
    ) -> None:
        """A `table` over counts is their method's. Over a plain trie, it is the whole model."""
        self.corpus, self.settings, self.order = corpus, settings, settings.order
        self.predictor = _predictor(corpus, settings, table)
        self.method, self.trie = self.predictor.method, self.predictor.trie
        self.vocabulary, self.tokeniser = self.trie.vocabulary, corpus.tokeniser
        self.scores_end = self.trie.has_end
        self.reader = _reader(self.trie, self.tokeniser, settings.unk == "none")

    def __repr__(self) -> str:
        return f"<Model {self.method.name}, order {self.order}, of {self.corpus.name}>"

    def __copy__(self) -> Model:
        vars(same := object.__new__(type(self))).update(vars(self))
        return same

    def __reduce__(self) -> tuple[Any, ...]:
        memory = {"memory": self.memory, "_new_words": self._new_words}
        return pickling.unpacked, (type(self), self._packed, memory)

    @cached_property
    def _packed(self) -> bytes:
        table = None if self.has_counts else self.table
        made_by = (Model, self.corpus, self.settings, table)
        return pickling.described(self.origin, made_by, vars(self.settings), self.method)

    def vary(self, **changes: Any) -> Model:
        """The same corpus under other settings or parameters, sharing counts where it can.

        Its words may be others, so give it the document so far again, with `after`.
        """
        settings = self.settings.changed(**changes)
        if settings == self.settings and settings.tuned_on == self.settings.tuned_on:
            return self
        varied = self._under(settings)
        varied.origin = self.origin
        return varied

    def _under(self, settings: Settings) -> Model:
        if self.has_counts:
            return Model(self.corpus, settings)
        # An imported table can be read at a lower order, but no method would give those figures.
        order = min(settings.order, self.trie.order) if settings.method == IMPORTED else self.order
        if settings != self.settings.changed(order=order):
            self.require_counts()
        return Model(self.corpus, settings, BackoffTable(self.trie, order, self.table.arrays))

    @property
    def vocabulary_size(self) -> int:
        """V."""
        return self.method.basis.size

    @property
    def vocabulary_contents(self) -> str:
        """What V counts, as in `V = 9: 7 word types + </s> + <unk>`."""
        return vocabulary_contents(self.method.basis)

    @property
    def outcomes(self) -> Flags:
        """Which ids can be predicted."""
        return self.method.basis.outcomes

    @property
    def has_counts(self) -> bool:
        return isinstance(self.method, Method)

    @property
    def counts(self) -> Counts:
        return self.require_counts()

    def require_counts(self) -> Counts:
        return self.method.basis.counts

    def require_method(self) -> Method:
        """The method, which a table alone doesn't have."""
        self.require_counts()
        return cast(Method, self.method)

    @property
    def notes(self) -> list[str]:
        """Every fallback, and any reason why rows don't sum to 1."""
        return self.method.notes()

    def prepare(self) -> Model:
        """Make every pass over the corpus now, so that `explain` and `next_words` are instant."""
        self.predictor.prepare()
        self.explain("")
        self.distribution()
        return self

    @property
    def table(self) -> BackoffTable:
        """The model in ARPA form, worked out on first use."""
        return self.predictor.table

    def save(
        self,
        path: str | PathLike[str],
        *,
        with_text: bool = False,
        compact: bool = False,
        entropy_threshold: float | None = None,
        target_size: int | None = None,
        without_unk: bool = False,
    ) -> None:
        """Write .smoothlab, .arpa[.gz] or .counts[.gz], by the name."""
        options = SaveOptions(with_text, compact, entropy_threshold, target_size, without_unk)
        save(self.corpus, self.settings, self.predictor, path, options)

    def score(self, text: Record, *, fragment: bool = False) -> Score:
        """One document: a string of any number of sentences, or a list of tokens.

        As a `fragment`, none of its sentences has a start marker or an end marker.
        """
        if self.predictor.is_tabled and not fragment and isinstance(text, str):
            total = self._totals.log10(text)
            if total is not None:
                return Score(self, text, total)
        return Score.of(self, text_of(text), self.figures(text, fragment), fragment)

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self.predictor.automaton, self.reader)

    def figures(self, text: Record, fragment: bool = False) -> Figures:
        tokens, ids = self.reader.sentence(text)
        if fragment:
            found = self.predictor.score_fragments(ids)
        elif self.memory:
            found = self.predictor.score_from(self.memory, ids.tolist())
        else:
            found = self.predictor.score(ids)
        return Figures(ids, *found, self.reader.tokeniser_of(text), tokens)

    def after(self, text: Record) -> Model:
        """The same model, with this text as the document so far. Call it again to add more.

        That bears on one text at a time: `score`, `explain`, next words and generation.
        """
        tokens, ids = self.reader.sentence(text)
        later = copy(self)
        later.memory = self.predictor.after(self.memory, ids.tolist() if len(ids) > 1 else [])
        later._new_words = self._with_new_words(tokens, ids)
        return later

    def new_words(self, words: str = "", prefix: str = "") -> list[str]:
        """The words of the document so far, and then of `words`, that the vocabulary lacks.

        The latest come first. They can be offered as completions, but have no probability.
        """
        found = self._with_new_words(*self.reader.sentence(words))
        prefix = self.tokeniser.normalise(prefix)
        return [word for word in found if word.startswith(prefix)]

    def _with_new_words(self, tokens: list[str], ids: Ints) -> tuple[str, ...]:
        unknown = [tokens[at] for at in np.flatnonzero(ids <= UNKNOWN)[::-1].tolist()]
        new = [token for token in unknown if token not in self.vocabulary.ids]
        return tuple(dict.fromkeys([*new, *self._new_words]))

    def start(self, fragment: bool = False) -> Hashable:
        """The state at the start of a document. Equal states predict alike, so they can be merged.

        It holds what `after` was given, unless it is a fragment's, which has no <s> either.
        """
        return self._decoder.start(self.memory, fragment)

    def advance(self, state: Hashable, word: Word) -> tuple[float, Hashable]:
        """One token's log10 probability, and the state after it. "</s>" ends the sentence."""
        return self._decoder.advance(state, word)

    def advance_many(
        self, states: Sequence[Hashable], words: Iterable[Word]
    ) -> tuple[Floats, list[Hashable]]:
        """`advance` for a whole beam, with one word for each state."""
        return self._decoder.advance_many(states, words)

    @cached_property
    def _decoder(self) -> Decoder:
        return (TableDecoder if self.method.has_table else Decoder)(self.predictor, self.reader)

    def score_many(
        self,
        sentences: Sentences,
        *,
        fragment: bool = False,
        groups: Iterable[Hashable] | None = None,
    ) -> Scores:
        """A score for each string, record or line of a file, blank ones too. Each is a document.

        With a group for each string, consecutive ones of one group are a running text instead.
        """
        bulk = Bulk(self, self.reader, fragment)
        return bulk.many(sentences) if groups is None else bulk.grouped(sentences, groups)

    def score_records(
        self, files: Files, *, group: str | Sequence[str] = (), fragment: bool = False
    ) -> Iterator[tuple[Records, Scores]]:
        """Tables or JSON Lines, a block at a time, with a score for each record.

        Consecutive records with the same values in the `group` columns are one running text.
        """
        columns = [group] if isinstance(group, str) else group
        return Bulk(self, self.reader, fragment).records(files, columns)

    def score_stream(self, sentences: Sentences, *, fragment: bool = False) -> Iterator[Scores]:
        """The same a block at a time, in constant memory."""
        return Bulk(self, self.reader, fragment).stream(sentences)

    def perplexity(self, sentences: Sentences, *, fragment: bool = False) -> Perplexity:
        """Each file, record or string is a document."""
        self.method.require_probabilities()
        return Bulk(self, self.reader, fragment).perplexity(sentences)

    def exact_product(self, ids: Ints, first: int = 0, fragment: bool = False) -> Fraction | None:
        if not self.method.exact:
            return None
        predictor = self.predictor
        whole = predictor.fragment_query(ids) if fragment else predictor.query(ids, first=first)
        query = whole.part(slice(None), exact=True)
        product = math.prod(self.method.probability(query).value.tolist())
        return Fraction(product) if isinstance(product, Fraction | int) else None

    def explain(self, text: Record, *, fragment: bool = False) -> ExplainedScore:
        """A text's score, or `P(word | history)`, by the method's formula and with its terms.

        It never fills a table or compiles.
        """
        if asked := Conditional.parse(text, self.reader):
            explained = explain_conditional(self, self.reader, str(text), asked)
        else:
            explained = explain_text(self, self.reader, self.memory, text, fragment)
        explained.again = partial(self.explain, text, fragment=fragment)
        return explained

    def _state(self, ids: Ints) -> State:
        return self.predictor.after(self.memory, ids.tolist())

    def distribution(self, words: Record = "") -> Floats:
        """Every id's probability of coming next in a sentence that starts with these words."""
        return self.predictor.row(self._state(self.reader.sentence(words)[1][:-1]))

    def next_words(
        self, words: Record = "", top: int | None = 10, punctuation: bool = True
    ) -> list[Candidate]:
        """The likeliest outcomes, </s> and <unk> among them. `top=None` gives them all."""
        check_top(top)
        row, outcomes = self.distribution(words), self.method.basis.outcomes
        if not punctuation:
            outcomes = outcomes & ~left_out(self.vocabulary, punctuation)
            row = np.where(outcomes, row, -1)
        ids = best(row, len(row) if top is None else top + FIRST_WORD)
        return self._candidates(row, ids[outcomes.take(ids)][:top])

    def completions(self, words: str, prefix: str, top: int = 10) -> list[Candidate]:
        """The likeliest words of the vocabulary that begin with `prefix`, after `words`."""
        check_top(top)
        span = self.vocabulary.starting_with(self.tokeniser.normalise(prefix))
        if not span:
            return []
        # With the prefix, since whether a sentence has ended can depend on what follows.
        ids = self.reader.sentence(f"{words}{'' if self.tokeniser.spaced else ' '}{prefix}")[1]
        row = self.predictor.row(self._state(ids[: -1 - len(self.tokeniser.split(prefix))]))
        return self._candidates(row, span.start + best(row[span.start : span.stop], top))

    def _candidates(self, row: Floats, ids: Ints) -> list[Candidate]:
        tokens = map(self.vocabulary.words.__getitem__, ids.tolist())
        return list(map(Candidate, tokens, row.take(ids).tolist(), strict=True))

    def generate_tokens(
        self, prefix: str = "", *, seed: int | Random | None = None, temperature: float = 1.0
    ) -> Iterator[str]:
        """Tokens drawn one by one after `prefix`, up to and including </s>, if that ever comes."""
        random = seed if isinstance(seed, Random) else Random(seed)
        state = self._state(self.reader.sentence(prefix)[1][:-1])
        for drawn in self.predictor.draws(state, random, temperature):
            yield self.vocabulary.words[drawn]

    def generate(
        self,
        prefix: str = "",
        *,
        seed: int | Random | None = None,
        temperature: float = 1.0,
        most: int = 200,
    ) -> str:
        """A sentence that starts with `prefix`, cut off after `most` more tokens."""
        check_top(most)
        drawn = islice(self.generate_tokens(prefix, seed=seed, temperature=temperature), most)
        tokens = [*self.reader.sentence(prefix)[0][:-1], *drawn]
        self.predictor.count_draws(len(tokens))
        return self.tokeniser.join([token for token in tokens if token != "</s>"])


def _predictor(corpus: Corpus, settings: Settings, table: BackoffTable | None) -> Predictor:
    if table and (settings.method == IMPORTED or not isinstance(table.trie, Counts)):
        closed = not table.log_probability[UNKNOWN] > -np.inf
        tabled = Tabled(Basis(table.trie, table.order, closed), {}, table)
        if settings.method != IMPORTED:
            made_by = method_named(settings.method)
            tabled.name, tabled.title, tabled.summary = made_by.name, made_by.title, made_by.summary
        return Predictor(tabled, table)
    pruned_for = corpus.tallied and corpus.tallied.pruned_for
    if pruned_for and pruned_for != (settings.method, settings.prune):
        raise corpus.pruned_error()
    counts = corpus.counts(settings.order, settings.markers, settings.unk)
    closed = settings.unk == "none"
    basis = Basis(counts, settings.order, closed, settings.vocabulary_size, settings.prune)
    return Predictor(method_named(settings.method)(basis, settings.parameters), table)


@remembered
def _reader(trie: Trie, tokeniser: Tokeniser, closed: bool) -> Reader:
    return Reader(tokeniser, trie.vocabulary, closed)
