"""Perplexity on a test text: of one model, of every method, or of several models."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from smoothlab import Files, Model, Sentences, SettingError, Source, share_of
from smoothlab_tui.cli import console, opening
from smoothlab_tui.cli.arguments import EACH_AS_TYPED, Location, ModelSource
from smoothlab_tui.cli.options import DEFAULTS, Options
from smoothlab_tui.cli.output import READABLE, Output, write_table
from smoothlab_tui.reports import evaluation, figures
from smoothlab_tui.reports.report import Report
lazy from smoothlab_tui.cli.scored import ScoredLines

_MANY_UNKNOWN = 0.15
_TEST_HELP = "Files or folders of test text, - for a pipe, or a share of the source such as 10%."
TestText = Annotated[Location, Parameter(help=_TEST_HELP)]


def perplexity(
    source: ModelSource, /, *test: TestText, output: Output = READABLE, options: Options = DEFAULTS
) -> None:
    """How well the model predicts a text, with and without its unknown words. Lower is better.

    For example:
      smoothlab perplexity book.txt other-book.txt
      smoothlab perplexity book.txt other-book.txt -n 4 --heldout 10% --json
      smoothlab perplexity town 10%
    """
    model, tested = model_and_test(source, test, options)
    result = model.perplexity(tested)
    if result.zeros:
        console.note(_about_zeros(model, tested, result.zeros))
    is_foreign = not (model.has_counts or options.tokens) and model.tokeniser.kind == "whitespace"
    if is_foreign and result.unknown_rate > _MANY_UNKNOWN:
        console.note("Many words are unknown. If the text is not tokenised, try --tokens words.")
    if output.style == "text":
        write_table(evaluation.perplexity_in_words(result, model.scores_end))
    else:
        output.show(evaluation.perplexity(result))


def model_and_test(
    source: Source, test: Sequence[Source], options: Options
) -> tuple[Model, Sentences]:
    """A model that has neither counted a share nor been tuned on its test text, and that text."""
    text = test_text([source], test, options)
    if is_share := isinstance(text, float):
        model = opening.open_untuned([source], options)
    else:
        model = opening.open_model([source], options, keep_written=False)
    if model.settings.tuned_on and model.settings.tuned_on.fingerprint:
        text = rereadable(text)
    model, notes = evaluation.unflattered(model, text)
    model, tested, cautions = evaluation.leaving_out(model, text)
    console.note(*notes, *cautions)
    if is_share:  # Only now is it tuned, on text that the share is no part of.
        console.note(f"Without that share, {model.vocabulary_contents}")
        model = opening.settled(model, options)
    return model, tested


def test_text(sources: Sequence[Source], test: Sequence[Source], options: Options) -> Files | float:
    if not test:
        raise SettingError(
            "No test text was given. Name a file after the SOURCE, - for a pipe, or a share of the "
            "source such as 10%."
        )
    if share := next(filter(None, map(share_of, test)), None):
        if len(test) > 1 or len(sources) > 1:
            raise SettingError(
                "A share is left out of one source, and is its whole test text. "
                "Give it alone, or give test files."
            )
        opening.check_inputs(sources, options)
        console.note(f"Testing on {test[0]} of {sources[0]}, which is left out of the counts.")
        return share
    opening.check_inputs(sources, options, test)
    if shared := opening.shared_document(test, sources):
        console.note(f"{shared} is training text too, so its perplexity flatters the model.")
    return opening.text_files(test, options)


def rereadable(text: Files | float) -> Files | float:
    """For work that goes through a text more often than a pipe allows."""
    return text.held() if isinstance(text, Files) else text


def _about_zeros(model: Model, text: Sentences, zeros: int) -> str:
    cause = f"The perplexity is infinite: {figures.counted(zeros, 'token')} had a probability of 0."
    if not (isinstance(text, Files) and any(document.is_pipe for document in text.files)):
        for scores in model.score_stream(text):
            for line, ngram in zip(scores.texts, ScoredLines(model, scores).to_blame, strict=True):
                if ngram and line.strip():
                    return f"{cause} The first to blame is: {ngram}"
    return f"{cause} `smoothlab score` names the n-grams to blame."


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
      smoothlab compare town 10%
      smoothlab compare book.txt other-book.txt --heldout 10% --format markdown
      smoothlab compare book.txt other-book.txt --against town

    Parameters
    ----------
    against
        Instead of the methods, rank the source and this model, over all their words. Repeatable.
    """
    sources = [source, *(against or ())]
    text = test_text(sources, test, options)
    if against and not isinstance(text, float):
        models = [opening.open_model([each], options) for each in sources]
        report = evaluation.of_models(list(map(str, sources)), models, text.held())
    else:
        report = _of_methods(opening.open_untuned(sources, options), text, options)
    for name, notes in report.row_notes:
        for note in opening.condensed(notes):
            console.note(note if note.startswith(name) else f"{name}: {note}")
    output.show(report)


def _of_methods(model: Model, text: Files | float, options: Options) -> Report:
    if not model.has_counts:
        raise SettingError(
            f"{model.corpus.name} has no counts to smooth in other ways. "
            "Give its training text, or rank it beside other models with --against."
        )
    heldout = opening.heldout_text(options)
    held = heldout.held() if isinstance(heldout, Files) else share_of(heldout)
    return evaluation.of_methods(model, rereadable(text), heldout=held)
