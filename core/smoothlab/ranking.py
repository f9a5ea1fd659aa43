"""Several models on the same tokens, over one vocabulary.

Left to their own vocabularies, models can't be ranked: the one that knows fewest words is asked
fewest questions. Here a model's <unk> shares its probability evenly with the words that only the
others have, so each is a distribution over the same outcomes.
"""

from collections.abc import Sequence

import numpy as np

from smoothlab.comparison import sharing_unknown, union_of
from smoothlab.errors import SettingError
from smoothlab.model.model import Model
from smoothlab.model.perplexity import Perplexity
from smoothlab.support.arrays import Floats, Ints
from smoothlab.text.inputs import Sentences
from smoothlab.text.reader import Reader
from smoothlab.text.vocabulary import ABSENT, UNKNOWN


class SharedVocabulary:
    """The words of all the models. `reader` gives a text's ids in it."""

    def __init__(self, models: Sequence[Model]) -> None:
        _require_alike(models)
        union = union_of(models)
        self.models, self.reader = models, Reader(models[0].tokeniser, union, closed=False)
        self._shares = [sharing_unknown(model.vocabulary, union) for model in models]

    def score(self, ids: Ints, documents: Ints | None = None) -> Floats:
        """A row for each model, of each token's log10 probability."""
        rows = []
        for model, (own_ids, log_share) in zip(self.models, self._shares, strict=True):
            own = own_ids.take(ids)
            if not model.outcomes[UNKNOWN]:
                own[own == UNKNOWN] = ABSENT
            rows.append(model.predictor.score(own, documents)[0] + log_share.take(ids))
        return np.array(rows)

    def perplexities(self, test: Sentences) -> list[Perplexity]:
        """One for each model. A token is unknown only if none of them knows it."""
        ids, documents = self.reader.documents(test)
        Perplexity.require_words(len(ids))
        rows = self.score(ids, documents)
        return [Perplexity.of(ids, row, self.models[0].scores_end) for row in rows]


def _require_alike(models: Sequence[Model]) -> None:
    first = models[0]
    for model in models:
        model.method.require_probabilities()
        names = f"{first.corpus.name} and {model.corpus.name}"
        if model.tokeniser != first.tokeniser:
            raise SettingError(
                f"{names} cut text into tokens in different ways, so their figures can't be "
                "compared. Train or open them with the same --tokens, --keep-case and "
                "--sentences."
            )
        if model.scores_end != first.scores_end:
            raise SettingError(
                f"Only one of {names} predicts the end of a sentence, so their figures can't be "
                "compared. Train them with the same --markers."
            )
