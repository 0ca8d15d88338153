"""A calibration as the protocol has it: the server keeps the clock, and the client draws the targets."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gazed.errors import ConflictError, GazedError, NoEyesError
from gazed.model.error import ModelError, TargetError
from gazed.outputs.opengaze.lines import Attributes
from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.looks import SampleLook
from gazed.station.station import Station

log = logging.getLogger(__name__)
Point = tuple[float, float]

DEFAULT_POINTS = ((0.5, 0.5), (0.85, 0.15), (0.85, 0.85), (0.15, 0.85), (0.15, 0.15))
_SETTLED_SHARE = 0.6
"""Only this last part of a point's time is used, since PsychoPy shows the target no sooner than that time starts."""
_LONGEST_LOOK_S = 2.0


@dataclass(frozen=True, slots=True)
class Plan:
    """What a client has asked for. Each point takes `delay_s`, and then `timeout_s`."""

    points: tuple[Point, ...] = DEFAULT_POINTS
    delay_s: float = 0.5
    timeout_s: float = 1.25
    screen: Screen | None = None


class Procedure:
    """One calibration. `announce` sends a CAL line to the client that asked for it."""

    def __init__(self, station: Station, plan: Plan, announce: Callable[[Attributes], None]) -> None:
        self.error: ModelError | None = None
        self.running = True
        self._station, self._plan, self._announce = station, plan, announce
        self._stopped = asyncio.Event()
        self._wanted = True

    def stop(self, *, by_its_client: bool) -> None:
        """Give up, unless the fit has begun. Only a client that did not ask for this still waits for a result."""
        self._wanted &= not by_its_client
        self.running = False
        self._stopped.set()

    @property
    def valid_points(self) -> int:
        return sum(self._measured(point) is not None for point in self._plan.points)

    async def run(self) -> None:
        try:
            if not self._stopped.is_set():
                await self._calibrate(self._station.seat.chosen or _fresh_name())
        except GazedError as error:
            log.warning("An Open Gaze calibration made no model. %s", error)
        finally:
            self.running = False
            if self._wanted:
                self._report()

    async def _calibrate(self, name: str) -> None:
        station = self._station
        await station.calibration.start(name)
        try:
            if self._plan.screen and not (await asyncio.to_thread(station.store.profiles.get, name)).screen:
                await station.people.put(name, self._plan.screen)
            await self._show_points(name)
            self._check_seat(name)
            self.error = (await station.calibration.fit(name)).info.error
        except GazedError:
            await station.calibration.cancel(name)
            raise

    async def _show_points(self, name: str) -> None:
        """PsychoPy draws by a timer of its own, so each point's sample is taken while the next point is shown."""
        plan, end_t = self._plan, clock.now()
        look_s = min(plan.timeout_s * _SETTLED_SHARE, _LONGEST_LOOK_S)
        look = None
        for number, (x, y) in enumerate(plan.points, 1):
            self._announce({"ID": "CALIB_START_PT", "PT": number, "CALX": x, "CALY": y})
            end_t += plan.delay_s + plan.timeout_s
            await self._add(name, look)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), end_t - clock.now())
            if self._stopped.is_set():
                raise ConflictError("It was stopped before its last point.")
            self._announce({"ID": "CALIB_RESULT_PT", "PT": number, "CALX": x, "CALY": y})
            look = SampleLook.model_validate({"x": x, "y": y, "from_t": end_t - look_s, "to_t": end_t})
        await self._add(name, look)

    async def _add(self, name: str, look: SampleLook | None) -> None:
        self._check_seat(name)
        if look:
            with suppress(NoEyesError):  # The result shows that point as invalid.
                await self._station.calibration.add_looks(name, [look])

    def _check_seat(self, name: str) -> None:
        if self._station.seat.person != name:
            raise ConflictError("Someone else took the station meanwhile. Calibrate again.")

    def _report(self) -> None:
        points = self._plan.points
        if points:  # From its second calibration on, PyGaze waits for one point more than it asked for.
            self._announce(
                {"ID": "CALIB_START_PT", "PT": len(points) + 1, "CALX": points[-1][0], "CALY": points[-1][1]}
            )
        result: dict[str, str | float] = {"ID": "CALIB_RESULT"}
        for number, point in enumerate(points, 1):
            target = self._measured(point)
            x, y = (target.estimate_x, target.estimate_y) if target else (0.0, 0.0)
            result |= {f"CALX{number}": point[0], f"CALY{number}": point[1]}
            for eye in "LR":
                result |= {f"{eye}X{number}": x, f"{eye}Y{number}": y, f"{eye}V{number}": target is not None}
        self._announce(result)

    def _measured(self, point: Point) -> TargetError | None:
        used = (target for target in self.error.targets if not target.set_aside) if self.error else ()
        return next((target for target in used if math.dist(point, (target.x, target.y)) < 1e-6), None)


class Procedures:
    """A station has one person before it, so a new calibration ends the one in progress."""

    def __init__(self) -> None:
        self._latest: Procedure | None = None
        self._turn = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, procedure: Procedure) -> None:
        if self._latest:
            self._latest.stop(by_its_client=False)
        self._latest = procedure
        task = asyncio.create_task(self._run(procedure))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _run(self, procedure: Procedure) -> None:
        async with self._turn:
            await procedure.run()


def _fresh_name() -> str:
    return f"open-gaze-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
