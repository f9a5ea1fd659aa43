"""Slow work, kept off the keystroke path: it reports progress, and can be cancelled."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from smoothlab import InputError, SmoothlabError, reporting

Result = TypeVar("Result")
Post = Callable[[Callable[[], None]], object]  # Has the main thread call something.

_KEPT_PER_SLOT = 16
_NOTICED_SECONDS = 0.7  # Work that the user didn't ask for shows no progress before this.


class Cancelled(SmoothlabError):
    """The user, or a newer job, stopped this one."""


class Pending(SmoothlabError):
    """A result is on its way. The message says what is being done."""


@dataclass(eq=False)
class Job:
    stage: str
    failed: Callable[[SmoothlabError], None]
    quiet: bool  # The user didn't ask for it, so Escape leaves it alone.
    share: float | None = None
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)

    def listen(self, stage: str, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.share = stage, share


class Jobs:
    """One job in each lane, where a new one replaces the old. Without `post`, all run at once."""

    def __init__(self, failed: Callable[[SmoothlabError], None], post: Post | None = None) -> None:
        self.post, self._failed = post, failed
        self.running: dict[Hashable, Job] = {}
        self._threads: dict[Hashable, threading.Thread] = {}

    def start(
        self,
        lane: Hashable,
        stage: str,
        work: Callable[[], Result],
        done: Callable[[Result], None],
        *,
        quick: bool = False,
        quiet: bool = False,
        failed: Callable[[SmoothlabError], None] | None = None,
    ) -> None:
        self.drop(lane)
        if quick or self.post is None:
            done(work())
            return
        job = self.running[lane] = Job(stage, failed or self._failed, quiet)
        arguments = lane, job, work, done, self._threads.get(lane)
        self._threads[lane] = threading.Thread(target=self._run, args=arguments, daemon=True)
        self._threads[lane].start()

    def _run(
        self,
        lane: Hashable,
        job: Job,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        earlier: threading.Thread | None,
    ) -> None:
        if earlier:
            earlier.join()  # Two counts of one corpus may not fit in memory.
        try:
            job.listen(job.stage, None)
            with reporting(job.listen):
                finish = partial(done, work())
        except MemoryError:
            finish = partial(_raise, InputError("Out of memory. Try a lower order."))
        except Exception as error:
            finish = partial(_raise, error)
        if self.post and not job.cancelled:
            self.post(partial(self._finish, lane, job, finish))

    def _finish(self, lane: Hashable, job: Job, finish: Callable[[], None]) -> None:
        if self.running.get(lane) is job:
            del self.running[lane]
            try:
                finish()
            except SmoothlabError as error:
                job.failed(error)

    def drop(self, lane: Hashable) -> None:
        if job := self.running.pop(lane, None):
            job.cancelled = True

    @property
    def foremost(self) -> Job | None:
        """The one whose progress is shown: the newest that the user asked for, if any."""
        now = time.monotonic()
        jobs = [
            j for j in self.running.values() if not j.quiet or now - j.started > _NOTICED_SECONDS
        ]
        return min(reversed(jobs), key=lambda job: job.quiet, default=None)

    def cancel(self) -> bool:
        """Stop all that the user asked for, and say whether there was any."""
        asked = {lane: job for lane, job in self.running.items() if not job.quiet}
        for lane, job in asked.items():
            self.drop(lane)
            job.failed(Cancelled("Cancelled."))
        return bool(asked)

    def close(self) -> None:
        for lane in list(self.running):
            self.drop(lane)


def _raise(error: Exception) -> None:
    """Again, on the main thread."""
    raise error


class Memo:
    """Results that outlast a keystroke. Each slot keeps its last few, or the errors they met."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._slots: dict[Hashable, dict[Hashable, Any]] = {}
        self._awaited: dict[Hashable, Hashable] = {}

    @property
    def in_background(self) -> bool:
        return self._jobs.post is not None

    def get(
        self,
        slot: Hashable,
        key: Hashable,
        work: Callable[[], Result],
        stage: str = "",
        quiet: bool = True,
    ) -> Result:
        """Work that has a `stage` goes to the background, and raises `Pending` until it is done."""
        results = self._slots.setdefault(slot, {})

        def keep(result: object) -> None:
            if len(results) >= _KEPT_PER_SLOT:
                del results[next(iter(results))]
            results[key] = result

        under_way = slot in self._jobs.running and self._awaited.get(slot) == key
        if key not in results and not under_way:
            self._awaited[slot] = key
            self._jobs.start(slot, stage, work, keep, quick=not stage, quiet=quiet, failed=keep)
        if key not in results:
            raise Pending(f"{stage}…")
        found: Result = results[key]
        if isinstance(found, SmoothlabError):
            raise found.with_traceback(None)
        return found

    def forget(self, *slots: Hashable) -> None:
        """These slots, or else all."""
        for slot in slots or list(self._slots):
            self._slots.pop(slot, None)
            self._jobs.drop(slot)
