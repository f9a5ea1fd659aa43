"""What comes next: the likeliest words, and whole sentences drawn at random."""

from random import Random
from typing import Annotated

from cyclopts import Parameter
from cyclopts.types import NonNegativeInt, PositiveInt

from smoothlab import Model
from smoothlab.output import inert
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import ModelSource, NoPunctuation, Text
from smoothlab_tui.cli.opening import open_model
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Json, Output, write_json
from smoothlab_tui.reports import sentence


def next_words(
    source: ModelSource,
    /,
    *words: Text,
    top: NonNegativeInt = 10,
    every: Annotated[bool, Parameter(name="--all")] = False,
    no_punctuation: NoPunctuation = False,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """The likeliest next words, best first.

    For example:
      smoothlab next town "the bus"
      smoothlab next coding "I like" -m laplace -n 2 --all --json

    Parameters
    ----------
    words
        The start of a sentence. Without any, the likeliest first words.
    top
        How many to list. Default: 10.
    every
        List every outcome.
    """
    model, start = open_model([source], options), " ".join(words)
    _note_unknown(model, start)
    output.show(sentence.next_words(model, start, None if every else top, not no_punctuation))


def generate(
    source: ModelSource,
    /,
    *,
    count: NonNegativeInt = 1,
    seed: int | None = None,
    temperature: float = 1.0,
    prefix: Text = "",
    max_tokens: PositiveInt = 200,
    json: Json = False,
    options: Options = DEFAULTS,
) -> None:
    """Sentences drawn from the smoothed distribution, one a line.

    For example:
      smoothlab generate town --count 5 --seed 1
      smoothlab generate town --prefix "the baker" --temperature 0.7

    Parameters
    ----------
    count
        How many sentences. Default: 1.
    seed
        The same seed gives the same sentences. Default: a new one, which a note shows.
    temperature
        Below 1 favours likely words, and 0 always takes the likeliest. Default: 1.
    prefix
        Words that every sentence starts with.
    max_tokens
        Where a sentence that hasn't ended is cut off. Default: 200.
    """
    model = open_model([source], options)
    _note_unknown(model, prefix)
    if seed is None:
        seed = Random().randrange(1_000_000)
        console.note(f"To repeat this: --seed {seed}")
    random = Random(seed)
    sentences = (
        model.generate(prefix, seed=random, temperature=temperature, most=max_tokens)
        for _ in range(count)
    )
    if json:
        write_json([{"text": text} for text in sentences])
        return
    for text in sentences:
        console.write(inert(text) + "\n")


def _note_unknown(model: Model, text: str) -> None:
    if unknown := [token.token for token in model.explain(text).score.tokens if token.unknown]:
        console.note(f"Not in the vocabulary: {', '.join(dict.fromkeys(unknown))}")
