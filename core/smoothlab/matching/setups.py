"""Changes that make another model: of the method, the order, the markers and the text itself."""

import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from smoothlab.corpus import Corpus
from smoothlab.explanation.conditional import Conditional
from smoothlab.matching.changes import RARE, USUAL, Change, Changes, by_axis
from smoothlab.model.model import Model
from smoothlab.model.settings import Settings
from smoothlab.text.stream import Text, blank_lines
from smoothlab.text.tokeniser import MARKER_SPELLINGS, Tokeniser
from smoothlab.text.vocabulary import ABSENT, END, FIRST_WORD, Vocabulary

MOST_RECOUNTED = 1_000_000  # Tokens. A larger corpus is never counted again.
WORD_START, WORD_END = "⟨s⟩", "⟨/s⟩"  # Markers that are counted like any other word.

_RECOUNT_BUDGET = 6_000_000  # Tokens, over all of one search's passes.
_LEARNING = 100  # How many passes over the corpus it is worth to learn word classes.
_LEARN_CLASSES = ("class-based", "ensemble")
_SETTINGS = ("method", "order", "markers", "unk", "alpha", "estimator", "lambdas")
_TEXT = ("case", "punctuation", "joined")
_METHODS = {
    "mle": ("The counts are not smoothed", USUAL),
    "laplace": ("The method is Laplace", RARE),
    "add-k": ("The method is add-k, with k = 0.5", RARE),
}
_MARKERS = {
    "both": "Sentences have both <s> and </s>",
    "start": "Sentences have no </s>, in the corpus either",
    "end": "Sentences have no <s>, so the first word has no history",
    "none": "Sentences have neither <s> nor </s>",
}


class Padding(NamedTuple):
    """Markers that are counted as words."""

    starts: int
    ends: int = 0
    scored: bool = False  # Whether <s> has a factor of its own.


class Setup(NamedTuple):
    model: Model
    sentence: str
    plain: Model  # The same without padding: what V is counted from.
    unscored: int = 0  # Tokens of padding at the start of the sentence.


