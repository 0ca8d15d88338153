"""The lists that commands write: gaze and events."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gazed.events import Event
from gazed.files.output import replacing
from gazed.gaze import Gaze
from gazed.pipeline import Reading
from gazed.rigs.pupils import direction_of
from gazed.screen import ANY_SCREEN, Screen

GAZE_COLUMNS = ["frame", "t", "valid", "reason", "x", "y", "x_px", "y_px", "error_px", "radius90_px", "head_moved"]
_EYE_CELLS = ("pupil_x", "pupil_y", "eye_x", "eye_y", "offset_x", "offset_y")
EYE_COLUMNS = [*(f"{side}_{cell}" for side in ("left", "right") for cell in _EYE_CELLS), "direction"]
EVENT_COLUMNS = ["type", "start_t", "end_t", "duration_s", "x", "y", "x_px", "y_px", "amplitude_px"]


@contextmanager
def csv_writer(path: Path, columns: Sequence[str]) -> Iterator[Any]:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        yield writer


def gaze_row(frame: int, gaze: Gaze) -> list[object]:
    pixels = (rounded(value, 2) for value in (gaze.x_px, gaze.y_px, gaze.error_px, gaze.radius90_px))
    place = [rounded(gaze.x, 6), rounded(gaze.y, 6), *pixels]
    return [frame, gaze.t, _flag(gaze.valid), gaze.reason, *place, _flag(gaze.head_moved)]


def eye_cells(reading: Reading) -> list[object]:
    cells: list[object] = []
    for pupil in reading.pupils_by_side.values():
        values = (*pupil.pupil, *pupil.eye_centre, *pupil.offset) if pupil else [None] * len(_EYE_CELLS)
        cells += (rounded(value, 3) for value in values)
    return [*cells, direction_of(reading.pupils) if reading.pupils else None]


def event_fields(event: Event, screen: Screen | None) -> dict[str, float | None]:
    """An event's times and place, as files and the stream give them."""
    size = screen or ANY_SCREEN
    pixels = {"x_px": event.x_px, "y_px": event.y_px, "amplitude_px": event.amplitude_px}
    return {
        "start_t": event.start_t,
        "end_t": event.end_t,
        "duration_s": None if event.end_t is None else round(event.end_t - event.start_t, 6),
        "x": None if event.x_px is None else round(event.x_px / size.width_px, 6),
        "y": None if event.y_px is None else round(event.y_px / size.height_px, 6),
        **{name: rounded(value, 2) if screen else None for name, value in pixels.items()},
    }


def write_events(path: Path, events: Iterable[Event], screen: Screen | None) -> int:
    """Write the events that have ended, in order of their start, and count them."""
    ended = sorted((event for event in events if event.end_t is not None), key=lambda event: event.start_t)
    with csv_writer(path, EVENT_COLUMNS) as writer:
        writer.writerows([event.type, *event_fields(event, screen).values()] for event in ended)
    return len(ended)


def rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(float(value), digits)


def _flag(value: bool) -> str:
    return "true" if value else "false"
