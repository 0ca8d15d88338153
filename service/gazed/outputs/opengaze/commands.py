"""One client's settings, and the answer to each of its commands."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from gazed import __version__, limits
from gazed.errors import InputError
from gazed.outputs.opengaze.calibration import DEFAULT_POINTS, Plan, Procedure, Procedures
from gazed.outputs.opengaze.lines import Attributes, Command
from gazed.outputs.opengaze.records import NO_MARKER, TICKS_A_SECOND
from gazed.screen import ANY_SCREEN, Screen
from gazed.sources import clock
from gazed.station.station import Station

log = logging.getLogger(__name__)
_MOST_POINTS = 256
_MOST_SWITCHES = 64
_CLOSING_S = 0.5
_CONSTANTS: dict[str, Attributes] = {
    "TIME_TICK_FREQUENCY": {"FREQ": TICKS_A_SECOND},
    "API_ID": {"VALUE": "2.8"},
    "PRODUCT_ID": {"VALUE": "gazed"},
    "COMPANY_ID": {"VALUE": "gazed"},
    "SERIAL_ID": {"VALUE": __version__},
}


class Commands:
    """Every command gets an ACK with the value now in force, since PyGaze takes a NACK for silence and resends.

    Attributes:
        switches: the ids, such as `ENABLE_SEND_DATA`, that are on.
        held_marker: a marker set with no duration, which stays in every record until the next.
    """

    def __init__(self, station: Station, procedures: Procedures, announce: Callable[[Attributes], None]) -> None:
        self.switches: set[str] = set()
        self.held_marker = NO_MARKER
        self._station, self._procedures, self._announce = station, procedures, announce
        self._plan = Plan()
        self._procedure: Procedure | None = None
        self._closed = False

    def answer(self, command: Command) -> Attributes:
        if command.verb == "SET":
            try:
                self._set(command.id, command.attributes)
            except InputError as error:
                log.warning("An Open Gaze client's %s was ignored. %s", command.id, error)
        return {"ID": command.id, **self._get(command)}

    def close(self) -> None:
        self._closed = True
        self._stop_calibrating()

    def _set(self, name: str, given: dict[str, str]) -> None:
        plan = self._plan
        match name:
            case "USER_DATA":
                self._mark(given.get("VALUE", "")[: limits.MARKER_CHARACTERS], hold=given.get("DUR", "0") == "0")
            case "CALIBRATE_DELAY":
                self._plan = replace(plan, delay_s=_number(given, "VALUE", 0, 60))
            case "CALIBRATE_TIMEOUT":
                self._plan = replace(plan, timeout_s=_number(given, "VALUE", 0.05, 60))
            case "CALIBRATE_CLEAR" | "CALIBRATE_RESET":
                self._plan = replace(plan, points=DEFAULT_POINTS if name == "CALIBRATE_RESET" else ())
            case "CALIBRATE_ADDPOINT":
                if len(plan.points) >= _MOST_POINTS:
                    raise InputError(f"A calibration has at most {_MOST_POINTS} points. Send CALIBRATE_CLEAR first.")
                self._plan = replace(
                    plan, points=(*plan.points, (_number(given, "X", 0, 1), _number(given, "Y", 0, 1)))
                )
            case "SCREEN_SIZE":
                width_px, height_px = (round(_number(given, side, 1, 100_000)) for side in ("WIDTH", "HEIGHT"))
                self._plan = replace(plan, screen=Screen(width_px, height_px))
            case "CALIBRATE_START":
                self._stop_calibrating()
                if given.get("STATE") == "1":
                    self._procedure = Procedure(self._station, plan, self._announce)
                    self._procedures.start(self._procedure)
            case _ if given.get("STATE") == "1" and len(self.switches) < _MOST_SWITCHES:
                self.switches.add(name)
            case _ if given.get("STATE") == "0":
                self.switches.discard(name)

    def _get(self, command: Command) -> Attributes:
        plan, procedure, station = self._plan, self._procedure, self._station
        screen = plan.screen or station.tracker.in_use.screen or station.settings.screen or ANY_SCREEN
        match command.id:
            case "USER_DATA":
                return {"VALUE": command.attributes.get("VALUE", self.held_marker)}
            case "CALIBRATE_DELAY":
                return {"VALUE": plan.delay_s}
            case "CALIBRATE_TIMEOUT":
                return {"VALUE": plan.timeout_s}
            case "CALIBRATE_CLEAR" | "CALIBRATE_RESET":
                return {"PTS": len(plan.points)}
            case "CALIBRATE_ADDPOINT":
                numbered = enumerate(plan.points, 1)
                places = {f"{axis}{n}": value for n, point in numbered for axis, value in zip("XY", point, strict=True)}
                return {"PTS": len(plan.points), **places}
            case "CALIBRATE_START":
                return {"STATE": procedure is not None and procedure.running}
            case "CALIBRATE_RESULT_SUMMARY":
                if not (procedure and procedure.error):
                    return {"AVE_ERROR": 0.0, "VALID_POINTS": 0}
                return {"AVE_ERROR": procedure.error.mean * screen.diagonal_px, "VALID_POINTS": procedure.valid_points}
            case "SCREEN_SIZE":
                return {"X": 0, "Y": 0, "WIDTH": screen.width_px, "HEIGHT": screen.height_px}
            case "CAMERA_SIZE":
                width, height = newest.frame.size if (newest := station.tracker.newest) else (0, 0)
                return {"WIDTH": width, "HEIGHT": height}
        return _CONSTANTS.get(command.id) or {"STATE": command.id in self.switches}

    def _mark(self, text: str, *, hold: bool) -> None:
        self.held_marker = text if text and hold else NO_MARKER
        if text == NO_MARKER:  # PyGaze sends this as it closes. From a client that stays, it is a marker.
            asyncio.get_running_loop().call_later(_CLOSING_S, self._mark_unless_closed, text, clock.now())
        elif text:
            self._station.mark(text)

    def _mark_unless_closed(self, text: str, t: float) -> None:
        if not self._closed:
            self._station.mark(text, t)

    def _stop_calibrating(self) -> None:
        if self._procedure:
            self._procedure.stop(by_its_client=True)


def _number(given: dict[str, str], name: str, least: float, most: float) -> float:
    try:
        if least <= (number := float(given.get(name, ""))) <= most:
            return number
    except ValueError:
        pass
    raise InputError(f"Its {name} must be a number from {least:g} to {most:g}.")
