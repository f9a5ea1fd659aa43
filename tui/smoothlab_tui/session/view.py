"""What one state looks like. Each figure is worked out when a pane first asks for it."""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple, cast

from smoothlab import (
    Explanation,
    InputError,
    Model,
    Score,
    Settings,
    SmoothlabError,
)
from smoothlab.explanation import Conditional, TokenExplanation
from smoothlab.exploration import near_words
from smoothlab_tui.session.completion import Offer, WordCompleter, completions_of
from smoothlab_tui.session.jobs import Lane, Memo
from smoothlab_tui.session.model_set import ON_REQUEST, is_ready, is_small
from smoothlab_tui.session.state import State


class Rival(NamedTuple):
    """The sentence under one method; or, with no score, a word on why not."""

    name: str
    model: Model | None
    score: Score | None
    excuse: str = ""

    @property
    def normalised(self) -> bool:
        return self.model is not None and self.model.method.normalised


@dataclass(frozen=True)
class View:
    state: State
    memo: Memo
    wanted: Settings  # The model's own, unless a worker is still building the one asked for.

    @property
    def model(self) -> Model:
        return self.state.model

    @property
    def answering(self) -> bool:
        """Whether the text is an answer to the quiz, and so is not scored."""
        quiz = self.state.quiz
        return self.state.view == "quiz" and quiz is not None and not quiz.finished

    @cached_property
    def asked(self) -> Conditional | None:
        """`P(word | history)`, if that is what has been typed."""
        return Conditional.parse(self.state.text, self.model.reader)

    @cached_property
    def prompt(self) -> str:
        """Why the text can't be scored, if it is not a sentence."""
        if self.answering and self.state.quiz:
            return self.state.quiz.prompt
        try:
            if self.asked:
                self.asked.stream(self.model.reader, self.model.scores_end)
        except InputError as error:
            return str(error)
        return ""

    @property
    def earlier(self) -> tuple[str, ...]:
        """The sentences entered before the one in the input, which must not remember itself."""
        state = self.state
        return state.memory[:-1] if state.entered and state.text.strip() else state.memory

    def recalling(self, model: Model, earlier: tuple[str, ...] | None = None) -> Model:
        """The model with those sentences as its document so far, if it has a use for them."""
        earlier = self.earlier if earlier is None else earlier
        if not (earlier and model.predictor.remembers):
            return model
        slot = Model.after, model.settings.method
        return self.memo.get(slot, (model, earlier), lambda: reduce(Model.after, earlier, model))

    @cached_property
    def offers(self) -> list[Offer]:
        if self.asked or self.answering:
            return []
        completer = WordCompleter(
            lambda: self.recalling(self.model), lambda: self.state.punctuation
        )
        return cast(list[Offer], completions_of(completer, self.state.text, self.state.cursor))

    @property
    def offer(self) -> Offer | None:
        return self.offers[self.state.offer % len(self.offers)] if self.offers else None

    @cached_property
    def provisional(self) -> bool:
        """Whether the last word is half-typed, and so is read as the completion on offer."""
        state, model = self.state, self.model
        if not state.typing or state.cursor < len(state.text):
            return False
        if not (self.offer and self.offer.typed):
            return False
        return model.tokeniser.normalise(self.offer.typed) not in model.vocabulary.ids

    @cached_property
    def sentence(self) -> str:
        if self.prompt:
            return ""
        return self.state.text + (self.offer.rest if self.provisional and self.offer else "")

    @property
    def lead_in(self) -> str:
        """The words that the next one would follow."""
        return self.model.tokeniser.join(self.asked.history) if self.asked else self.sentence

    @property
    def words(self) -> str:
        """The text without any P( | ) around it."""
        asked = self.asked
        return self.model.tokeniser.join(asked.history + asked.words) if asked else self.sentence

    @cached_property
    def blank(self) -> bool:
        return len(self.model.reader.sentence(self.sentence)[0]) == 1

    @cached_property
    def explanation(self) -> Explanation:
        return self._explained(self.model)

    def _explained(self, model: Model) -> Explanation:
        """Kept, since most keys within a word leave the sentence that is scored as it was."""
        sentence, model = self.sentence.strip(" "), self.recalling(model)
        slot = Model.explain, model.settings.method
        return self.memo.get(slot, (model, sentence), lambda: model.explain(sentence))

    @property
    def score(self) -> Score:
        return self.explanation.score

    @cached_property
    def focus(self) -> int:
        """The token under the cursor. Past a last space, that is the end marker."""
        return min(self._token_at(self.state.cursor), len(self.explanation) - 1)

    def _token_at(self, cursor: int) -> int:
        text = self.state.text
        if self.asked:
            so_far = Conditional.parse(text[: cursor + 1], self.model.reader)
            return max(0, len(so_far.words) - 1) if so_far else 0
        if cursor >= len(text) and text[-1:].isspace():
            return len(self.model.reader.sentence(text)[0]) - 1
        through = cursor + (not text[cursor : cursor + 1].isspace())
        return max(0, len(self.model.reader.sentence(text[:through])[0]) - 2)

    def cursor_for(self, token: int) -> int:
        """The last place at which the cursor is on this token."""
        places = range(len(self.state.text) + 1)
        return max(0, bisect_right(places, token, key=self._token_at) - 1)

    @cached_property
    def why(self) -> TokenExplanation:
        explanation, focus = self.explanation, self.focus
        return self.memo.get(TokenExplanation, (explanation, focus), lambda: explanation[focus])

    @cached_property
    def listed(self) -> list[str]:
        """The methods on show: all, or those that a presenter has named and the chosen one."""
        names, only = self.state.model_set.models, self.state.methods
        return [name for name in names if not only or name in (*only, self.wanted.method)]

    @cached_property
    def rivals(self) -> list[Rival]:
        return list(map(self.rival, self.listed))

    def rival(self, name: str) -> Rival:
        try:
            return self._rival(name, self.state.model_set.models[name])
        except SmoothlabError:  # A method from the user's own file may fail on any word.
            return Rival(name, None, None, "fails here")

    def _rival(self, name: str, model: Model | str) -> Rival:
        if isinstance(model, str):
            return Rival(name, None, None, "doesn't apply")
        if model is not self.model and not is_ready(model):
            warming = model.method.ready and Lane.OTHER_METHODS in self.memo.jobs.running
            waits = name in ON_REQUEST and name != self.wanted.method and not warming
            return Rival(name, model, None, "choose to build" if waits else "preparing…")
        if self.blank:
            return Rival(name, model, None)
        return Rival(name, model, self._explained(model).score)

    @cached_property
    def pinned(self) -> list[Score]:
        """Likeliest first."""
        model, pins = self.model, self.state.pins

        def rank() -> list[Score]:
            scores = (model.explain(pin).score for pin in pins)
            return sorted(scores, key=lambda score: -score.log10_probability)

        return self.memo.get(Score, (model, pins), rank)

    @cached_property
    def half_typed(self) -> int | None:
        """The token that is still being written, if it is not yet a known word."""
        state = self.state
        if self.blank or not state.typing or state.cursor not in (len(state.text), state.edited):
            return None
        if self.asked:
            return None
        if self.provisional:
            return len(self.score.tokens) - 1 - self.model.scores_end
        if not (self.score.unknown and self.model.tokeniser.unfinished(state.text[: state.cursor])):
            return None
        tokens, at = self.score.tokens, self._token_at(state.cursor - 1)
        return at if at < len(tokens) and tokens[at].unknown else None

    @cached_property
    def unknown(self) -> list[str]:
        """The finished words that the vocabulary lacks, with any repeats."""
        tokens = enumerate(self.score.tokens)
        return [token.token for at, token in tokens if token.unknown and at != self.half_typed]

    def near(self, word: str) -> list[str]:
        """Known words that are spelled much like this one."""
        vocabulary = self.model.vocabulary
        if word in vocabulary.ids:  # <unk> itself, which is no misspelling.
            return []
        recased = dict.fromkeys((word.lower(), word.title(), word.upper()))
        if (known := [form for form in recased if form in vocabulary.ids]) or len(word) < 3:
            return known
        return self.memo.get(near_words, (vocabulary, word), lambda: near_words(vocabulary, word))

    def stage(self, name: str) -> str:
        """A pass over the corpus has a stage, and so goes to the background, unless it is small."""
        return "" if is_small(self.model) else name

    def later[Result](
        self, make: Callable[..., Result], stage: str, *arguments: Hashable, by_method: bool = False
    ) -> Result:
        """`make(model, *arguments)`, which takes a pass over the corpus: made only once."""
        model, settings = self.model, self.model.settings
        basis = model.trie, settings.order, settings.unk, settings.vocabulary_size
        key = model if by_method else basis, *arguments
        return self.memo.get(make, key, lambda: make(model, *arguments), self.stage(stage))
