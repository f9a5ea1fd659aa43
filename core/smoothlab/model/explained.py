"""What `Model.explain` gives."""

from smoothlab.explanation.sentence import Explanation
from smoothlab.model.scores import Score


class ExplainedScore(Explanation):
    score: Score

    def __str__(self) -> str:
        from smoothlab.explanation.export import write  # Few runs need the writers.

        return write(self)
