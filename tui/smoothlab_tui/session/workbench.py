"""A session: settings, text and cursor in, one frozen View out. It knows no screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os.path import exists, expanduser
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import smoothlab
from smoothlab import Corpus, InputError, Model, SettingError, Settings, SmoothlabError
from smoothlab_tui.session.jobs import Jobs, Lane, Memo
from smoothlab_tui.session.lesson import Lesson
from smoothlab_tui.session.model_set import ModelSet, is_ready, is_small, prepare, prepare_all
from smoothlab_tui.session.state import Origin, State
from smoothlab_tui.session.view import View

_UNDO_DEPTH = 100
_UNDO_NGRAMS = 200_000  # Each takes about 90 bytes, with every method prepared.


class Message(NamedTuple):
    text: str
    bad: bool = False


class OwnWork(NamedTuple):
    """What the user had when a lesson began."""

    state: State
    earlier: list[State]
    recorded: list[list[str]]
    last_sentence: str


def _edition(origin: Origin) -> tuple[tuple[str, ...], int]:
    """What tells one text from another, however it is cut into tokens."""
    return origin.recipe[:1], origin.added


class Workbench:
    def __init__(self, state: State) -> None:
        self.state = state
        self.jobs = Jobs(self.fail)
        self.memo = Memo(self.jobs)
        self.message: Message | None = None
        self.random = Random()
        self.folder = Path()  # Where relative paths start.
        self.lesson: Lesson | None = None
        self.is_scripted = False  # Whether it is working out a lesson's steps.
        self.set_aside: OwnWork | None = None
        self.recorded: list[list[str]] = []  # The steps taken, each as lines of a lesson.
        self.earlier: list[State] = []  # Before each change that can be undone.
        self.last_sentence = ""  # What commands act on when the input is empty.
        self.generated = ""  # The text as it stood when generation reached the end marker.
        # What a screen, a prompt or the lesson player does for each command that has no action.
        self.handlers: dict[str, Callable[[str], None]] = {}
        self._unsaved_editions: set[tuple[tuple[str, ...], int]] = set()
        self._wanted = state.model.settings
        self._view: View | None = None

    @property
    def model(self) -> Model:
        return self.state.model

    @property
    def wanted(self) -> Settings:
        return self._wanted if Lane.MODEL in self.jobs.running else self.model.settings

    @property
    def view(self) -> View:
        view = self._view
        if view is None or view.state is not self.state or view.wanted is not self.wanted:
            view = self._view = View(self.state, self.memo, self.wanted)
        return view

    def mark_saved(self, corpus: Corpus) -> None:
        """Its text has been written to a file."""
        written = (state for state in self._states() if state.model.corpus is corpus)
        self._unsaved_editions -= {_edition(state.origin) for state in written}

    def _states(self) -> list[State]:
        """All that the user can still come back to, oldest first."""
        own = self.set_aside
        return [*([*own.earlier, own.state] if own else []), *self.earlier, self.state]

    def is_unsaved(self, state: State) -> bool:
        return _edition(state.origin) in self._unsaved_editions

    @property
    def unsaved(self) -> State | None:
        """The newest state that has pasted or added text which is in no file."""
        seen: dict[tuple[str, ...], int] = {}  # For each source, the most added in a later state.
        for state in reversed(self._states()):
            source, added = _edition(state.origin)
            if added > seen.get(source, -1):
                if self.is_unsaved(state):
                    return state
                seen[source] = added
        return None

    def return_to_unsaved(self) -> None:
        if (state := self.unsaved) and state is not self.state:
            self.remember()
            self.restore(state)

    def stale(self) -> None:
        """A worker has finished something that the view may have gone without."""
        self._view = None

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def say(self, text: str) -> None:
        self.message = Message(text)

    def fail(self, error: SmoothlabError) -> None:
        self.message = Message(str(error), bad=True)

    def ask(self, name: str, argument: str = "") -> None:
        if name not in self.handlers:
            raise SettingError(f"/{name} on its own works only on the screen. See /help.")
        self.handlers[name](argument)

    def type(self, text: str, cursor: int | None = None, typing: bool = False) -> None:
        if len(text) > (most := smoothlab.MAX_TYPED_CHARACTERS):
            raise InputError(
                f"The input takes {most:,} characters, and this has {len(text):,}. "
                "Score long texts with: smoothlab score SOURCE --input FILE"
            )
        if text.strip() or len(self.state.text) == 1:
            self.last_sentence = text
        cursor = len(text) if cursor is None else cursor
        entered = self.state.entered and text.strip() in ("", *self.state.memory[-1:])
        self.update(
            text=text, cursor=cursor, typing=typing, offer=0, example=False, entered=entered
        )

    def require_sentence(self) -> str:
        if self.view.answering:
            raise InputError("This needs a sentence. Leave the quiz first, with /words.")
        if self.view.prompt:
            raise InputError(self.view.prompt)
        if self.view.blank:
            self.type(self.last_sentence)
        if self.view.blank:
            raise InputError("This needs a sentence. Type one first.")
        self.update(typing=False)
        return self.state.text.strip()

    def vary(self, **changes: Any) -> None:
        self.want(self.wanted.changed(**changes))

    def want(self, settings: Settings) -> None:
        """Change the model: at once if its counts are there, and otherwise in a worker."""
        self.require_idle()
        model, model_set = self.model, self.state.model_set
        found = model_set.having(settings)
        instant = found is not None and (found is model or is_ready(found))
        if not found and model.corpus.counted(settings.order, settings.markers, settings.unk):
            found = model.vary(**vars(settings))
            instant = found.method.ready
        if found and instant:
            self.take(found)
            return

        def build() -> ModelSet:
            return ModelSet(prepare(found or model.vary(**vars(settings))), model_set)

        quick = not found and is_small(model) and settings.order <= max(6, model.order)
        self._wanted = settings
        stage = f"Preparing {found.method.title}" if found else "Counting"
        self.jobs.start(Lane.MODEL, stage, build, self._adopt, quick=quick)

    def take(self, model: Model) -> None:
        self.jobs.drop(Lane.MODEL)
        self._adopt(ModelSet(model, self.state.model_set))

    def require_idle(self) -> None:
        if Lane.CORPUS in self.jobs.running:
            raise SettingError("The corpus is still loading. Wait, or cancel with Escape.")

    def replace_corpus(
        self, stage: str, build: Callable[[], Model], origin: Origin, quick: bool, news: str = ""
    ) -> None:
        """Take up another corpus, so that it can be undone. An extended one keeps parameters."""
        earlier = self.state.model_set if origin.added else None

        def done(model_set: ModelSet) -> None:
            only_in_memory = origin.added or not origin.sources
            if only_in_memory and _edition(origin) != _edition(self.state.origin):
                self._unsaved_editions.add(_edition(origin))
            self.remember()
            self.restore(replace(self.state, model_set=model_set, origin=origin, tuned=None))
            self.say(news or f"Opened {model_set.model.corpus.name}.")

        self.jobs.start(
            Lane.CORPUS, stage, lambda: ModelSet(prepare(build()), earlier), done, quick=quick
        )

    def remember(self) -> None:
        """Keep this state for /undo, and as many before it as fit. Unsaved text always stays."""
        unsaved, room, kept = self.unsaved, _UNDO_NGRAMS, [self.state]
        for state in reversed(self.earlier):
            if small := is_small(state.model):
                room -= max(int(state.model.trie.starts[-1]), _UNDO_NGRAMS // _UNDO_DEPTH)
            if (small and room >= 0) or state is unsaved:
                kept.append(state)
        self.earlier = kept[::-1]

    def restore(self, state: State) -> None:
        self.jobs.drop(Lane.MODEL, Lane.TUNING)
        self._adopt(state.model_set)
        self.state = state

    def _adopt(self, model_set: ModelSet) -> None:
        if model_set.model.trie is not self.model.trie:
            self.memo.forget()
        self.update(model_set=model_set)
        self.warm()

    def warm(self) -> None:
        """Get the other methods ready in the background."""
        self.jobs.drop(Lane.OTHER_METHODS)
        if self.jobs.post and (models := self.state.model_set.unprepared()):
            stage, work = "Preparing the other methods", partial(prepare_all, models)
            self.jobs.start(Lane.OTHER_METHODS, stage, work, lambda _: None, quiet=True)

    def path(self, given: str) -> str:
        """A path as the user gave it: quoted or not, and from a lesson's folder in a lesson."""
        if len(given) > 1 and given[0] == given[-1] and given[0] in "'\"":
            given = given[1:-1]
        if "\0" in given or given == "-":
            raise InputError(f"{given!r} can't be a file's name here. Check the path.")
        given = expanduser(given)  # noqa: PTH111
        beside = self.folder / given
        return str(beside) if given and exists(beside) else given  # noqa: PTH110
