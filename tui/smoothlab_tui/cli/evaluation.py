"""Perplexity on a test text: of one model, of every method, or of several models."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from cyclopts import Parameter

from smoothlab import Model, Perplexity, SettingError, comparison
from smoothlab.comparison import Compared
from smoothlab.files.sources import Source
from smoothlab_tui.cli import console, opening
from smoothlab_tui.cli.arguments import EACH_AS_TYPED, Location, ModelSource
from smoothlab_tui.cli.opening import NotedFiles
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output
from smoothlab_tui.reports import figures, tables

TestText = Annotated[Location, Parameter(help="Files or folders of test text, or - for a pipe.")]

_BAR_CELLS = 16


@console.progress()
def perplexity(
    source: ModelSource, /, *test: TestText, output: Output = READABLE, options: Options = DEFAULTS
) -> None:
    """How well the model predicts a text, with and without its unknown words. Lower is better.

    For example:
      smoothlab perplexity book.txt other-book.txt
      smoothlab perplexity book.txt other-book.txt -n 4 --heldout 10% --json
    """
    files = _test_files([source], test, options)
    model = opening.open_model([source], options)
    result = model.perplexity(files)
    if result.zeros:
        console.note(_about_zeros(model, files, result.zeros))
    data = _as_data(result)
    if output.style == "text":
        console.write(_report(result, model.scores_end))
    else:
        output.show(tables.Table(list(data), [list(data.values())]), data)


def _test_files(sources: Sequence[Source], test: Sequence[Source], options: Options) -> NotedFiles:
    if not test:
        raise SettingError("No test text was given. Name a file after the SOURCE, or - for a pipe.")
    opening.check_inputs(sources, options, test)
    if shared := opening.shared_document(test, sources):
        console.note(f"{shared} is training text too, so its perplexity flatters the model.")
    return opening.text_files(test, options)


def _as_data(result: Perplexity) -> dict[str, Any]:
    names = "perplexity perplexity_known tokens unknown unknown_rate sentences log10_probability"
    return {name: getattr(result, name) for name in (*names.split(), "zeros")}


def _report(result: Perplexity, scores_end: bool) -> str:
    known, ends = result.tokens - result.unknown, result.sentences * scores_end
    made_of = (
        f"{figures.counted(result.tokens - ends, 'word')} + {figures.counted(ends, 'end marker')}"
    )
    lines = [
        (
            "perplexity",
            figures.perplexity(result.perplexity),
            f"{result.tokens:,} tokens: {made_of}",
        ),
        (
            "without unknown words",
            figures.perplexity(result.perplexity_known),
            figures.counted(known, "token"),
        ),
        (
            "unknown rate",
            figures.percent(result.unknown_rate),
            figures.counted(result.unknown, "token"),
        ),
        (
            "log10 P",
            f"{result.log10_probability:.3f}",
            figures.counted(result.sentences, "sentence"),
        ),
    ]
    width = max(len(figure) for _, figure, _ in lines)
    return "".join(f"{name:<23}{figure:>{width}}  ({of})\n" for name, figure, of in lines)


def _about_zeros(model: Model, files: NotedFiles, zeros: int) -> str:
    from smoothlab_tui.cli.scored import ScoredLines

    cause = f"The perplexity is infinite: {figures.counted(zeros, 'token')} had a probability of 0."
    if not any(document.is_pipe for document in files.documents):
        for scores in model.score_stream(files):
            for text, ngram in zip(scores.texts, ScoredLines(model, scores).to_blame, strict=True):
                if ngram and text.strip():
                    return f"{cause} The first to blame is: {ngram}"
    return f"{cause} `smoothlab score` names the n-grams to blame."


@console.progress()
def compare(
    source: ModelSource,
    /,
    *test: TestText,
    against: Annotated[list[Source] | None, EACH_AS_TYPED, Parameter(metavar="SOURCE")] = None,
    output: Output = READABLE,
    options: Options = DEFAULTS,
) -> None:
    """Every method's perplexity on a test text, best first on known words.

    For example:
      smoothlab compare book.txt other-book.txt
      smoothlab compare book.txt other-book.txt --heldout 10% --format markdown
      smoothlab compare book.txt other-book.txt --against town

    Parameters
    ----------
    against
        Rank the source and this other model, instead of the methods. Repeatable.
    """
    files = _test_files([source, *(against or ())], test, options)
    untuned: dict[str, float] = {}
    if against:
        results = _of_models([source, *against], files, options)
    else:
        results, untuned = _of_methods(opening.open_untuned([source], options), files, options)
    results = comparison.ranked(results)
    for name, _, notes in results:
        for note in opening.condensed(notes):
            console.note(note if note.startswith(name) else f"{name}: {note}")
    key = "model" if against else "method"
    data = [
        {key: name}
        | (_as_data(result) if result else {"perplexity": None, "perplexity_known": None})
        | ({"perplexity_known_untuned": untuned.get(name)} if untuned else {})
        | {"notes": notes}
        for name, result, notes in results
    ]
    output.show(_ranking(results, key, untuned, charted=output.style == "text"), data)


def _of_methods(
    model: Model, files: NotedFiles, options: Options
) -> tuple[list[Compared], dict[str, float]]:
    """The results and, if they are tuned, each method's perplexity on known words before that."""
    if not model.has_counts:
        raise SettingError(
            f"{model.corpus.name} has no counts to smooth in other ways. "
            "Give its training text, or rank it beside other models with --against."
        )
    if (heldout := opening.heldout_text(options)) is None:
        return list(comparison.compare(model, files)), {}
    test = files.in_memory(model.tokeniser)
    held = heldout if isinstance(heldout, str) else heldout.in_memory(model.tokeniser)
    tuned = list(comparison.compare(model, test, held))
    untuned = comparison.compare(model, test)
    return tuned, {name: result.perplexity_known for name, result, _ in untuned if result}


def _of_models(sources: Sequence[Source], files: NotedFiles, options: Options) -> list[Compared]:
    results, vocabularies, test = [], set(), None
    for source in sources:
        model = opening.open_model([source], options)
        test = test or files.in_memory(model.tokeniser)
        results.append(Compared(str(source), model.perplexity(test), []))
        vocabularies.add((model.tokeniser, model.scores_end, hash(tuple(model.vocabulary.words))))
    if len(vocabularies) > 1:
        console.note(
            "These models have different vocabularies, so the ranking is not fair: "
            "one that knows fewer words seems better. Mind the unknown rates.",
            style=console.BOLD,
        )
    return results


def _ranking(
    results: list[Compared], key: str, untuned: dict[str, float], charted: bool
) -> tables.Table:
    table = tables.comparison_table(results)
    columns, rows = [key, *table.columns[1:]], [list(row) for row in table.rows]
    if untuned:
        columns.append("untuned (known words)")
        rows = [[*row, untuned.get(each.method)] for row, each in zip(rows, results, strict=True)]
    elif charted:
        known = [each.result.perplexity_known if each.result else math.inf for each in results]
        most = max(filter(math.isfinite, known), default=1)
        bars = [figures.bar(k / most, _BAR_CELLS) if math.isfinite(k) else "" for k in known]
        columns.append("")
        rows = [[*row, bar] for row, bar in zip(rows, bars, strict=True)]
    return tables.Table(columns, rows)
