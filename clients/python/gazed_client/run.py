"""One calibration run on the service, and the ways to fill it."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial

from gazed_client.api import Api, Json, profile_path
from gazed_client.errors import GazedError
from gazed_client.outbox import Outbox
from gazed_client.targets import CENTRE, Draw, Point, Target, moving_point

_TRIES = 2
_SETTLE_S = 0.9
_HEAD_S = 6.0
_MOVING_S = 20.0
_PIECE_S = 2.5
_FRAME_S = 1 / 120
"""The moving target's pace, for a `draw` that does not wait for the screen."""


class Run:
    """Starts as it is made. `method` and `earlier` say how it will be fitted.

    Attributes:
        unseen: the service's complaint about each look that had no usable frames.
    """

    def __init__(self, api: Api, profile: str, method: str, *, earlier: bool, extend: bool = False) -> None:
        self.unseen: list[GazedError] = []
        self._api, self._path, self._fitting = api, profile_path(profile), {"method": method, "earlier": earlier}
        api.call("POST", f"{self._path}/calibrations", {"extend": extend})

    @classmethod
    def extending(cls, api: Api, model: Json) -> Run:
        """A run that adds to a model's samples, and is fitted as that model was."""
        return cls(api, model["profile"], model["method"], earlier=model["fitted_on"]["sittings"] > 1, extend=True)

    def add(self, look: Json | bytes) -> bool:
        """Whether the look had usable frames."""
        try:
            self._api.call("POST", f"{self._path}/samples", look)
        except GazedError as error:
            if error.code != "no_eyes":
                raise
            self.unseen.append(error)
            return False
        return True

    def fit(self) -> Json:
        model: Json = self._api.call("POST", f"{self._path}/models", self._fitting)
        return model

    def cancel(self) -> None:
        self._api.call("POST", f"{self._path}/calibrations/cancel")

    def show_targets(self, points: Sequence[Point], draw: Draw, delay_s: float, *, again: bool = False) -> None:
        """A target with no usable frames is shown again, and then left out. A quarter of them may be."""
        spare = len(points) // 4
        for done, (x, y) in enumerate(points):
            for attempt in range(_TRIES):
                draw(Target(x, y, "again" if again or attempt else "calibrate", done / len(points)))
                if self.add({"x": x, "y": y, "delay_s": delay_s, "replace": again}):
                    break
            else:
                if (spare := spare - 1) < 0:
                    raise self.unseen[-1]

    def show_head_target(self, draw: Draw) -> None:
        for _ in range(_TRIES):
            draw(Target(*CENTRE, "head", 0.0))
            time.sleep(_SETTLE_S + _HEAD_S)
            to_t = self._api.clock.now()
            if self.add({"x": CENTRE[0], "y": CENTRE[1], "from_t": to_t - _HEAD_S, "to_t": to_t}):
                return
        raise self.unseen[-1]

    def show_moving_target(self, draw: Draw) -> None:
        draw(Target(*moving_point(0.0), "moving", 0.0))
        time.sleep(_SETTLE_S)
        path: list[Json] = []
        start, progress, pieces = time.perf_counter(), 0.0, 0
        with Outbox() as outbox:
            while progress < 1:
                began = time.perf_counter()
                progress = min((began - start) / _MOVING_S, 1.0)
                x, y = moving_point(progress)
                draw(Target(x, y, "moving", progress))
                path.append({"t": self._api.clock.now(), "x": x, "y": y})
                if len(path) > 1 and (progress == 1 or path[-1]["t"] - path[0]["t"] > _PIECE_S):
                    outbox.send(partial(self.add, {"path": path}))
                    path, pieces = [], pieces + 1
                time.sleep(max(began + _FRAME_S - time.perf_counter(), 0))
            outbox.flush()
        if len(self.unseen) > pieces / 2:
            raise self.unseen[-1]
