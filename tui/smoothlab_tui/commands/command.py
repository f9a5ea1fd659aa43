"""What a command is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from prompt_toolkit.completion import Completion

from smoothlab import SettingError
from smoothlab_tui.session.completion import choices, paths
from smoothlab_tui.session.workbench import Workbench

# An action may return its argument spelled out: a method's name for `next`, or a whole path.
Action = Callable[[Workbench, str], str | None]
Complete = Callable[[Workbench, str], list[Completion]]


class Kind(Enum):
    STEP = auto()  # A lesson may hold it, and /record writes it down.
    TYPING = auto()  # A lesson may hold it; /record writes down the sentence that it leaves.
    OUTSIDE = auto()  # It writes a file or steers the program, so no lesson may hold it.


class Key(NamedTuple):
    key: str  # As Textual names it.
    argument: str = ""
    help: str = ""  # If the command's own doesn't fit.


@dataclass(frozen=True)
class Command:
    """`usage` names the argument, in square brackets if it may be left out."""

    name: str
    usage: str
    help: str
    action: Action | None  # None: one of the workbench's handlers carries it out.
    keys: tuple[Key, ...]
    complete: Complete | None
    kind: Kind
    is_live: bool  # It only changes the state, so the screen shows its result as it is typed.

    @property
    def needs_argument(self) -> bool:
        return self.usage != "" and not self.usage.startswith("[")

    @property
    def spelled(self) -> str:
        return f"/{self.name} {self.usage}".rstrip()

    def check(self, argument: str) -> None:
        if bool(argument) != bool(self.usage) and not self.usage.startswith("["):
            fault = "takes nothing after it" if argument else "needs more"
            raise SettingError(f"/{self.name} {fault}. Write {self.spelled}: {self.help}.")


class Group(list[Command]):
    """Commands that the help lists together, in the order of their definitions."""

    def define(
        self,
        spelled: str,
        help: str,
        action: Action | None,
        *keys: Key | str,
        complete: Complete | None = None,
        kind: Kind = Kind.STEP,
        is_live: bool = False,
    ) -> None:
        name, _, usage = spelled.removeprefix("/").partition(" ")
        bound = tuple(Key(key) if isinstance(key, str) else key for key in keys)
        kind = kind if action else Kind.OUTSIDE
        self.append(Command(name, usage, help, action, bound, complete, kind, is_live))

    def add(self, spelled: str, *keys: Key | str, **more: Any) -> Callable[[Action], Action]:
        """`define`, as a decorator. The action's docstring is the help."""

        def decorate(action: Action) -> Action:
            help = (action.__doc__ or "").removesuffix(".")
            self.define(spelled, help[:1].lower() + help[1:], action, *keys, **more)
            return action

        return decorate


class Among:
    """Completes one of a closed list of names. A dictionary describes each."""

    def __init__(self, options: Iterable[str]) -> None:
        self._described = options if isinstance(options, dict) else dict.fromkeys(options, "")

    def __call__(self, _: Workbench, typed: str) -> list[Completion]:
        return choices(typed, self._described.items())


def files(_: Workbench, typed: str) -> list[Completion]:
    return paths(typed)


def shares_and_files(_: Workbench, typed: str) -> list[Completion]:
    return [*choices(typed, [("10%", "a share of the corpus")]), *paths(typed)]


def stepped(options: Iterable[str], current: str, word: str) -> str:
    """The option after or before this one for `next` or `previous`; any other word as it is."""
    names, step = list(options), {"next": 1, "previous": -1}.get(word)
    if step is None:
        return word
    return names[(names.index(current) + step) % len(names)] if current in names else names[0]


def whole(given: str, what: str, most: int, least: int = 1) -> int:
    if not (given.isdecimal() and len(given) < 20 and least <= int(given) <= most):
        remedy = f"Give a whole number from {least} to {most}."
        raise SettingError(f"{what} can't be {given!r}. {remedy}")
    return int(given)
