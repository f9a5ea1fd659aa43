"""Several models on the same tokens, over one vocabulary.

Left to their own vocabularies, models can't be ranked: the one that knows fewest words is asked
fewest questions. Here a model's <unk> shares its probability evenly with the words that only the
others have, so each is a distribution over the same outcomes.
"""

from collections.abc import Sequence

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.model.model import Model
from smoothlab.model.perplexity import EncodedTest, Perplexity
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.inputs import Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.stream import translation
from smoothlab.text.vocabulary import ABSENT, UNKNOWN, Vocabulary


def sharing_unknown(own: Vocabulary, union: Vocabulary) -> tuple[Ints, Floats]:
    """For each id of the union: a model's own id, and log10 of its share of that id's probability.

    <unk> shares its probability evenly with the words that the model lacks.
    """
    ids = translation(union, own)
    lacked = ids == UNKNOWN
    return ids, -np.log10(np.count_nonzero(lacked)) * lacked


class SharedVocabulary:
    """The words of all the models. `reader` gives a text's ids in it."""

    def __init__(self, models: Sequence[Model], widen: bool = False) -> None:
        """With `widen`, a model is smoothed over all the words, as if trained with that V."""
        require_alike(models)
        union = Vocabulary.union(model.vocabulary for model in models)
        self.models, self.reader = models, Reader(models[0].tokeniser, union, closed=False)
        self._shares = [sharing_unknown(model.vocabulary, union) for model in models]
        if widen:
            pairs = zip(models, self._shares, strict=True)
            self.models, shares = zip(*(_widened(m, *share) for m, share in pairs), strict=True)
            self._shares = list(shares)

    def score(self, ids: Ints, documents: Ints | None = None, by_formula: bool = False) -> Floats:
        """A row for each model, of each token's log10 probability. The formula fills no table."""
        rows = []
        for model, (own_ids, log_share) in zip(self.models, self._shares, strict=True):
            own = own_ids.take(ids)
            if not model.outcomes[UNKNOWN]:
                own[own == UNKNOWN] = ABSENT
            predictor = model.predictor
            if by_formula:
                log10, _ = predictor.by_formula(predictor.query(own, documents))
            else:
                log10, _ = predictor.score(own, documents)
            rows.append(log10 + log_share.take(ids))
        return np.array(rows)

    def perplexities(self, test: Sentences) -> list[Perplexity]:
        """One for each model. A token is unknown only if none of them knows it."""
        encoded = EncodedTest(self.reader, test)
        rows = self.score(encoded.ids, encoded.documents)
        return [Perplexity.of(encoded.ids, row, self.models[0].scores_end) for row in rows]


def _widened(model: Model, ids: Ints, log_share: Floats) -> tuple[Model, tuple[Ints, Floats]]:
    """Where <unk> is just one unseen word, sharing it would punish a model for being small."""
    lacked = ids == UNKNOWN
    size = model.vocabulary_size + int(np.count_nonzero(lacked)) - 1
    if model.has_counts:
        if model.settings.unk != "open" or model.counts.count[UNKNOWN]:
            return model, (ids, log_share)
        return model.vary(vocabulary_size=size), (ids, np.zeros(len(ids)))
    # A table can't be smoothed again, so the words that it has keep their probabilities.
    unigrams = model.table.log_probability[UNKNOWN : len(model.vocabulary)]
    if unigrams[0] <= np.median(unigrams):
        log_share = np.log10(model.vocabulary_size / size) * lacked
    return model, (ids, log_share)


def require_alike(models: Sequence[Model]) -> None:
    first = models[0]
    for model in models:
        model.method.require_probabilities()
        names = f"{first.corpus.name} and {model.corpus.name}"
        if model.tokeniser != first.tokeniser:
            raise SettingError(
                f"{names} cut text into tokens in different ways, so their figures can't be "
                "compared. Train or open them with the same --tokens, --keep-case and "
                "--sentences, or see the bits per byte that `perplexity` gives for each."
            )
        if model.scores_end != first.scores_end:
            raise SettingError(
                f"Only one of {names} predicts the end of a sentence, so their figures can't be "
                "compared. Train them with the same --markers."
            )
