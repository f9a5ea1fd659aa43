"""The sentence that the screen opens on, so that there is something to read before any typing."""

from dataclasses import replace

from smoothlab import Model
from smoothlab_tui.session.state import State

_BUILT_IN = {"town": "My sister missed the bus.", "coding": "I like mathematics"}
_LOOKED_AT = 200  # Sentences, from the start of the corpus.
_TOKENS = 7  # What the Words pane has rows for.
_CHARACTERS = 60


def example_for(model: Model) -> str:
    """A short sentence of the corpus; where there is no text, one that the model draws."""
    text = model.corpus.text
    if model.corpus.name in _BUILT_IN:
        return _BUILT_IN[model.corpus.name]
    if text is None:
        return model.generate(seed=0, most=_TOKENS)[:_CHARACTERS]
    sentences = map(text.sentence, range(min(text.sentences, _LOOKED_AT)))
    nearest = min(sentences, key=lambda tokens: abs(len(tokens) - _TOKENS + 1))
    return model.tokeniser.join(nearest[:_TOKENS])[:_CHARACTERS]


def with_example(state: State) -> State:
    text = example_for(state.model)
    return replace(state, text=text, cursor=len(text), example=bool(text))
