"""The arithmetic behind a sentence's probability, and behind somebody else's answer."""

from typing import Annotated, Literal

from cyclopts import Parameter

from smoothlab import Explanation, SettingError
from smoothlab.explanation import export
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import AS_TYPED, ModelSource, Text
from smoothlab_tui.cli.opening import open_model
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import FORMAT, Json, chosen_format, write_json
lazy from smoothlab import matching


def explain(
    source: ModelSource,
    sentence: Text,
    /,
    *,
    match: Annotated[str | None, AS_TYPED, Parameter(metavar="NUMBER")] = None,
    word: Annotated[str | None, AS_TYPED, Parameter(metavar="WORD")] = None,
    format: Annotated[Literal["text", "markdown", "latex", "json"] | None, FORMAT] = None,
    json: Json = False,
    options: Options = DEFAULTS,
) -> None:
    """Each word's formula, the same with its counts put in, and the result.

    For example:
      smoothlab explain coding "I like mathematics" -m laplace -n 2
      smoothlab explain coding "I like mathematics" -m laplace -n 2 --match 1/1800
      smoothlab explain coding "P(coding | likes)" -m kneser-ney -n 2
      smoothlab explain town "the bus was late" --word late --format latex

    Parameters
    ----------
    sentence
        In quotes: a sentence, or one probability as P(word | history).
    match
        Your own answer, as a fraction or a rounded decimal: find the conventions that give it.
    word
        Explain only this word of the sentence.
    """
    style = chosen_format(format, json=json)
    if match is not None and (word is not None or style in ("markdown", "latex")):
        raise SettingError(
            "--match is about the whole sentence, as text or JSON. Leave out --word and --format."
        )
    model = open_model([source], options)
    if match is not None:
        matches = matching.match(model, sentence, match)
        return write_json(matches.as_data()) if style == "json" else console.write(matches.text())
    explanation = model.explain(sentence)
    places = None if word is None else _places(explanation, word, model.tokeniser.split(word))
    if style == "json":
        return write_json(export.as_data(explanation, places))
    return console.write(export.write(explanation, style, places))


def _places(explanation: Explanation, word: str, wanted: list[str]) -> list[int]:
    tokens = [token.token for token in explanation.score.tokens]
    if places := [at for at, token in enumerate(tokens) if token in wanted]:
        return places
    raise SettingError(f"{word!r} is not in the sentence. Its tokens are: {' '.join(tokens)}")
