"""The service's clock: monotonic, and anchored to the Unix epoch at start. A wall clock that jumps does not move it."""

import time

from gazed.errors import InputError

NAME = "monotonic seconds, anchored to the Unix epoch at start"
# On Linux this is CLOCK_MONOTONIC. Unlike time.monotonic(), it is fine-grained on Windows too.
_EPOCH = time.time() - time.perf_counter()


def now() -> float:
    return from_monotonic(time.perf_counter())


def from_monotonic(seconds: float) -> float:
    return round(seconds + _EPOCH, 6)


def check_recent(t: float, name: str, *, past_s: float, future_s: float) -> None:
    """Refuse a time from a client that cannot be on this clock."""
    present = now()
    if not present - past_s <= t <= present + future_s:
        raise InputError(
            f"{name} is {t:.3f}, and the service's clock reads {present:.3f}. Send seconds on that clock, at most "
            f"{past_s:g} s old: GET /v1/time gives it, and the clients convert for you."
        )
