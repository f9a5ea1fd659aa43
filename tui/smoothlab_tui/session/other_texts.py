"""The texts beside the corpus: the one that is being read, and the one that it is set against."""

from collections.abc import Callable, Hashable, Sequence

from smoothlab import IMPORTED, Corpus, Model, SettingError
from smoothlab.classifying import Classifier
from smoothlab.surprise import ScoredText, Surprise, WrittenText
from smoothlab_tui.session.model_set import is_small
from smoothlab_tui.session.view import View

# How many tokens can be indexed, remembered or ranked within a few frames.
_INDEXED, _REMEMBERED, _RANKED = 300_000, 150_000, 30_000


def _cut_alike(corpus: Corpus, model: Model) -> Corpus:
    differs = corpus.written and corpus.tokeniser != model.tokeniser
    return corpus.retokenised(model.tokeniser) if differs else corpus


def is_reading(view: View) -> bool:
    """Whether the keys move through the text: they do so until something is typed."""
    return view.state.view == "read" and not view.state.text


def scored_text(view: View) -> ScoredText:
    model = view.model
    corpus = view.state.reading.corpus or model.corpus
    if corpus.text is None:
        raise SettingError(f"{corpus.name} has no text of its own. Name one to read: /read FILE")

    def index() -> WrittenText:
        return ScoredText(model, WrittenText(_cut_alike(corpus, model))).written

    is_quick = len(corpus.text.tokens) < _INDEXED and corpus.tokeniser == model.tokeniser
    stage = "" if is_quick else "Indexing the text"
    written = view.memo.get(WrittenText, (corpus, model.reader), index, stage)
    return view.memo.get(ScoredText, (model, written), lambda: ScoredText(model, written))


def in_context[Result](
    view: View, make: Callable[..., Result], start: int, *more: Hashable
) -> Result:
    """`make(text, start, *more)`: in the background, if the method has much to remember."""
    text = scored_text(view)
    is_quick = start - text.context_start(start) < _REMEMBERED
    stage = "" if is_quick else "Reading up to here"
    return view.memo.get(make, (text, start, *more), lambda: make(text, start, *more), stage)


def ranking_stage(view: View) -> str:
    """Empty if the most surprising words can be had at once."""
    text = scored_text(view)
    is_short = is_small(view.model) and len(text.written.text.tokens) < _RANKED
    return "" if text.is_ranked or is_short else "Scoring the text"


def surprises(view: View) -> Sequence[Surprise]:
    text, known = scored_text(view), view.state.reading.known
    stage = ranking_stage(view)
    return view.memo.get(surprises, (text, known), lambda: text.surprises(known), stage)


def _names(first: str, second: str) -> tuple[str, str]:
    """As short as tells them apart."""
    if first == second:
        return first, f"{second} (2)"
    short = first.removesuffix(".txt"), second.removesuffix(".txt")
    return (first, second) if short[0] == short[1] else short


def classifier(view: View) -> Classifier:
    """A second text takes the present settings. A model keeps its own."""
    if (against := view.state.against) is None:
        raise SettingError("Name a second corpus to set the sentence against: /against SOURCE")
    model, other = view.model, against.model

    def build() -> Classifier:
        rival = other
        if other.corpus.text:
            settings = other.settings if model.settings.method == IMPORTED else model.settings
            rival = Model(_cut_alike(other.corpus, model), settings)
        own, name = _names(model.corpus.name, rival.corpus.name)
        return Classifier({own: model, name: rival}, whole=against.whole).prepare()

    stage = "" if is_small(model) and is_small(other) else "Bringing the corpora to one size"
    return view.memo.get(Classifier, (model, against), build, stage)
