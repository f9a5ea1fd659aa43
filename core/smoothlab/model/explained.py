"""What `Model.explain` gives."""

from collections.abc import Callable
from typing import Any

from smoothlab.explanation.sentence import Explanation
from smoothlab.model.score import Score


class ExplainedScore(Explanation):
    score: Score
    again: Callable[[], "ExplainedScore"]

    def __reduce__(self) -> tuple[Any, ...]:
        """Its arithmetic needs the model, so it is worked out anew where it arrives."""
        return self.again, ()

    def __str__(self) -> str:
        from smoothlab.explanation.export import write  # Few runs need the writers.

        return write(self)
