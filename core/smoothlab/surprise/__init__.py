"""A text as it is written, with each token's surprise under a model."""

from smoothlab.surprise.scored import ScoredText, Surprise, surprises
from smoothlab.surprise.written import Passage, Word, WrittenText

__all__ = ["Passage", "ScoredText", "Surprise", "Word", "WrittenText", "surprises"]
