"""How long work says where it is, and how it is cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Listener) -> Iterator[None]:
    """Send this thread's progress to `listener(stage, share done or None)`.

    The listener cancels the work by raising; nothing half-built is kept.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(stage: str, done: float | None = None) -> None:
    if listener := _listener.get():
        listener(stage, done)
