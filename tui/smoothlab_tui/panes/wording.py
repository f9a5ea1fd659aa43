"""Names that several panes share."""

from smoothlab import Model, written
from smoothlab.explanation import Context
from smoothlab_tui.panes.lines import Line, Span


def ngram_text(context: Context) -> str:
    return " ".join([*context.history, context.word])


def dial(model: Model, always: bool = True) -> str:
    """The parameter that the keys turn, as in `k=0.5`, and any others that were set."""
    method, values = model.method, dict(model.method.given)
    if always and (parameter := method.dial()) and not values.keys() & set(parameter.displaces):
        values = {parameter.name: method.setting(parameter.name)} | values
    if not any(method.parameter(name).bulky for name in method.given):
        text = " ".join(f"{name}={written(value, 3)}" for name, value in values.items())
        if len(text) <= 24:
            return text
    return "tuned" if is_tuned(model) else "your values"


def dial_hint(model: Model) -> Line:
    """The parameter, and a button for each way that it turns."""
    buttons = [Span(f" {way}", "key", f"/set {way}") for way in ("down", "up")]
    return [Span(dial(model)), Span(" /set", "dim"), *buttons] if model.method.dial() else []


def is_tuned(model: Model) -> bool:
    """Whether tuning chose every value that is not a default."""
    tuned_on, given = model.settings.tuned_on, model.method.given.keys() - {"memory"}
    return tuned_on is not None and given <= set(tuned_on.parameters)
