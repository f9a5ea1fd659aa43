"""Commands that change the corpus. None of them touches the user's files."""

from dataclasses import replace
from pathlib import Path

import smoothlab
from smoothlab import IMPORTED, Model, SettingError, Settings, one_of
from smoothlab_tui.commands.command import Among, Group
from smoothlab_tui.commands.sources import source_completions, sources_and_options
from smoothlab_tui.session import opening
from smoothlab_tui.session.model_set import ON_REQUEST, is_small
from smoothlab_tui.session.state import Origin
from smoothlab_tui.session.workbench import Workbench

_QUICK_PASTE = 60_000

COMMANDS = Group()


def _carried(bench: Workbench) -> Settings:
    """What another text starts with: this method and order, and the usual conventions."""
    now = bench.model.settings
    is_carried = now.method not in (IMPORTED, *ON_REQUEST)
    return Settings(now.method, now.order) if is_carried else Settings(order=now.order)


@COMMANDS.add("/open SOURCE", "ctrl+o", complete=source_completions)
def _open(bench: Workbench, argument: str) -> str:
    """Open a text, a folder, a model or a built-in corpus."""
    (sources, reading), settings = sources_and_options(bench, argument), _carried(bench)
    origin = opening.origin_of(sources, reading)
    bench.replace_corpus(
        f"Opening {Path(sources[0]).name}",
        lambda: opening.load(sources, reading, settings),
        origin,
        quick=opening.is_quick(sources) and settings.order <= 6,
    )
    return origin.arguments


@COMMANDS.add("/paste [TEXT]")
def _paste(bench: Workbench, text: str) -> str | None:
    """Paste or write a corpus; ` / ` ends a line of TEXT."""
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


@COMMANDS.add("/add [SENTENCE]", "f5")
def _add(bench: Workbench, sentence: str) -> None:
    """Add the sentence to the corpus, in memory."""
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


@COMMANDS.add("/undo", "ctrl+z")
def _undo(bench: Workbench, _: str) -> None:
    """Undo the last /tune, or change to the corpus or its tokens."""
    bench.require_idle()
    if not bench.earlier:
        raise SettingError("There is nothing to undo: no /tune, and no change to the corpus.")
    state, before = bench.state, bench.earlier.pop()
    settings, corpus = state.model.settings, before.model.corpus
    added = state.origin.recipe[:-1] == before.origin.recipe
    added &= state.origin.added > before.origin.added
    undone = replace(state, model_set=before.model_set, origin=before.origin, tuned=before.tuned)
    bench.restore(undone)
    if added:
        bench.want(settings)
    bench.say("Took the added sentence out." if added else f"Back to {corpus.name} as it was.")


def _reread(bench: Workbench, step: str, tokeniser: smoothlab.Tokeniser) -> None:
    """The same text and settings, under other rules for finding its tokens or sentences."""
    model, origin = bench.model, bench.state.origin
    bench.require_idle()
    bench.replace_corpus(
        "Reading again",
        lambda: Model(model.corpus.retokenised(tokeniser), model.settings),
        replace(origin, recipe=(*origin.recipe, step)),
        quick=(is_small(model) and not tokeniser.splitter) or model.corpus.written is None,
        news=f"Read {model.corpus.name} again.",
    )


@COMMANDS.add("/tokens KIND", complete=Among(smoothlab.TOKEN_KINDS))
def _tokens(bench: Workbench, kind: str) -> None:
    """Cut the text into words, at white space, or into characters."""
    _reread(bench, f"/tokens {kind}", bench.model.tokeniser.changed(kind))


@COMMANDS.add("/case keep|fold", complete=Among(("keep", "fold")))
def _case(bench: Workbench, how: str) -> None:
    """Keep capital letters, or fold them to lower case."""
    _reread(
        bench,
        f"/case {how}",
        replace(bench.model.tokeniser, keep_case=one_of("case", how, ("keep", "fold")) == "keep"),
    )


@COMMANDS.add("/sentences HOW", complete=Among(smoothlab.SENTENCE_MODES))
def _sentences(bench: Workbench, how: str) -> None:
    """Take each line as a sentence, or find them in prose."""
    _reread(bench, f"/sentences {how}", replace(bench.model.tokeniser, sentences=how))
