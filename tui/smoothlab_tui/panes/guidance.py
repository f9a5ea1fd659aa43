"""Plain words for a newcomer: what to try first, and what the sentence's figures mean."""

import math

from smoothlab import Score
from smoothlab_tui.panes.content import Content, Room
from smoothlab_tui.panes.lines import Line, Span, spaced
from smoothlab_tui.reports import figures
from smoothlab_tui.session.view import View

EXAMPLE = [Span("An example. ", "head"), Span("Type a sentence to replace it", "key")]

_FIRST_STEPS = (
    ("type", "your own sentence", ", and every figure follows", ""),
    ("↑ ↓", "another smoothing method", ": what a word never seen here gets", "/method next"),
    ("← →", "the arithmetic for a word", "; or type P(word | history)", "/word 1"),
    ("/help bits", "what any term means", "; /help alone lists them all", "/help bits"),
    ("/lesson", "a guided tour", "; /quiz sets you questions", "/lesson"),
    ("/open", "your own text", " or model", "/open"),
)
_FULL_STOPS = (".", "。", "।")
_NOTICEABLE_BITS = 2
_ROOMY = 70  # Cells that the longer wording needs.


def first_steps(view: View, room: Room) -> Content:
    roomy = room.width >= _ROOMY
    rows, width = [], 10 if room.has_keys else 12
    for key, text, more, run in _FIRST_STEPS:
        label = Span(f"{key if room.has_keys else run or key:>{width}}  ", "key", run)
        rows.append([label, Span(text, "", run), Span(more if roomy else "", "dim")])
    if room.height < len(rows) and not view.blank:
        rows = rows[1:-1]  # The box itself says to type, and the footer has the commands.
    elif roomy and room.height >= len(rows) + 2 and not view.blank:
        above = "Above, P is a word's chance after those before it. Each bit halves it."
        rows = [[Span(above, "dim")], [], *rows]
    return Content("Start here", rows)


def with_full_stop(view: View) -> Score | None:
    """The sentence with a full stop, if ending without one is its greatest surprise."""
    model, score = view.recalling(view.model), view.score
    stop = next((mark for mark in _FULL_STOPS if mark in model.vocabulary.ids), None)
    if not (stop and model.scores_end and len(score.tokens) > 1):
        return None
    *words, end = score.tokens
    if not words[-1].token[-1].isalnum() or end.bits <= max(word.bits for word in words):
        return None
    text = view.sentence.rstrip() + stop
    stopped = view.memo.get(with_full_stop, (model, text), lambda: model.explain(text).score)
    return stopped if stopped.bits + _NOTICEABLE_BITS < score.bits else None


def meaning(view: View, width: int) -> Line:
    """One line on what the sentence's figure means."""
    if view.blank or view.asked or not view.model.method.normalised:
        return []
    score = view.score
    if stopped := with_full_stop(view):
        then = f"With one, the perplexity is {figures.amount(stopped.perplexity)}."
        parts = "The biggest surprise is that it ends with no full stop.", then
        return spaced(([Span(part, "warn")] for part in parts), width, " ")
    if not math.isfinite(score.perplexity):
        return []
    by_words = view.model.tokeniser.kind in ("words", "whitespace")
    choices = figures.counted(round(score.perplexity), "word" if by_words else "token")
    said = f"Perplexity (lower is better): like guessing among {choices} each time."
    if width > 105:
        said = f"P: the chance of just this sentence. {said}"
    return [Span(said, "dim")]
