"""A sentence's score, with the arithmetic of any of its tokens on demand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from smoothlab.counts.counts import Counts
from smoothlab.explanation.conditional import Conditional
from smoothlab.explanation.notation import counted, decimal
from smoothlab.explanation.records import Equation, Ladder, Number, Rung
from smoothlab.methods.basis import Basis
from smoothlab.methods.formula import Formula
from smoothlab.methods.method import Method
from smoothlab.methods.query import Query
from smoothlab.methods.turing_estimate import JOINT
from smoothlab.support.arrays import Floats
from smoothlab.support.lazy import LazySequence
from smoothlab.text.vocabulary import END, RESERVED, START, UNKNOWN


@dataclass(frozen=True)
class Context:
    """A token's n-gram as the model knows it: <s> and <unk> put in, at most `order` long."""

    history: tuple[str, ...]
    word: str
    ids: tuple[int, ...]  # Of the history and the word.
    count: int | None  # None for an ARPA model.
    total: int | None


class Mass(NamedTuple):
    """Unsmoothed, a history's seen words have all of its mass. `moved` is what they lose."""

    history: tuple[str, ...]
    seen_types: int
    moved: float

    def __str__(self) -> str:
        where = f"After “{' '.join(self.history)}”" if self.history else "With no history"
        seen = f"the {counted(self.seen_types, 'seen word')}"
        if not self.moved:
            return f"{where}, all of the mass stays with {seen}."
        share = decimal(100 * self.moved, 3 if self.moved < 0.999 else 6)
        return f"{where}, {share}% of the mass moved from {seen} to unseen ones."


@dataclass(frozen=True)
class TokenExplanation:
    token: str  # As it was typed.
    context: Context
    probability: Number  # A Fraction where the arithmetic is exact.
    rungs: list[Rung]  # From the top order down. Empty for a word outside a closed vocabulary.
    notes: list[str]
    mass: Mass | None
    joint: Equation | None = None  # Good-Turing's r*/N: the figure at which textbooks stop.


def vocabulary_contents(basis: Basis) -> str:
    """What V counts, as in `V = 9: 7 word types + </s> + <unk>`."""
    vocabulary = basis.trie.vocabulary
    parts = [counted(vocabulary.types, "word type")]
    parts += [RESERVED[marker] for marker in (END, UNKNOWN) if basis.outcomes[marker]]
    if basis.size == basis.outcome_count:
        return f"V = {basis.size:,}: {' + '.join(parts)}"
    return f"V = {basis.size:,}, as given; {' + '.join(parts)} make {basis.outcome_count:,}"


class ScoredToken(Protocol):
    @property
    def token(self) -> str: ...
    @property
    def log10_probability(self) -> float: ...
    @property
    def unknown(self) -> bool: ...


class Scored(Protocol):
    """What is read here of a model's `Score`."""

    text: str
    log10_probability: float

    @property
    def tokens(self) -> Sequence[ScoredToken]: ...
    @property
    def probability(self) -> float: ...
    @property
    def fraction(self) -> Fraction | None: ...
    @property
    def bits(self) -> float: ...
    @property
    def perplexity(self) -> float: ...
    @property
    def length(self) -> int: ...


