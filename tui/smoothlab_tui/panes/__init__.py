"""Each view of the workbench as a Content of styled lines, with no screen in sight."""

from collections.abc import Callable
from typing import NamedTuple

from smoothlab import SmoothlabError
from smoothlab_tui.panes import (
    against,
    charts,
    classes,
    corpus,
    counts,
    findings,
    hiding,
    match,
    memory,
    methods,
    quiz,
    reader,
    sentence,
    textbook,
    why,
)
from smoothlab_tui.panes.content import Content, Room, saying
from smoothlab_tui.session.jobs import Pending
from smoothlab_tui.session.view import View

Draw = Callable[[View, Room], Content]


class Tab(NamedTuple):
    title: str
    draw: Draw
    help: str = ""  # Given this, it gets a command that only opens it.
    listed: bool = True  # Whether it has a tab even while it is not open.
    wide: bool = False  # Whether the panes about the model make way for it.


# Each is opened by the command of the same name.
VIEWS = {
    "words": Tab("Words", sentence.words, "each word's probability and surprise"),
    "why": Tab("Why", why.full, "every step of the arithmetic for the word under the cursor"),
    "methods": Tab("Methods", methods.by_word, "each word under every method"),
    "next": Tab("Next", sentence.next_words, "the likeliest next words"),
    "grid": Tab("Grid", counts.grid),
    "table": Tab("Table", textbook.table, listed=False),
    "ngrams": Tab("N-grams", counts.ngrams),
    "overview": Tab("Overview", counts.overview, "the corpus in figures"),
    "plot": Tab("Plots", charts.plot),
    "test": Tab("Test", methods.perplexities),
    "tune": Tab("Tune", charts.tuning),
    "read": Tab("Read", reader.draw, listed=False),
    "surprises": Tab("Surprises", reader.ranked, listed=False),
    "against": Tab("Against", against.draw, listed=False),
    "smoothing": Tab("Smoothing", textbook.smoothing, "one history, before and after smoothing"),
    "curve": Tab("Curve", textbook.curve, listed=False),
    "match": Tab("Match", match.match, listed=False),
    "quiz": Tab("Quiz", quiz.quiz, listed=False),
    "vocabulary": Tab("Vocabulary", counts.vocabulary, "all that V counts", listed=False),
    "scores": Tab("Scores", methods.selector, "the methods pane, large", listed=False),
    "memory": Tab("Memory", memory.draw, listed=False),
    "classes": Tab("Classes", classes.draw, listed=False),
    "pins": Tab("Pins", sentence.pins, "the pinned sentences, ranked", listed=False),
    "corpus": Tab("Corpus", corpus.corpus, "the corpus pane, large", listed=False, wide=True),
    "hit": Tab("Hit", corpus.passage, listed=False, wide=True),
    "forms": Tab("Forms", findings.forms, listed=False, wide=True),
    "collocates": Tab("Collocates", findings.collocates, listed=False, wide=True),
    "dispersion": Tab("Dispersion", findings.dispersion, listed=False, wide=True),
    "keywords": Tab("Keywords", findings.keywords, listed=False, wide=True),
    "longest": Tab(
        "Longest",
        findings.longest,
        "the sentence's longest parts in the corpus",
        listed=False,
        wide=True,
    ),
}


def drawn(title: str, draw: Draw, view: View, room: Room) -> Content:
    """The content; or one that says why there is none."""
    try:
        return hiding.concealed(title, draw, view, room)
    except SmoothlabError as error:
        return saying(title, room, str(error), role="dim" if isinstance(error, Pending) else "warn")
