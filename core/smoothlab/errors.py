"""The errors that smoothlab raises on purpose. Each message names a cause and a remedy."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


class SmoothlabError(Exception):
    """Base of every error that is about the input, and not a fault of the program."""


class InputError(SmoothlabError, ValueError):
    """A file or text can't be read, or is past a limit."""


class SettingError(SmoothlabError, ValueError):
    """A method, parameter or option is unknown, out of range, or doesn't apply."""


class OutputError(SmoothlabError):
    """A file can't be written."""


def one_of(kind: str, given: str, choices: Iterable[str]) -> str:
    """Return `given` if it is among the choices; otherwise say which are."""
    names = list(choices)
    if given in names:
        return given
    near = get_close_matches(str(given), names, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise SettingError(f"Unknown {kind} {given!r}.{hint} Choose from: {', '.join(names)}.")


def check_top(top: int | None) -> None:
    """How many words to list. None is all of them."""
    if top is not None and top < 0:
        raise SettingError(f"Can't list {top} words. Give a number of at least 0.")
