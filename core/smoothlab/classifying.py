"""Which of several corpora a text sounds like.

More text makes a better model of almost anything, so left alone the largest corpus would win. As in
Moore and Lewis (2010), the models are therefore trained on samples of one size.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.counts.counts import Counts
from smoothlab.counts.restringing import restrung
from smoothlab.errors import SettingError, one_of
from smoothlab.files.sources import Source
from smoothlab.loading import load
from smoothlab.model.model import Model
from smoothlab.model.score import bits_of
from smoothlab.model.scores import documents_in, results_in
from smoothlab.model.shared_vocabulary import SharedVocabulary, require_alike
from smoothlab.search.spellings import spellings
from smoothlab.support.arrays import Flags, Floats, Ints
from smoothlab.support.caching import remembered
from smoothlab.support.progress import report
from smoothlab.text.blocks import Record
from smoothlab.text.inputs import Sentences, blocks_of
from smoothlab.text.splitters import text_of
from smoothlab.text.vocabulary import END, FIRST_WORD, UNKNOWN

_ALIKE = 1.05  # Corpora whose sizes are within this ratio count as equal.
_MOST_SAMPLES = 8  # Of one corpus. Each has to score every text.
_POOLED = 0.01  # The weight of all the models' mean in each, so that no one token can veto.
_TIE = 1e-9


class Verdict(NamedTuple):
    """With no word that the models know, there is neither a label nor a margin."""

    text: str
    label: str | None  # The name with the fewest bits. None for a tie too.
    margin: float | None  # The label's lead over the next best; or the target's, with its sign.
    bits: dict[str, float]  # Per token.
    tokens: int
    unknown: int  # Tokens that no model knows, and that favour none.


class TokenBits(NamedTuple):
    token: str
    bits: dict[str, float]
    unknown: bool


class Classifier:
    """Models by name, made comparable. `notes` say what that took, or why it couldn't be done."""

    def __init__(
        self, models: Mapping[str, Model], *, target: str | None = None, whole: bool = False
    ) -> None:
        """Margins are in favour of any `target`. With `whole`, no corpus is sampled."""
        if len(models) < 2:
            raise SettingError(f"Classifying needs at least two sources, not {len(models)}.")
        self.names = list(models)
        self.target = target and one_of("target", target, self.names)
        if unfit := [model.method.name for model in models.values() if not model.method.normalised]:
            raise SettingError(
                f"{unfit[0]} gives scores, not probabilities, which can't be compared between "
                "corpora. Choose another method."
            )
        require_alike(list(models.values()))
        samples, self.notes = ([[m] for m in models.values()], []) if whole else _levelled(models)
        self._shared = SharedVocabulary([model for each in samples for model in each], widen=True)
        self._starts = np.cumsum([len(each) for each in samples])[:-1]
        self._reader, self._scores_end = self._shared.reader, samples[0][0].scores_end
        self._is_word = ~spellings(self._reader.vocabulary).is_punctuation
        self._is_word[:FIRST_WORD] = False

    def prepare(self) -> Classifier:
        """Make every pass over the corpora now, so that `explain` is instant."""
        for model in self._shared.models:
            model.prepare()
        return self

    def classify(self, texts: Sentences) -> Iterator[Verdict]:
        """A verdict for each string, record or line of a file, in constant memory."""
        for verdicts in self.in_blocks(texts):
            yield from verdicts

    def in_blocks(self, texts: Sentences) -> Iterator[list[Verdict]]:
        """The same, as many at a time as have been read."""
        for block in blocks_of(texts, self._reader.tokeniser):
            ids, ends = results_in(self._reader.encoder.encode(block))
            documents = documents_in(ids, ends) if len(ids) else None
            yield self._verdicts(block.texts, ids, ends, self._bits(ids, documents))

    def explain(self, text: Record) -> tuple[Verdict, list[TokenBits]]:
        """One text's verdict, and the bits of each token that it rests on."""
        tokens, ids = self._reader.sentence(text)
        bits = self._bits(ids, by_formula=True)
        written = text if isinstance(text, str) else text_of(text)
        (verdict,) = self._verdicts([written], ids, np.array([len(ids)]), bits)
        columns = tokens, map(self._named, bits.T.tolist()), (ids == UNKNOWN).tolist()
        return verdict, list(compress(map(TokenBits, *columns, strict=True), self._scored(ids)))

    def _named(self, figures: Sequence[float]) -> dict[str, float]:
        return dict(zip(self.names, figures, strict=True))

    def _scored(self, ids: Ints) -> Flags:
        scored: Flags = (ids != END) | self._scores_end
        return scored

    def _bits(self, ids: Ints, documents: Ints | None = None, by_formula: bool = False) -> Floats:
        """A row for each name: the mean over its samples of each token's bits."""
        if not len(ids):
            return np.zeros((len(self.names), 0))
        chances = 10 ** self._shared.score(ids, documents, by_formula)
        groups = np.split(chances, self._starts)
        pooled = np.mean([group.mean(axis=0) for group in groups], axis=0)
        pooled[pooled == 0] = 1 / len(self._reader.vocabulary)  # Impossible for all alike.
        own = np.where(ids == UNKNOWN, 0, 1 - _POOLED)
        logs = [np.log10(own * group + (1 - own) * pooled).mean(axis=0) for group in groups]
        return bits_of(np.array(logs)) * self._scored(ids)

    def _verdicts(self, texts: Sequence[str], ids: Ints, ends: Ints, bits: Floats) -> list[Verdict]:
        text_at = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))

        def totals(values: Floats | Flags) -> Floats:
            return np.bincount(text_at, values, len(ends)).astype(float)

        tokens, unknown = totals(self._scored(ids)), totals(ids == UNKNOWN)
        per_token = np.array(list(map(totals, bits))) / np.maximum(1, tokens)
        best, second = np.sort(per_token, axis=0)[:2]
        margins = leads = second - best
        if self.target:
            own = per_token[self.names.index(self.target)]
            margins = np.where(own == best, leads, best - own)
        has_evidence = totals(self._is_word.take(ids)) > 0
        labels = np.array(self.names, object).take(per_token.argmin(axis=0))
        labels[~has_evidence | (leads < _TIE)] = None
        known_margins = margins.astype(object)
        known_margins[~has_evidence] = None
        named = map(self._named, per_token.T.tolist())
        counts = tokens.astype(int).tolist(), unknown.astype(int).tolist()
        columns = texts, labels.tolist(), known_margins.tolist(), named, *counts
        return list(map(Verdict, *columns, strict=True))


