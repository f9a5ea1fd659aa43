"""The prompt_toolkit completers, for the screen and the prompt alike."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from smoothlab import Candidate, Model
from smoothlab.explanation import decimal
from smoothlab.output import inert

_LIKELY = 0.01  # A known word with more than this comes before the document's new words.


class Offer(Completion):
    """A word to go on with. The end marker is offered too, and inserts nothing."""

    def __init__(self, candidate: Candidate, typed: str, rest: str) -> None:
        self.token, self.probability = candidate
        self.typed, self.rest = typed, rest
        meta = decimal(self.probability, 3)
        super().__init__(typed + rest, -len(typed), inert(self.token), meta)


class WordCompleter(Completer):
    """Words that finish the one being typed, or else that come next, likeliest first."""

    def __init__(
        self, model: Callable[[], Model], punctuation: Callable[[], bool], top: int = 20
    ) -> None:
        self._model, self._punctuation, self._top = model, punctuation, top

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Offer]:
        model, before = self._model(), document.text_before_cursor
        typed = model.tokeniser.unfinished(before)
        stem = model.tokeniser.normalise(typed)
        found = self._finishing(model, before.removesuffix(typed), typed) if typed else []
        if any(candidate.token != stem for candidate in found):
            return (Offer(candidate, typed, candidate.token[len(stem) :]) for candidate in found)
        return self._next_words(model, before)

    def _finishing(self, model: Model, before: str, typed: str) -> list[Candidate]:
        """With memory, the document's own new words too. They would be scored as <unk>."""
        found = model.completions(before, typed, self._top)
        if not (model.predictor.remembers and (new := model.new_words(before, typed))):
            return found
        unknown = float(model.distribution(before)[model.vocabulary.ids["<unk>"]])
        likely = sum(candidate.probability > _LIKELY for candidate in found)
        found[likely:likely] = [Candidate(word, unknown) for word in new]
        return found[: self._top]

    def _next_words(self, model: Model, before: str) -> Iterator[Offer]:
        tokeniser = model.tokeniser
        # Under `chars` a gap is a token only once something follows it, so it is written out.
        context = tokeniser.prepared(before + "x")[:-1] if tokeniser.spaced else before
        for candidate in model.next_words(
            context, self._top + 1, self._punctuation() or tokeniser.spaced
        ):
            if candidate.token == "</s>":
                yield Offer(candidate, "", "")
            elif candidate.token != "<unk>" and candidate.probability > 0:
                yield Offer(candidate, "", tokeniser.continuation(before, [candidate.token]))


def completions_of(completer: Completer, text: str, cursor: int) -> list[Completion]:
    """Ask a completer directly, with no prompt_toolkit application running."""
    return list(completer.get_completions(Document(text, cursor), CompleteEvent()))


def choices(typed: str, options: Iterable[tuple[str, str]]) -> list[Completion]:
    """Of these names and their help, those that start with what is typed, then that hold it."""
    held = [(name, about) for name, about in options if typed in name]
    held.sort(key=lambda option: (option[0] != typed, not option[0].startswith(typed)))
    return [Completion(name, -len(typed), inert(name), inert(about)) for name, about in held]


def paths(typed: str) -> list[Completion]:
    try:
        found = PathCompleter(expanduser=True).get_completions(Document(typed), CompleteEvent())
        names = [(each.text, each.display_text) for each in islice(found, 200)]
    except ValueError:  # A null character.
        return []
    rests = [(f"{rest}/" if name.endswith("/") else rest, name) for rest, name in names]
    return [
        Completion(typed + rest, -len(typed), inert(name))
        for rest, name in rests
        if not name.startswith(".") or name != rest  # Hidden files wait for their dot.
    ]