class Explanation(LazySequence[TokenExplanation]):
    """A `TokenExplanation` for each of `score.tokens`, worked out when it is asked for."""

    def __init__(
        self,
        method: Formula,
        query: Query,
        score: Scored,
        row: Callable[[Query], Floats],
        asked: Conditional | None = None,  # If it is this, and no sentence, that is explained.
    ) -> None:
        self.method, self.score, self.asked = method, score, asked
        self._query, self._row = query, row

    def __repr__(self) -> str:
        return f"<Explanation of {self.score.text!r}: print it, or index it by token>"

    def __len__(self) -> int:
        return len(self._query.words)

    def _item(self, index: int) -> TokenExplanation:
        method = self.method
        context, scored = self.contexts[index], self.score.tokens[index]
        one = self._query.part(slice(index, index + 1), method.exact)
        ladder = Ladder(method, method.probability(one), list(context.history), context.word)
        notes = ladder.notes
        if scored.unknown and context.word != scored.token:
            notes.append(f"“{scored.token}” is not in the vocabulary, so it is scored as <unk>.")
        mass = self._mass(self._query.part(slice(index, index + 1)), context)
        if self.asked and index == 0:
            notes += self._about_history(self.asked.history, context)
        asides = [aside for rung in ladder.rungs for aside in rung.asides]
        joint = next((each for each in asides if each.name.symbol == JOINT), None)
        joint = joint if method.name == "good-turing" else None
        return TokenExplanation(
            scored.token, context, ladder.value, ladder.rungs, notes, mass, joint
        )

    def _about_history(self, given: list[str], context: Context) -> list[str]:
        """Wherever the history that is used is not the one that was asked about."""
        order, used, known = self.method.order, len(context.history), self.method.basis.trie
        notes = [
            f"“{word}” is not in the vocabulary."
            for word in dict.fromkeys(given[len(given) - used :])
            if word not in known.vocabulary.ids
        ]
        if len(given) > used and used < order - 1:
            notes.append("This model has no start marker, so <s> is left out.")
        elif len(given) > used:
            notes.append(f"At order {order}, the history is cut to {counted(used, 'token')}.")
        elif used < order - 1 and given[:1] != ["<s>"]:
            notes.append(
                f"The model's order is {order}, so this is one of its lower orders. "
                f"For the textbook's figure, set the order to {used + 1}."
            )
        return notes

    @cached_property
    def contexts(self) -> list[Context]:
        query, counts = self._query, self.method.basis.trie
        given = [word for word in self.asked.history if word != "<s>"] if self.asked else []
        before = query.stream[: query.at[0]].tolist()[-len(given) :] if given else []
        ids = before + query.words.tolist()
        typed = given + [token.token for token in self.score.tokens]
        words = [counts.vocabulary.words[id] or word for id, word in zip(ids, typed, strict=True)]
        rows, tokens = query.reached.sum(axis=0) - 1, np.arange(len(self))
        numbers: list[list[int]] | list[list[None]] = [[None] * len(self)] * 2
        if isinstance(counts, Counts):
            numbers = [
                counts.count.take(query.nodes[rows, tokens]).tolist(),
                counts.total.take(query.histories[rows, tokens]).tolist(),
            ]
        contexts: list[Context] = []
        for length, place, count, total in zip(
            rows.tolist(), query.place.tolist(), *numbers, strict=True
        ):
            at = len(given) + len(contexts)
            first = at - min(length, place)
            history, ngram = tuple(words[first:at]), tuple(ids[first : at + 1])
            if length > place:
                history, ngram = ("<s>", *history), (START, *ngram)
            contexts.append(Context(history, words[at], ngram, count, total))
        return contexts

    @property
    def to_blame(self) -> list[Context]:
        """The n-grams that have a probability of 0."""
        pairs = zip(self.contexts, self.score.tokens, strict=True)
        return [context for context, token in pairs if token.log10_probability == -np.inf]

    def row(self, index: int) -> Floats:
        """Every id's probability in the place of this token."""
        return self._row(self._query.part(slice(index, index + 1)))

    def _mass(self, one: Query, context: Context) -> Mass | None:
        """For the longest part of the history that was seen. A partial table can't tell."""
        method = self.method
        if not isinstance(method, Method) or method.counts.partial or not method.normalised:
            return None
        counts, histories = method.counts, one.histories[:, 0].tolist()
        length = max((n for n, node in enumerate(histories) if counts.total[node]), default=-1)
        if length < 0 or (length < len(context.history) and not method.shortens_history):
            return None
        words, seen = _seen_after(counts, histories[length], length, self._row(one))
        moved = round(max(0.0, 1 - float(seen)), 12)
        return Mass(context.history[len(context.history) - length :], words, moved)


def _seen_after(counts: Counts, history: int, length: int, row: Floats) -> tuple[int, float]:
    """How many words have followed the history, and their share of the row."""
    if not length:  # Nearly every word has, so it is quicker to take the others away.
        unseen = np.flatnonzero(counts.count[END : len(row)] == 0) + END
        return len(row) - END - len(unseen), row[END:].sum() - row.take(unseen).sum()
    first, stop = counts.first_child[history : history + 2]
    words = counts.last_words(counts.suffix[first:stop], length)
    return len(words), row.take(words).sum()
