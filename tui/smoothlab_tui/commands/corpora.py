"""Commands that change the corpus. None of them touches the user's files."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os.path import exists
from pathlib import Path
from typing import Any

from prompt_toolkit.completion import Completion

import smoothlab
from smoothlab import InputError, Model, SettingError, Settings
from smoothlab.errors import one_of
from smoothlab.model.settings import IMPORTED
from smoothlab.text.sentences import SENTENCE_MODES
from smoothlab.text.tokeniser import TOKEN_KINDS
from smoothlab_data import CORPORA
from smoothlab_tui.commands.command import Command, Key, among
from smoothlab_tui.session import opening
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.model_set import ON_REQUEST, is_small
from smoothlab_tui.session.state import Origin
from smoothlab_tui.session.workbench import Workbench

_QUICK_PASTE = 60_000
_FLAGS = {f"--{name.replace('_', '-')}": name for name in opening.READING}


def _carried(bench: Workbench) -> Settings:
    """What another text starts with: this method and order, and the usual conventions."""
    now = bench.model.settings
    return (
        Settings(order=now.order)
        if now.method in (IMPORTED, *ON_REQUEST)
        else Settings(now.method, now.order)
    )


def _arguments(bench: Workbench, argument: str) -> tuple[list[str], dict[str, Any]]:
    """Sources and options, as a shell would read them; but one path needs no quotes."""
    head, dashes, tail = argument.partition(" --")
    whole = exists(bench.path(head))  # noqa: PTH110
    try:
        words = iter([head, *shlex.split(dashes + tail)] if whole else shlex.split(argument))
    except ValueError:
        words = iter([argument])
    sources, options = [], dict[str, Any]()
    for word in words:
        if word.startswith("--"):
            flag, _, value = word.partition("=")
            name = _FLAGS[one_of("option of /open", flag, _FLAGS)]
            options[name] = name == "keep_case" or value or next(words, "")
            if not options[name]:
                raise SettingError(f"{flag} needs a value. Write it after {flag}.")
        else:
            sources.append(bench.path(word))
    if not sources:
        raise InputError("/open needs a file, a folder or a built-in corpus. Name one.")
    return sources, options


def _load(
    bench: Workbench, sources: Sequence[str], reading: Mapping[str, Any], settings: Settings
) -> Origin:
    def build() -> Model:
        fresh = opening.is_text(sources, reading.get("encoding"))
        return smoothlab.load(*sources, **reading, **(vars(settings) if fresh else {}))

    quick = opening.is_quick(sources) and settings.order <= 6
    origin = opening.origin_of(sources, reading)
    bench.replace_corpus(f"Opening {Path(sources[0]).name}", build, origin, quick)
    return origin


def _open(bench: Workbench, argument: str) -> str:
    origin = _load(bench, *_arguments(bench, argument), _carried(bench))
    return origin.recipe[0].removeprefix("/open ")


def _sources(_: Workbench, typed: str) -> list[Completion]:
    if " --" in typed:
        return choices(typed.rsplit(" ", 1)[-1], dict.fromkeys(_FLAGS, "").items())
    return [*choices(typed, CORPORA.items()), *paths(typed)]


def _paste(bench: Workbench, text: str) -> str | None:
    if not text:
        bench.ask("paste")
        return None
    if "\n" not in text:
        text = text.replace(" / ", "\n")
    one_line = text.replace(" / ", "/ ").replace("\n", " / ")
    tokeniser, settings = bench.model.tokeniser, _carried(bench)
    bench.replace_corpus(
        "Reading the pasted text",
        lambda: Model(opening.pasted(text, tokeniser), settings),
        Origin(recipe=(f"/paste {one_line}",)),
        quick=len(text) < _QUICK_PASTE,
        news="The pasted text is now the corpus. /undo goes back.",
    )
    return one_line


def _add(bench: Workbench, sentence: str) -> None:
    bench.require_idle()
    model, origin = bench.model, bench.state.origin
    model.corpus.require_text()
    sentence = sentence or bench.require_sentence()
    bench.replace_corpus(
        "Counting again",
        lambda: Model(model.corpus.plus(sentence), model.settings),
        replace(origin, recipe=(*origin.recipe, f"/add {sentence}"), added=origin.added + 1),
        quick=is_small(model),
        news=f"Added “{sentence[:60]}” to the corpus, in memory only. /undo takes it out.",
    )


def _undo(bench: Workbench, _: str) -> None:
    bench.require_idle()
    if not bench.earlier:
        raise SettingError("There is nothing to undo. /add, /open, /paste and /tune can be undone.")
    state, before = bench.state, bench.earlier.pop()
    settings, corpus = state.model.settings, before.model.corpus
    added = state.origin.recipe[:-1] == before.origin.recipe and state.origin.added
    bench.restore(
        replace(state, model_set=before.model_set, origin=before.origin, tuned=before.tuned)
    )
    if added:
        bench.want(settings)
    bench.say("Took the added sentence out." if added else f"Back to {corpus.name} as it was.")


def _reread(bench: Workbench, **reading: Any) -> None:
    """The same text and settings, under other rules for finding its tokens or sentences."""
    model, origin = bench.model, bench.state.origin
    bench.require_idle()
    model.corpus.require_text()
    if "sentences" in reading or model.corpus.written is None:
        if origin.added or not opening.can_reopen(origin):
            raise SettingError(
                f"{model.corpus.name} can't be read again. Use /open on a text file first."
            )
        _load(bench, origin.sources, {**origin.reading, **reading}, model.settings)
        return
    kind = reading.get("tokens", model.tokeniser.kind)
    keep_case = reading.get("keep_case", model.tokeniser.keep_case)
    tokeniser = replace(model.tokeniser, kind=kind, keep_case=keep_case)
    steps = f"/tokens {kind}", f"/case {'keep' if keep_case else 'fold'}"
    bench.replace_corpus(
        "Reading again",
        lambda: Model(model.corpus.retokenised(tokeniser), model.settings),
        replace(origin, reading={**origin.reading, **reading}, recipe=origin.recipe + steps),
        quick=is_small(model),
        news=f"Read {model.corpus.name} again.",
    )


COMMANDS = (
    Command(
        "open",
        "SOURCE",
        "open a text, a folder, a model or a built-in corpus",
        _open,
        (Key("ctrl+o"),),
        _sources,
    ),
    Command("paste", "[TEXT]", "paste or write a corpus; ` / ` ends a line of TEXT", _paste),
    Command("add", "[SENTENCE]", "add the sentence to the corpus, in memory", _add, (Key("f5"),)),
    Command("undo", "", "undo the last /add, /open, /paste or /tune", _undo, (Key("ctrl+z"),)),
    Command(
        "tokens",
        "KIND",
        "cut the text into words, at white space, or into characters",
        lambda bench, kind: _reread(bench, tokens=kind),
        complete=among(TOKEN_KINDS),
    ),
    Command(
        "case",
        "keep|fold",
        "keep capital letters, or fold them to lower case",
        lambda bench, how: _reread(
            bench, keep_case=one_of("case", how, ("keep", "fold")) == "keep"
        ),
        complete=among(("keep", "fold")),
    ),
    Command(
        "sentences",
        "HOW",
        "take each line as a sentence, or find them in prose",
        lambda bench, how: _reread(bench, sentences=how),
        complete=among(SENTENCE_MODES),
    ),
)