def classify(
    sources: Mapping[str, Model | Source],
    texts: Sentences,
    *,
    target: str | None = None,
    whole: bool = False,
    **options: Any,
) -> list[Verdict]:
    """A verdict for each text. A source is a model, or what `load` opens with these `options`."""
    models = {
        name: source if isinstance(source, Model) else load(source, keep_written=False, **options)
        for name, source in sources.items()
    }
    return list(Classifier(models, target=target, whole=whole).classify(texts))


def _levelled(models: Mapping[str, Model]) -> tuple[list[list[Model]], list[str]]:
    """For each model, some like it that have only as much text as the smallest; and notes."""
    sizes = {name: _size(model) for name, model in models.items()}
    least = min(sizes.values())
    larger = [name for name, size in sizes.items() if size > _ALIKE * least or not size]
    samples = {name: [model] for name, model in models.items()}
    corpora = {name: _with_text(models[name]) for name in larger}
    if fixed := [name for name in larger if not corpora[name].text]:
        return list(samples.values()), [
            f"With neither the text nor the full counts of {', '.join(fixed)}, the corpora can't "
            "be brought to one size, so a larger one is favoured. Give the text instead."
        ]
    notes = []
    for name in larger:
        report(f"Sampling {name}")
        model, ratio = models[name], sizes[name] / least
        samples[name] = [Model(each, model.settings) for each in _samples(corpora[name], ratio)]
        count = len(samples[name])
        used = f", and use {count / ratio:.1%} of it" if count < ratio else ""
        notes.append(
            f"{name} has {ratio:,.1f} times the text of {min(sizes, key=sizes.__getitem__)}. So "
            f"that size can't decide, its bits are a mean over {count} samples as small{used}."
        )
        if min(map(_size, samples[name])) > 2 * least:
            notes[-1] = f"{name} has too few sentences to be sampled, so its size favours it."
    return list(samples.values()), notes


def _size(model: Model) -> int:
    """How many words it was trained on; 0 if only its probabilities are left."""
    if model.corpus.text:
        return model.corpus.text.words
    words = slice(UNKNOWN, len(model.vocabulary))
    return int(model.counts.count[words].sum()) if model.has_counts else 0


def _with_text(model: Model) -> Corpus:
    """Its corpus; or one with the same counts, if only those are left."""
    corpus, settings = model.corpus, model.settings
    is_complete = model.has_counts and settings.unk in ("open", "none") and not settings.prune
    if corpus.text or not is_complete:
        return corpus
    return _stand_in(corpus, model.counts)


@remembered
def _stand_in(corpus: Corpus, counts: Counts) -> Corpus:
    return Corpus.of(corpus.name, corpus.tokeniser, restrung(counts))


@remembered
def _samples(corpus: Corpus, ratio: float) -> list[Corpus]:
    """Each takes one sentence in every `ratio`, from a different start."""
    numbers = np.arange(corpus.require_text().sentences)
    ratio = min(ratio, len(numbers))
    offsets = np.linspace(0, ratio, min(math.ceil(ratio), _MOST_SAMPLES), endpoint=False)
    return [corpus.part((numbers + offset) % ratio < 1) for offset in offsets]