class Setups:
    """Makes each setup that is asked for, while the budget for passes over the corpus lasts."""

    def __init__(self, model: Model, sentence: str) -> None:
        self._model, self._sentence = model, sentence
        self._budget, self._why_fixed = _RECOUNT_BUDGET, _why_fixed(model)
        self._asked = Conditional.parse(sentence, model.reader)
        self._corpora: dict[Changes, Corpus] = {}
        self.left_out: list[str] = []
        self.changes = self._without_counting() + self._with_counting()

    def _without_counting(self) -> list[Change]:
        model = self._model
        highest = min(3, model.trie.order) if self._why_fixed else 3
        changes = [
            Change("order", order, f"The order is {order}, not {model.order} (--order {order}).")
            for order in range(1, highest + 1)
            if order != model.order
        ]
        if model.has_counts:
            changes += [
                Change("method", name, f"{text} (--method {name}).", rarity, f"{text}.")
                for name, (text, rarity) in _METHODS.items()
                if name != model.settings.method
            ]
            changes += self._of_the_method()
        if self._asked and len(self._asked.words) == len(self._asked.history) == 1:
            changes.append(Change("swapped", True, "The word and its history have changed places."))
        return changes

    def _of_the_method(self) -> list[Change]:
        values = self._model.method.values
        match self._model.settings.method:
            case "kneser-ney" if self._model.order > 1:
                text = "The lower orders count occurrences, not contexts (absolute discounting)."
                return [Change("method", "absolute-discounting", text, USUAL)]
            case "stupid-backoff" if values["alpha"] != 1:
                return [Change("alpha", 1, "The penalty for backing off is left out.", USUAL)]
            case "good-turing" if values["estimator"] != "raw":
                return [
                    Change("estimator", "raw", "r* is raw, not fitted (-p estimator=raw).", USUAL)
                ]
            case "interpolation" if values["lambdas"]:
                backwards = (values["lambdas"][0][::-1],)
                return [Change("lambdas", backwards, "The weights are in reverse order.", USUAL)]
        return []

    def _with_counting(self) -> list[Change]:
        settings = self._model.settings
        if why := self._why_fixed:
            also = "" if self._model.has_counts else "methods, V, slips in counts, "
            self.left_out.append(f"other {also}markers, letter case and punctuation: {why}")
            return []
        changes = [
            Change("markers", markers, f"{text} (--markers {markers}).")
            for markers, text in _MARKERS.items()
            if markers != settings.markers
        ]
        if settings.unk != "open":
            text = "Every training word is kept, and any other is <unk> (--unk open)."
            changes.append(Change("unk", "open", text))
        return [*self._of_the_text(), *changes, *self._of_padding()]

    def _of_the_text(self) -> list[Change]:
        corpus, tokeniser = self._model.corpus, self._model.tokeniser
        text = corpus.require_text()
        words = [*text.vocabulary.words[FIRST_WORD:], *tokeniser.split(self._sentence)]
        changes = []
        if tokeniser.keep_case or tokeniser.kind == "whitespace":
            if any(word != word.lower() for word in words):
                changes.append(Change("case", False, "Capitals and small letters are the same."))
        elif corpus.written:
            changes.append(Change("case", True, "Capitals make a different word (--keep-case)."))
        else:
            self.left_out.append("letter case: the text as it was written is no longer at hand")
        if "," in words:
            changes.append(Change("punctuation", ",".__eq__, "Commas are dropped."))
        if any(_is_punctuation(word) for word in words if word != ","):
            changes.append(Change("punctuation", _is_punctuation, "Punctuation is dropped."))
        if corpus.written and tokeniser.kind == "words" and any(map(_is_punctuation, words)):
            attached = "Words are split at spaces only, so punctuation stays attached."
            changes.append(Change("punctuation", None, attached))
        if text.sentences > 1:
            changes.append(
                Change("joined", True, "The corpus is counted as one long sentence.", RARE)
            )
        return changes

    def _of_padding(self) -> list[Change]:
        counted = "<s> is counted as a word, among the unigrams and in N"
        paddings = {
            Padding(1): f"{counted}.",
            Padding(1, scored=True): f"{counted}, and P(<s>) is a factor.",
        }
        if self._asked:
            del paddings[Padding(1, scored=True)]
        elif (n := self._model.order - 1) > 1:
            paddings[Padding(n)] = f"Sentences start with n - 1 = {n} markers, counted as words."
            paddings[Padding(n, n)] = f"Sentences have n - 1 = {n} markers at each end."
        return [Change("markers", padding, text, RARE) for padding, text in paddings.items()]

    def afford(self, tokens: int) -> bool:
        """Pay for a pass over the corpus, if the budget allows."""
        if tokens <= self._budget:
            self._budget -= tokens
            return True
        note = "some combinations that need another pass over the corpus, to keep the search short"
        if note not in self.left_out:
            self.left_out.append(note)
        return False

    def make(self, changes: Changes) -> Setup | None:
        """None if it would cost too much. Changes that don't apply together may also raise."""
        chosen = by_axis(changes)
        padding = chosen.pop("markers") if isinstance(chosen.get("markers"), Padding) else None
        varied = {axis: chosen[axis] for axis in _SETTINGS if axis in chosen}
        varied |= {"prune": ()} if "method" in chosen else {}
        if chosen.get("method") == "absolute-discounting":
            varied["parameters"] = self._model.settings.parameters
        settings = self._model.settings.changed(**varied)
        if not changes or self._why_fixed:
            model = self._model.vary(**varied)
            asked = self._conditional(model, chosen) if changes else None
            return Setup(model, asked.written(model.tokeniser) if asked else self._sentence, model)
        key = tuple(change for change in changes if change.axis in _TEXT)
        corpus = self._corpus(key, lambda: self._rewritten(chosen)) if key else self._model.corpus
        if not (corpus and (plain := self._counted(corpus, settings))):
            return None
        asked = self._conditional(plain, chosen)
        tokens = self._spelled(corpus.tokeniser.split(self._sentence), chosen)
        if not padding:
            text = asked.written(plain.tokeniser) if asked else plain.tokeniser.join(tokens)
            return Setup(plain, text, plain)
        if not (padded := self._padded(plain, padding, changes)):
            return None
        if asked:
            history = [WORD_START if token == "<s>" else token for token in asked.history]
            return Setup(padded, asked._replace(history=history).written(padded.tokeniser), plain)
        words = [token for token in tokens if MARKER_SPELLINGS.get(token, "<unk>") == "<unk>"]
        sentence = " ".join([WORD_START] * padding.starts + words + [WORD_END] * padding.ends)
        return Setup(padded, sentence, plain, 0 if padding.scored else padding.starts)

    def _conditional(self, model: Model, chosen: dict[str, Any]) -> Conditional | None:
        if not (asked := Conditional.parse(self._sentence, model.reader)):
            return None
        words, history = (self._spelled(part, chosen) for part in asked)
        return Conditional(history, words) if "swapped" in chosen else Conditional(words, history)

    def _spelled(self, tokens: list[str], chosen: dict[str, Any]) -> list[str]:
        return list(filter(None, map(self._spelling(chosen), tokens)))

    def _corpus(self, key: Changes, make: Callable[[], Corpus]) -> Corpus | None:
        if key not in self._corpora and self.afford(self._model.counts.tokens):
            self._corpora[key] = make()
        return self._corpora.get(key)

    def _counted(self, corpus: Corpus, settings: Settings) -> Model | None:
        size = self._model.counts.tokens
        counted = corpus.counted(settings.order, settings.markers, settings.unk)
        if not corpus.require_text().words:
            return None
        if not (counted or self.afford(size * settings.order // 2)):
            return None
        model = Model(corpus, settings)
        return model if model.method.ready or self.afford(preparing_cost(model)) else None

    def _rewritten(self, chosen: dict[str, Any]) -> Corpus:
        corpus = self._model.corpus
        if chosen.get("punctuation", True) is None:
            corpus = corpus.retokenised(Tokeniser("whitespace"))
        elif chosen.get("case"):
            corpus = corpus.retokenised(Tokeniser(corpus.tokeniser.kind, keep_case=True))
        text = _respelled(corpus.require_text(), self._spelling(chosen))
        text = _run_together(text) if "joined" in chosen else text
        return Corpus.of(corpus.name, corpus.tokeniser, text)

    def _spelling(self, chosen: dict[str, Any]) -> Callable[[str], str]:
        tokeniser = self._model.tokeniser
        keeps_case = chosen.get("case", tokeniser.keep_case or tokeniser.kind == "whitespace")
        dropped = chosen.get("punctuation")

        def spell(word: str) -> str:
            if dropped and dropped(word):
                return ""
            return word if keeps_case else word.lower()

        return spell

    def _padded(self, plain: Model, padding: Padding, changes: Changes) -> Model | None:
        if padding.starts not in (1, plain.order - 1):
            return None

        def make() -> Corpus:
            text = _with_markers(plain.counts.text, padding.starts, padding.ends)
            return Corpus.of(plain.corpus.name, Tokeniser("whitespace"), text)

        key = tuple(change for change in changes if change.axis not in ("method", "order"))
        settings = plain.settings.changed(
            markers="end" if plain.scores_end and not padding.ends else "none",
            unk="none" if plain.method.basis.closed else "open",
            # Only the additive family can have a V that leaves out some of its words.
            vocabulary_size=plain.settings.vocabulary_size
            or (plain.vocabulary_size if plain.settings.method in _METHODS else None),
        )
        corpus = self._corpus(key, make)
        return self._counted(corpus, settings) if corpus else None


def preparing_cost(model: Model) -> int:
    """As a pass over this many tokens. Finding word classes is far slower than counting."""
    passes = model.counts.tokens * model.method.levels
    return _LEARNING * passes if model.method.name in _LEARN_CLASSES else passes


def _why_fixed(model: Model) -> str:
    """Why the corpus can't be counted again; empty if it can."""
    if not model.has_counts:
        return "an ARPA model has neither counts nor text"
    if model.corpus.text is None:
        return "this source has counts, but no text to count again"
    return "the corpus is too large to count again" if model.counts.tokens > MOST_RECOUNTED else ""


def _is_punctuation(token: str) -> bool:
    return all(unicodedata.category(sign).startswith("P") for sign in token)


def _respelled(text: Text, spell: Callable[[str], str]) -> Text:
    """Each word as `spell` gives it, or dropped if that gives nothing."""
    words = list(map(spell, text.vocabulary.words[FIRST_WORD:]))
    vocabulary = Vocabulary(sorted(set(words) - {""}))
    ids = [*range(FIRST_WORD), *(vocabulary.ids.get(word, ABSENT) for word in words)]
    tokens = np.array(ids, np.int32).take(text.tokens)
    tokens = tokens[tokens != ABSENT]
    return Text(vocabulary, {"tokens": np.insert(tokens[~blank_lines(tokens)], 0, END)})


def _run_together(text: Text) -> Text:
    """All of the sentences as one."""
    words = text.tokens[text.tokens != END]
    return Text(text.vocabulary, {"tokens": np.insert(words, [0, len(words)], END)})


def _with_markers(text: Text, starts: int, ends: int) -> Text:
    """With this many WORD_START and WORD_END around each sentence."""
    markers = [WORD_START] * starts + [WORD_END] * ends
    vocabulary = Vocabulary(sorted({*text.vocabulary.words[FIRST_WORD:], *markers}))
    places = [np.repeat(text.boundaries[:-1] + 1, starts), np.repeat(text.boundaries[1:], ends)]
    ids = [vocabulary.ids.get(marker, ABSENT) for marker in (WORD_START, WORD_END)]
    added = np.repeat(ids, [len(each) for each in places])
    tokens = np.insert(text.within(vocabulary).tokens, np.concatenate(places), added)
    return Text(vocabulary, {"tokens": tokens})
