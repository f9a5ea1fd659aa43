"""Any source as a model."""

from typing import Any

from smoothlab.corpus import Corpus
from smoothlab.model import Model
from smoothlab.settings import Settings
from smoothlab.text.reading import Source


def load(
    *sources: Source,
    tokens: str | None = None,
    keep_case: bool | None = None,
    sentences: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    **settings: Any,
) -> Model:
    """Open text, a built-in corpus, a counts table, an ARPA file or a saved model.

    `settings` are those of `train`. Whatever is left out or None is the source's own, if it has
    one, and otherwise the default.
    """
    settings = {name: value for name, value in settings.items() if value is not None}
    chosen = Settings().changed(**settings)
    corpus = Corpus.read(
        *sources,
        tokens=tokens or "words",
        keep_case=bool(keep_case),
        sentences=sentences or "auto",
        encoding=encoding,
        column=column,
    )
    return Model(corpus, chosen)
