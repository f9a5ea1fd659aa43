"""The chosen model beside the same counts under every other method."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

from smoothlab import Model, Settings, SmoothlabError, all_methods
from smoothlab.comparison import sibling
from smoothlab.exploration import near_words

ON_REQUEST = {name for name, method in all_methods().items() if method.on_request}

_SMALL_NGRAMS = 200_000
_SMALL_TOKENS = 20_000
_SMALL_VOCABULARY = 10_000

# For each trie and method, the highest order prepared. Lower ones and other values then are too.
_prepared: WeakKeyDictionary[object, dict[str, int]] = WeakKeyDictionary()


def is_small(model: Model) -> bool:
    """Whether a pass over its corpus takes no longer than a few frames."""
    text = model.corpus.text
    return model.trie.starts[-1] < _SMALL_NGRAMS and not (text and len(text.tokens) > _SMALL_TOKENS)


def prepare(model: Model) -> Model:
    orders, name = _prepared.setdefault(model.prepare().trie, {}), model.settings.method
    orders[name] = max(model.order, orders.get(name, 0))
    if len(model.vocabulary) > _SMALL_VOCABULARY:
        near_words(model.vocabulary, "")  # So that no key waits for its index.
    return model


def is_ready(model: Model) -> bool:
    highest = _prepared.get(model.trie, {}).get(model.settings.method, 0)
    return model.method.ready and (model.order <= highest or is_small(model))


class ModelSet:
    """`models` has each method's model, or why there is none. Each keeps its own parameters."""

    def __init__(self, model: Model, earlier: ModelSet | None = None) -> None:
        self.model = model
        self.models: dict[str, Model | str] = {model.settings.method: model}
        if model.has_counts:
            before = earlier.models if earlier else {}
            self.models = {name: self._beside(name, before.get(name)) for name in all_methods()}
        self.usable = {name: each for name, each in self.models.items() if isinstance(each, Model)}

    def _beside(self, name: str, earlier: Model | str | None) -> Model | str:
        if name == self.model.settings.method:
            return self.model
        try:
            other = sibling(self.model, name)
        except SmoothlabError as error:
            return str(error)
        if isinstance(earlier, Model):
            kept = earlier.settings.changed(order=other.order)
            with suppress(SmoothlabError):
                other = other.vary(parameters=kept.parameters, tuned_on=kept.tuned_on)
            if earlier.trie is other.trie and earlier.settings == other.settings:
                return earlier
        return other

    def settings_for(self, name: str, current: Settings) -> Settings:
        """The current order and conventions under another method, with its own last parameters."""
        settings, model = current.changed(method=name), self.usable.get(name)
        if not all_methods()[name].can_prune:
            settings = replace(settings, prune=())
        if model is None:
            return settings
        kept = model.settings.changed(order=current.order)
        return replace(settings, parameters=kept.parameters, tuned_on=kept.tuned_on)

    def having(self, settings: Settings) -> Model | None:
        model = self.usable.get(settings.method)
        return model if model and model.settings == settings else None

    def unprepared(self) -> list[Model]:
        """Those that a worker should get ready."""
        return [
            model
            for name, model in self.usable.items()
            if not is_ready(model) and (name not in ON_REQUEST or model.method.ready)
        ]


def prepare_all(models: Iterable[Model]) -> None:
    for model in models:
        prepare(model)
