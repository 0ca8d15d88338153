"""Converts between the service's clock and the caller's, by way of this machine's performance counter."""

from __future__ import annotations

import math
from time import perf_counter
from typing import Any, Callable

from gazed_client.errors import GazedError

_QUICK_READING_S = 2e-4
_JUMP_S = 5e-4


class Clock:
    """`now` gives the caller's time in seconds. It may be reset at any moment, as PsychoPy's clocks are."""

    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self._own_lead_s = self._service_lead_s = 0.0
        self._quickest_s = math.inf
        self._first_reading = (perf_counter(), now())

    @property
    def offset_s(self) -> float:
        """The service's time less the caller's."""
        return self._service_lead_s - self._read_own_lead_s()

    def note_answer(self, sent: float, service_t: float, received: float) -> None:
        """The service read its clock between these two readings of the performance counter."""
        least_s, most_s = service_t - received, service_t - sent
        self._quickest_s = min(self._quickest_s, received - sent)
        if received - sent <= 1.5 * self._quickest_s:
            self._service_lead_s = (least_s + most_s) / 2
        else:  # A slow answer was held up on one of its ways, so its midpoint is wrong. Its bounds still hold.
            self._service_lead_s = min(max(self._service_lead_s, least_s), most_s)

    def start_over(self) -> None:
        """A new connection may take another route, or reach a service that has started again."""
        self._quickest_s = math.inf

    def check_unit(self) -> None:
        counter, own = self._first_reading
        if self.now() - own > 100 * (perf_counter() - counter) + 0.1:
            raise GazedError("bad_input", "The clock must give seconds. For milliseconds, pass `lambda: ms() / 1000`.")

    def to_own(self, value: Any) -> Any:
        """A copy of some JSON in which each `t` and `..._t` is on the caller's clock."""
        return _shifted(value, -self.offset_s)

    def to_service(self, value: Any) -> Any:
        return _shifted(value, self.offset_s)

    def _read_own_lead_s(self) -> float:
        for _ in range(5):
            before, own, after = perf_counter(), self.now(), perf_counter()
            if after - before < _QUICK_READING_S:  # Otherwise another thread ran in between.
                break
        lead_s = own - (before + after) / 2
        if abs(lead_s - self._own_lead_s) > _JUMP_S:
            self._own_lead_s = lead_s
        return self._own_lead_s


def _shifted(value: Any, by_s: float, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _shifted(item, by_s, key) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_shifted(item, by_s) for item in value]
    return float(value) + by_s if value is not None and (name == "t" or name.endswith("_t")) else value
