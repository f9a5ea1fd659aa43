"""Starting the screen, the prompt or a lesson."""

import os
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import smoothlab_data
from smoothlab import InputError, SmoothlabError, input_files, share_of
from smoothlab_tui.lessons.player import load_lesson, with_lessons
from smoothlab_tui.reports.progress import showing_progress
from smoothlab_tui.screen import garbage
from smoothlab_tui.session import opening
from smoothlab_tui.session.example import with_example
from smoothlab_tui.session.jobs import Cancelled, Lane
from smoothlab_tui.session.lesson import titles
from smoothlab_tui.session.model_set import ModelSet, prepare
from smoothlab_tui.session.state import State
from smoothlab_tui.session.texts import OtherText
from smoothlab_tui.session.workbench import Workbench
lazy from smoothlab_tui.repl import Repl
lazy from smoothlab_tui.screen.app import Smoothlab


def _first_state(sources: Sequence[str], options: Mapping[str, Any]) -> State:
    settings = dict(options)
    punctuation = settings.pop("punctuation", True)
    heldout, test = (str(settings.pop(name, None) or "") for name in ("heldout", "test"))
    if test and share_of(test) is None:
        input_files([test])
    model, origin = opening.load(sources, settings), opening.origin_of(sources, options)
    tuned = opening.tuned(model, OtherText(heldout), origin) if heldout else None
    model_set = ModelSet(prepare(tuned.model if tuned else model))
    view, tested = ("test", OtherText(test)) if test else ("words", None)
    return State(model_set, origin, view=view, test=tested, tuned=tuned, punctuation=punctuation)


def screen_for(
    sources: Sequence[str], options: Mapping[str, Any], example: bool = True
) -> Smoothlab:
    """A small corpus is opened first. A large one loads behind a progress bar."""
    sources = [str(source) for source in sources] or [smoothlab_data.DEFAULT_CORPUS]

    def first_state() -> State:
        state = _first_state(sources, options)
        return with_example(state) if example else state

    if "-" in sources or (opening.is_quick(sources) and not options.get("heldout")):
        return Smoothlab(with_lessons(Workbench(first_state())))
    bench = with_lessons(opening.default_bench())

    def start(app: Smoothlab) -> None:
        def done(state: State) -> None:
            app.controls.waiting, typed = False, bench.state
            bench.recorded, bench.message = [], None
            if typed.text:
                state = replace(state, text=typed.text, cursor=typed.cursor, example=False)
            bench.restore(replace(state, pins=typed.pins))

        def failed(error: SmoothlabError) -> None:
            app.controls.waiting = False
            if not isinstance(error, Cancelled):
                app.exit(error)
            bench.say("Cancelled. This is the built-in corpus; /open loads another.")

        app.controls.waiting, work = True, first_state
        bench.jobs.start(Lane.CORPUS, f"Opening {', '.join(sources)}", work, done, failed=failed)

    return Smoothlab(bench, start)


def _end_with_terminal() -> None:
    """As a hang-up does, where that signal is ignored. Textual would wait for ever to write."""
    while os.isatty(0):
        time.sleep(0.5)
    os._exit(129)


def _show(make: Callable[[], Smoothlab], piped: bool = False) -> None:
    """With a `piped` corpus, keys come from the terminal once that has been read."""
    with garbage.starting():
        app = make()
    sys.setswitchinterval(0.001)  # How long a worker may keep a keystroke waiting, each time.
    if not (sys.stdout.isatty() and (piped or sys.stdin.isatty())):
        raise InputError(
            "The screen needs a terminal. For pipes, use: smoothlab repl, or smoothlab score."
        )
    if piped:
        keyboard = os.ttyname(1) if hasattr(os, "ttyname") else "CONIN$"  # Windows has none.
        os.dup2(os.open(keyboard, os.O_RDWR), 0)
    threading.Thread(target=_end_with_terminal, daemon=True).start()
    if error := app.run():
        raise error
    if app.return_code:
        raise SystemExit(app.return_code)


def run_screen(sources: Sequence[str], options: Mapping[str, Any]) -> None:
    _show(lambda: screen_for(sources, options), piped="-" in sources)


def run_repl(sources: Sequence[str], options: Mapping[str, Any]) -> None:
    if "-" in sources:
        raise InputError(
            "The prompt reads its lines from standard input. Give the corpus as a file."
        )
    with showing_progress():
        state = _first_state(sources or [smoothlab_data.DEFAULT_CORPUS], options)
    Repl(with_lessons(Workbench(state))).run()


def lesson_screen(script: str | None) -> Smoothlab:
    if script is None:
        bench = with_lessons(opening.default_bench())
        return Smoothlab(bench, lambda app: app.controls.offer("/lesson "))
    return Smoothlab(_teaching(script))


def _teaching(script: str) -> Workbench:
    with showing_progress():
        lesson = load_lesson(script)
    bench = with_lessons(Workbench(lesson.scene.state))
    bench.lesson = lesson
    return bench


def run_demo(script: str | None, plain: bool = False) -> None:
    """Away from a terminal, or if `plain`, the lessons are listed and played as text."""
    if not plain and sys.stdin.isatty() and sys.stdout.isatty():
        _show(lambda: lesson_screen(script))
    elif script is None:
        for name, title in titles().items():
            print(f"{name:<19} {title}")
        print("\nPlay one with: smoothlab demo NAME")
    else:
        Repl(_teaching(script)).play()
