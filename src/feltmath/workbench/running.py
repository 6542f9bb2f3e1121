"""Runs one job for the page: it reports progress, and stops once the page is no longer waiting."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import Any

from feltmath.errors import FeltmathError
from feltmath.workers import watched_by

SECONDS_BETWEEN_REPORTS = 0.2
SECONDS_BETWEEN_TRIES = 0.01

Answer = dict[str, Any]

# One job counts at a time. Jobs share the counts that are in memory, and a large game takes gigabytes.
_counting = Lock()


class Cancelled(BaseException):
    """It is no Exception, so that, like Ctrl-C, nothing on the way catches it."""


class Refused(FeltmathError):
    """Bad input, with more for the page to show than the message."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details


class Run:
    """One request's job."""

    def __init__(self, asked: Mapping[str, Any], has_gone: Callable[[], bool]) -> None:
        self.asked, self._has_gone = asked, has_gone
        self.is_abandoned = False
        self.progress: Answer = {"doing": "working"}

    def get(self, name: str, kind: type, default: Any = None) -> Any:
        """Gives one of the request's fields. Text that is empty counts as not given."""
        value = self.asked.get(name)
        if value is None or value == "":
            return default
        if not isinstance(value, kind):
            raise Refused(f"{name}: expected a {kind.__name__}")
        return value

    def report(self, doing: str, share: float | None = None) -> None:
        if self.is_abandoned or self._has_gone():
            raise Cancelled
        self.progress = {"doing": doing, "share": share}

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Holds the engine. Charts are drawn and pages are set outside this, so that they delay no other job."""
        while not _counting.acquire(timeout=SECONDS_BETWEEN_TRIES):
            self.report("waiting for another count")
        try:
            self.report("counting")
            with watched_by(self.report):
                yield
        finally:
            _counting.release()
        self.report("setting it out")


Job = Callable[[Run], Answer]


def streamed(job: Job, asked: Mapping[str, Any], has_gone: Callable[[], bool]) -> Iterator[str]:
    """Yields lines of JSON: the job's `progress` now and then, and last its `answer` or its `error`."""
    run, finished = Run(asked, has_gone), Event()
    last_line: Answer = {"error": "Cancelled."}

    def work() -> None:
        nonlocal last_line
        try:
            last_line = {"answer": job(run)}
        except Cancelled:
            pass
        except FeltmathError as error:
            last_line = {"error": str(error), **(error.details if isinstance(error, Refused) else {})}
        except Exception as error:
            last_line = {"error": f"Unexpected failure: {type(error).__name__}: {error}. No result was reached."}
        finally:
            finished.set()

    Thread(target=work, daemon=True).start()
    try:
        while not finished.wait(SECONDS_BETWEEN_REPORTS):
            yield json.dumps({"progress": run.progress}) + "\n"
        yield json.dumps(last_line) + "\n"
    finally:
        run.is_abandoned = True
