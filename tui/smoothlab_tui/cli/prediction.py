"""What comes next: the likeliest words, and whole sentences drawn at random."""

from random import Random
from typing import Annotated

from cyclopts import Parameter
from cyclopts.types import NonNegativeInt, PositiveInt

from smoothlab import Model
from smoothlab.output.escaping import inert
from smoothlab_tui.cli import console
from smoothlab_tui.cli.arguments import ModelSource, Text
from smoothlab_tui.cli.opening import open_model
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Json, Output, write_json
from smoothlab_tui.reports import figures, tables

_BAR_CELLS = 30


@console.progress()
def next_words(
    source: ModelSource,
    /,
    *words: Text,
    top: NonNegativeInt = 10,
    every: Annotated[bool, Parameter(name="--all")] = False,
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
    candidates = model.next_words(start, None if every else top)
    most = max((candidate.probability for candidate in candidates), default=1)
    if not most:
        console.note("That history was never seen, so every word has a probability of 0.")
    table = tables.next_table(candidates)
    if not model.method.normalised:
        table = table._replace(columns=("token", "score"))
    if output.style == "text":
        rows = [
            (*row, figures.bar(row.probability / (most or 1), _BAR_CELLS)) for row in candidates
        ]
        table = tables.Table((*table.columns, ""), rows)
    output.show(table, [candidate._asdict() for candidate in candidates])


@console.progress()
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
        write_json([{"text": sentence} for sentence in sentences])
        return
    for sentence in sentences:
        console.write(inert(sentence) + "\n")


def _note_unknown(model: Model, text: str) -> None:
    if unknown := [token.token for token in model.explain(text).score.tokens if token.unknown]:
        console.note(f"Not in the vocabulary: {', '.join(dict.fromkeys(unknown))}")
