"""Commands that read a text with the model, or set the sentence against a second corpus."""

from collections.abc import Sequence
from os.path import exists
from pathlib import Path

from smoothlab import Corpus, SettingError, Settings, one_of
from smoothlab.surprise import Surprise
from smoothlab_tui.commands.command import Among, Group, Kind, files, whole
from smoothlab_tui.commands.sources import (
    source_completions,
    sources_and_options,
    texts_and_options,
)
from smoothlab_tui.panes import VIEWS
from smoothlab_tui.reports import figures
from smoothlab_tui.session import opening, other_texts
from smoothlab_tui.session.state import Against, Reading
from smoothlab_tui.session.texts import text_to_read
from smoothlab_tui.session.workbench import Workbench

_WHOLE = " --whole"
_WHICH = {"all": "unknown words too", "known": "only words that the model knows"}

COMMANDS = Group()


def _show(bench: Workbench, reading: Reading) -> None:
    """The input is emptied, so that the keys move through the text."""
    last = bench.state.text or bench.last_sentence
    bench.type("")
    bench.last_sentence = last
    bench.update(view="read", reading=reading)


@COMMANDS.add("/read [FILE|corpus]", complete=files)
def _read(bench: Workbench, argument: str) -> str | None:
    """Page through a text, with each word shaded by its surprise."""
    reading, corpus = bench.state.reading, bench.model.corpus
    if not argument or (argument == "corpus" and not exists(bench.path(argument))):  # noqa: PTH110
        _show(bench, Reading(known=reading.known) if argument and reading.corpus else reading)
        return None
    sources, options = texts_and_options(bench, argument)
    text = text_to_read(sources, {**bench.state.origin.reading, **options})

    def opened(read: Corpus) -> None:
        _show(bench, Reading(read, known=reading.known))

    stage, quick = f"Opening {text.name}", opening.is_quick(sources)
    bench.jobs.start(
        VIEWS["read"].draw, stage, lambda: corpus.read_alike(text), opened, quick=quick
    )
    return opening.origin_of(sources, options).arguments


@COMMANDS.add("/goto LINE|N%|#TOKEN", kind=Kind.TYPING)
def _goto(bench: Workbench, where: str) -> None:
    """Move to a place in the text that is being read."""
    written, reading = other_texts.scored_text(bench.view).written, bench.state.reading
    size = len(written.text.tokens)
    if where.startswith("#"):
        position = whole(where[1:], "The token", size - 1)
    elif where.endswith("%"):
        position = size * whole(where[:-1], "The percentage", 100, least=0) // 100
    else:
        line = whole(where.replace(",", ""), "The line", 10**9)
        position = written.line_start(line, written.word_from(reading.position))
    _show(bench, reading._replace(position=written.word_from(position)))


@COMMANDS.add("/surprise [next|previous|N]", complete=Among(("next", "previous")))
def _surprise(bench: Workbench, which: str) -> None:
    """Jump to the next most surprising word of the text."""
    text, known = other_texts.scored_text(bench.view), bench.state.reading.known
    step = {"": 1, "next": 1, "previous": -1}.get(which)
    number = 0 if step else whole(which, "The word's rank", 10**9)

    def jump(words: Sequence[Surprise]) -> None:
        if not words:
            raise SettingError("The text has no words to rank. /read another, or /surprises all.")
        reading, (last, place) = bench.state.reading, bench.state.reading.jumped
        # Under another method the ranking is new, and starts again.
        goes_on = 0 < last <= len(words) and words[last - 1].position == place
        rank = max(1, min(len(words), number or (last + (step or 0) if goes_on else 1)))
        word = words[rank - 1]
        _show(bench, reading._replace(position=word.position, jumped=(rank, word.position)))
        unknown = " It is unknown; /surprises known skips those." if word.unknown else ""
        place_in = f"{rank:,} of {len(words):,}: “{word.word}”, line {word.line:,}"
        bench.say(f"Surprise {place_in}, {figures.amount(word.bits)} bits.{unknown}")

    stage = other_texts.ranking_stage(bench.view)
    if _surprise not in bench.jobs.running:
        bench.jobs.start(_surprise, stage, lambda: text.surprises(known), jump, quick=not stage)


@COMMANDS.add("/surprises [all|known]", complete=Among(_WHICH))
def _surprises(bench: Workbench, which: str) -> None:
    """List the most surprising words of the text."""
    reading = bench.state.reading
    known = one_of("choice of words", which, _WHICH) == "known" if which else reading.known
    bench.update(view="surprises", reading=reading._replace(known=known))


@COMMANDS.add("/against [SOURCE]", complete=source_completions)
def _against(bench: Workbench, argument: str) -> str | None:
    """Score the sentence under a second corpus too, and see which it sounds like."""
    if not argument:
        bench.update(view="against")
        return None
    named = argument.replace(_WHOLE, "")
    flag = "" if named == argument else _WHOLE
    (sources, options), rule = sources_and_options(bench, named), bench.model.tokeniser
    alike = {"tokens": rule.kind, "keep_case": rule.keep_case, "sentences": rule.sentences}
    settings = Settings(order=bench.model.order)
    bench.jobs.start(
        VIEWS["against"].draw,
        f"Opening {Path(sources[0]).name}",
        lambda: opening.load(sources, alike | options, settings),
        lambda other: bench.update(view="against", against=Against(other, bool(flag))),
        quick=opening.is_quick(sources) and settings.order <= 6,
    )
    return opening.origin_of(sources, options).arguments + flag
