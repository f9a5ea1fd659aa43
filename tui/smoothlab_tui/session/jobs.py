"""Slow work, kept off the keystroke path: it reports progress, and can be cancelled."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from smoothlab import InputError, SmoothlabError, reporting

Post = Callable[[Callable[[], None]], object]  # Has the main thread call something.

_KEPT_SLOW = 16
_KEPT_QUICK = 2  # Most hold a model, which has arrays as long as its vocabulary.
_NOTICED_SECONDS = 0.7  # Work that the user didn't ask for shows no progress before this.


class Lane(Enum):
    """The lanes that several commands watch. Other work takes its own function as its lane."""

    CORPUS = auto()
    MODEL = auto()
    TUNING = auto()
    OTHER_METHODS = auto()


class Cancelled(SmoothlabError):
    """The user, or a newer job, stopped this one."""


class Pending(SmoothlabError):
    """A result is on its way. The message says what is being done."""


@dataclass(eq=False)
class Job:
    purpose: str
    stage: str
    failed: Callable[[SmoothlabError], None]
    quiet: bool  # The user didn't ask for it, so Escape leaves it alone.
    share: float | None = None
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)

    def listen(self, stage: str, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        # A stage that has ended would sit at 100% while the work goes on.
        self.stage, self.share = (self.purpose, None) if share == 1 else (stage, share)


class Jobs:
    """One job in each lane, where a new one replaces the old. Without `post`, all run at once."""

    def __init__(self, failed: Callable[[SmoothlabError], None]) -> None:
        self._failed = failed
        self.post: Post | None = None
        self.running: dict[Hashable, Job] = {}
        self._threads: dict[Hashable, threading.Thread] = {}

    def start[Result](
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
        job = self.running[lane] = Job(stage, stage, failed or self._failed, quiet)
        post, earlier, outcome = self.post, self._threads.get(lane), Future[Result]()

        def on_the_worker() -> None:
            if earlier:
                earlier.join()  # Two counts of one corpus may not fit in memory.
            try:
                job.listen(job.stage, None)
                with reporting(job.listen):
                    outcome.set_result(work())
            except MemoryError:
                outcome.set_exception(InputError("Out of memory. Try a lower order."))
            except Exception as error:
                outcome.set_exception(error)
            if not job.cancelled:
                post(on_the_main_thread)

        def on_the_main_thread() -> None:
            if self.running.get(lane) is job:
                del self.running[lane]
                try:
                    done(outcome.result())
                except SmoothlabError as error:
                    job.failed(error)

        self._threads[lane] = threading.Thread(target=on_the_worker, daemon=True)
        self._threads[lane].start()

    def drop(self, *lanes: Hashable) -> None:
        for lane in self.running.keys() & lanes:
            self.running.pop(lane).cancelled = True

    @property
    def foremost(self) -> Job | None:
        """The one whose progress is shown: the newest that the user asked for, if any."""
        noticed = time.monotonic() - _NOTICED_SECONDS
        jobs = [job for job in self.running.values() if not job.quiet or job.started < noticed]
        return min(reversed(jobs), key=lambda job: job.quiet, default=None)

    def cancel(self) -> bool:
        """Stop all that the user asked for, and say whether there was any."""
        asked = {lane: job for lane, job in self.running.items() if not job.quiet}
        for lane, job in asked.items():
            self.drop(lane)
            job.failed(Cancelled("Cancelled."))
        return bool(asked)


class Memo:
    """Results that outlast a keystroke. Each slot keeps its last few, or the errors they met."""

    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self._slots: dict[Hashable, dict[Hashable, Any]] = {}
        self._awaited: dict[Hashable, Hashable] = {}

    def get[Result](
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
            while len(results) >= (_KEPT_SLOW if stage else _KEPT_QUICK):
                del results[next(iter(results))]
            results[key] = result

        under_way = slot in self.jobs.running and self._awaited.get(slot) == key
        if key not in results and not under_way:
            self._awaited[slot] = key
            self.jobs.start(slot, stage, work, keep, quick=not stage, quiet=quiet, failed=keep)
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
            self.jobs.drop(slot)
