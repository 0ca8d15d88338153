"""Learning while in use: people look where they click, so each click extends the active model's calibration."""

from __future__ import annotations

from functools import partial
from time import perf_counter
from typing import Callable

from gazed_client.api import Api, Json
from gazed_client.errors import GazedError
from gazed_client.outbox import Outbox
from gazed_client.run import Run
from gazed_client.targets import checked

_LOOK_S = 0.3
_REOPEN_S = 300.0
"""Well before the service ends an idle run."""


class Clicks:
    """Clicks are the person's whose model is active. Those of a person who has left are never fitted.

    Args:
        active: gives the active model.
    """

    def __init__(self, api: Api, active: Callable[[], Json | None]) -> None:
        self._api, self._active = api, active
        self._outbox = Outbox()
        self._run: Run | None = None
        self._model: int | None = None
        self._clicked = 0.0

    def add(self, x: float, y: float, t: float | None = None) -> None:
        """Note a click, now or at `t`, without waiting. One with no usable frames is skipped."""
        ((x, y),) = checked([(x, y)])
        t = self._api.clock.now() if t is None else t
        self._outbox.send(partial(self._add, self._api.encode({"x": x, "y": y, "from_t": t - _LOOK_S, "to_t": t})))

    def refit(self) -> Json:
        """Fit with the clicks so far, and give the new active model. The stream does not pause."""
        self._outbox.flush()
        model = self._active()
        if not (self._run and model and model["id"] == self._model):
            raise GazedError("conflict", "The active model has no new clicks to learn from. Add some, then refit.")
        fitted, self._run = self._run.fit(), None
        return fitted

    def _add(self, look: bytes) -> None:
        if not (model := self._active()):
            raise GazedError("conflict", "No model is active. Calibrate before learning from clicks.")
        if not self._run or model["id"] != self._model or perf_counter() - self._clicked > _REOPEN_S:
            self._run, self._model = Run.extending(self._api, model), model["id"]
        self._clicked = perf_counter()
        self._run.add(look)
