"""Sends in the background and in order, so that a drawing loop never waits for the network."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Callable


class Outbox:
    """A job's failure is raised by a later `send` or `flush`. Jobs that still wait at exit are done first."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "gazed sender")
        self._jobs: deque[Future[object]] = deque()

    def send(self, job: Callable[[], object]) -> None:
        self._jobs.append(self._thread.submit(job))
        while len(self._jobs) > 1 and self._jobs[0].done():
            self._jobs.popleft().result()

    def flush(self) -> None:
        """Wait for every job, and then raise the first failure."""
        jobs, self._jobs = self._jobs, deque()
        for failure in [job.exception() for job in jobs]:
            if failure:
                raise failure

    def __enter__(self) -> Outbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.shutdown()
