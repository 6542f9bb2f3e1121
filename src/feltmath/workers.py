"""Runs kernel calls on threads, in short chunks, so that work shows progress and stops on Ctrl-C."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Integral
from typing import TypeVar

from feltmath.errors import OptionError

Task = TypeVar("Task")
Answer = TypeVar("Answer")

MAX_THREADS = 1024
MAX_QUEUED_PER_THREAD = 4  # a short queue keeps memory flat however many tasks there are
SECONDS_BEFORE_PROGRESS = 0.5


Watcher = Callable[[str, float], None]  # is told what is being done, and the share of it that is done
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Reports the progress of this thread's work after each step. The watcher can stop the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@dataclass(frozen=True)
class Workers:
    """How work is run: on how many threads, and whether a terminal shows its progress."""

    threads: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.threads is None:
            return
        if not isinstance(self.threads, Integral) or not 1 <= self.threads <= MAX_THREADS:
            raise OptionError(f"threads must be a whole number from 1 to {MAX_THREADS}, not {self.threads!r}")

    @property
    def count(self) -> int:
        return int(self.threads or _usable_cores())

    def map(self, job: Callable[[Task], Answer], tasks: Sequence[Task], label: str) -> Iterator[Answer]:
        """Yields the answer to each task, in the order of the tasks whatever the number of threads."""
        return self._shown(self._answers(job, tasks), lambda done: done / len(tasks), label)

    def each(self, tasks: Sequence[Task], label: str) -> Iterator[Task]:
        """Yields the tasks themselves, to show the progress of work that is done on the caller's thread."""
        return self._shown(iter(tasks), lambda done: done / len(tasks), label)

    def watch(self, steps: Iterator[Answer], share_done: Callable[[], float], label: str) -> Iterator[Answer]:
        """Yields the steps unchanged, to show the progress of work whose number of steps is not known."""
        return self._shown(steps, lambda _: share_done(), label)

    def _shown(self, steps: Iterator[Answer], share_after: Callable[[int], float], label: str) -> Iterator[Answer]:
        if watcher := _watcher.get():
            return _reported(steps, share_after, label, watcher)
        return _with_progress(steps, share_after, label) if self.progress and sys.stderr.isatty() else steps

    def _answers(self, job: Callable[[Task], Answer], tasks: Sequence[Task]) -> Iterator[Answer]:
        threads = min(self.count, len(tasks))
        if threads <= 1:
            yield from map(job, tasks)
            return
        pool = ThreadPoolExecutor(threads)
        waiting: deque[Future[Answer]] = deque()
        try:
            for task in tasks:
                waiting.append(pool.submit(job, task))
                if len(waiting) > MAX_QUEUED_PER_THREAD * threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _reported(
    steps: Iterator[Answer], share_after: Callable[[int], float], label: str, watcher: Watcher
) -> Iterator[Answer]:
    for done, step in enumerate(steps, 1):
        watcher(label, min(share_after(done), 1))
        yield step


def _with_progress(steps: Iterator[Answer], share_after: Callable[[int], float], label: str) -> Iterator[Answer]:
    """Yields the steps. Once they have taken long enough, the inner loop yields the rest under a progress bar."""
    started = time.monotonic()
    numbered = enumerate(steps, 1)
    for done, step in numbered:
        yield step
        if time.monotonic() - started > SECONDS_BEFORE_PROGRESS:
            from tqdm import tqdm

            layout = "{desc}: {percentage:3.0f}% |{bar}| {remaining} left"
            with tqdm(desc=label, total=1, initial=share_after(done), leave=False, bar_format=layout) as bar:
                for done, step in numbered:
                    yield step
                    bar.update(max(0, min(share_after(done), 1) - bar.n))
