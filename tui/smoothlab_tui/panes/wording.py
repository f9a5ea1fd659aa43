"""Names that several panes share."""

from smoothlab import Model, written
from smoothlab.explanation import Context


def ngram_text(context: Context) -> str:
    return " ".join([*context.history, context.word])


def dial(model: Model, always: bool = True) -> str:
    """The parameter that the keys turn, as in `k=0.5`, and any others that were set."""
    method, values = model.method, dict(model.method.given)
    if any(method.parameter(name).bulky for name in values):
        return "tuned"
    if always and (parameter := method.dial()) and not values.keys() & set(parameter.displaces):
        values = {parameter.name: method.setting(parameter.name)} | values
    text = " ".join(f"{name}={written(value, 3)}" for name, value in values.items())
    return text if len(text) <= 24 else "tuned"
