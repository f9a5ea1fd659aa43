"""What `Model.explain` gives."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from smoothlab.explanation.conditional import Conditional
from smoothlab.explanation.sentence import Explanation
from smoothlab.methods.query import Query
from smoothlab.model.predictor import Predictor, State
from smoothlab.model.score import Figures, Score, Scorer
from smoothlab.support.arrays import Flags, Floats
from smoothlab.text.blocks import Record
from smoothlab.text.reader import Reader
from smoothlab.text.splitters import text_of
from smoothlab.text.vocabulary import ROOT
lazy from smoothlab.explanation.export import write


class ExplainedScore(Explanation):
    score: Score
    again: Callable[[], ExplainedScore]

    def __reduce__(self) -> tuple[Any, ...]:
        """Its arithmetic needs the model, so it is worked out anew where it arrives."""
        return self.again, ()

    def __str__(self) -> str:
        return write(self)


def explain_text(
    scorer: Scorer, reader: Reader, memory: State, text: Record, fragment: bool
) -> ExplainedScore:
    predictor, (tokens, ids) = scorer.predictor, reader.sentence(text)
    own: Flags | slice
    if fragment:
        query = predictor.fragment_query(ids)
        own = query.stream != ROOT
    else:
        own = slice(first := len(memory), None)
        stream = np.append(np.array(memory, np.int32), ids) if first else ids
        query = predictor.query(stream, first=first)
    log10, matched = predictor.by_formula(query)
    figures = Figures(ids, log10[own], matched[own], reader.tokeniser_of(text), tokens)
    score = Score.of(scorer, text_of(text), figures, fragment)
    return ExplainedScore(predictor.method, query, score, partial(_row_at, predictor))


def explain_conditional(
    scorer: Scorer, reader: Reader, text: str, asked: Conditional
) -> ExplainedScore:
    predictor, ids = scorer.predictor, asked.stream(reader, scorer.scores_end)
    first = len(ids) - len(asked.words)
    query = predictor.query(ids, first=first)
    log10, matched = (figures[first:] for figures in predictor.by_formula(query))
    figures = Figures(ids[first:], log10, matched, reader.tokeniser, asked.words)
    score = Score.of(scorer, text, figures)
    score.given = ids[:first]
    return ExplainedScore(predictor.method, query, score, partial(_row_at, predictor), asked)


def _row_at(predictor: Predictor, one: Query) -> Floats:
    return predictor.row(predictor.after((), one.stream[: one.at[0]].tolist()), one)
