"""One recording as a BIDS run: gaze on an even grid, markers and events, each with its sidecar."""

import gzip
import heapq
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from gazed import __version__
from gazed.files.export.text import tsv_cell
from gazed.files.export.timing import Timing
from gazed.files.recording.layout import SampleRow
from gazed.files.recording.reader import Recording

_REACH = 0.75
"""A sample serves a grid point up to this many intervals away: jitter leaves no hole, and a lost frame does."""
_SINCE_START = {"Description": "Time since the first sample", "Units": "s"}
_PHYSIO_COLUMNS = {
    "timestamp": _SINCE_START,
    "x_coordinate": {"Description": "Gaze, from the screen's left edge", "Units": "pixel"},
    "y_coordinate": {"Description": "Gaze, from the screen's top edge", "Units": "pixel"},
    "capture_time": {
        "Description": "When the camera took this sample, on the clock of the gazed service",
        "Units": "s",
    },
}
_EVENT_COLUMNS = {
    "onset": _SINCE_START,
    "duration": {"Description": "From the event's first sample to its last", "Units": "s"},
    "trial_type": {"Description": "fixation, saccade, blink or marker"},
    "message": {"Description": "A marker's text"},
}


def write_run(recording: Recording, stem: str) -> None:
    """`stem` is the files' path up to and including the run's number. The screen's geometry must be complete."""
    rate_hz, eye = Timing.of(recording.times()).rate_hz, f"{stem}_recording-eye1"
    write_tsv(Path(f"{eye}_physio.tsv.gz"), _on_grid(recording, rate_hz))
    write_json(Path(f"{eye}_physio.json"), _physio_sidecar(recording, rate_hz))

    def onset(t: float) -> float:
        return round(t - recording.first_t, 6)

    events = ((onset(event.start_t), event.duration_s, event.type, None) for event in recording.events())
    messages = ((onset(marker.t), 0, "marker", tsv_cell(marker.text)) for marker in recording.markers())
    merged = heapq.merge(events, messages, key=lambda row: row[0])
    if first := next(merged, None):
        write_tsv(Path(f"{eye}_physioevents.tsv.gz"), chain([first], merged))
        sidecar = {"TaskName": recording.info.task, "Columns": [*_EVENT_COLUMNS], "OnsetSource": "timestamp"}
        write_json(Path(f"{eye}_physioevents.json"), sidecar | _EVENT_COLUMNS)

    markers = ((onset(marker.t), 0, tsv_cell(marker.text)) for marker in recording.markers())
    write_tsv(Path(f"{stem}_events.tsv"), chain([("onset", "duration", "trial_type")], markers))
    write_json(Path(f"{stem}_events.json"), _events_sidecar(recording))


def write_tsv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    lines = ("\t".join(["n/a" if cell is None else str(cell) for cell in row]) + "\n" for row in rows)
    with path.open("wb") as file:
        # BIDS asks that the gzip header hold no name and no time.
        packed = gzip.GzipFile("", "wb", 4, file, mtime=0) if path.suffix == ".gz" else file
        with io.TextIOWrapper(packed, encoding="utf-8", newline="") as text:
            text.writelines(lines)


def write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _on_grid(recording: Recording, rate_hz: float) -> Iterator[tuple[str, float | None, float | None, float | None]]:
    samples = recording.samples()
    nearest: SampleRow = next(samples)
    following = next(samples, None)
    for step in range(round((recording.last_t - recording.first_t) * rate_hz) + 1):
        t = recording.first_t + step / rate_hz
        while following and following.t - t < t - nearest.t:
            nearest, following = following, next(samples, None)
        if abs(nearest.t - t) * rate_hz <= _REACH:
            yield f"{step / rate_hz:.6f}", nearest.x_px, nearest.y_px, nearest.t
        else:
            yield f"{step / rate_hz:.6f}", None, None, None


def _physio_sidecar(recording: Recording, rate_hz: float) -> dict[str, Any]:
    info = recording.info
    return {
        "TaskName": info.task,
        "PhysioType": "eyetrack",
        "SamplingFrequency": rate_hz,
        "StartTime": 0,
        "Columns": [*_PHYSIO_COLUMNS],
        "RecordedEye": "cyclopean",
        "SampleCoordinateSystem": "gaze-on-screen",
        "Manufacturer": "gazed",
        "ManufacturersModelName": "simulated eye" if info.simulated else f"{info.rig} rig",
        "SoftwareVersions": __version__,
        **_calibration_error(recording),
        **_PHYSIO_COLUMNS,
        "GazedRecording": info.model_dump(include={"id", "started_t", "ended", "simulated", "models", "problems"}),
    }


def _calibration_error(recording: Recording) -> dict[str, float]:
    """From the validation nearest to the start, if it has degrees."""
    measured = [each for each in recording.validations() if each["accuracy_deg"] is not None]
    if not measured:
        return {}
    nearest = min(measured, key=lambda validation: abs(validation["t"] - recording.first_t))
    worst_deg = max(target["accuracy_deg"] or 0 for target in nearest["targets"])
    return {
        "AverageCalibrationError": round(nearest["accuracy_deg"], 3),
        "MaximalCalibrationError": round(worst_deg, 3),
    }


def _events_sidecar(recording: Recording) -> dict[str, Any]:
    screen = recording.info.screen
    assert screen and screen.width_mm and screen.height_mm and screen.distance_mm
    return {
        "TaskName": recording.info.task,
        "trial_type": {"Description": "The text of a marker that the experiment sent"},
        "StimulusPresentation": {
            "ScreenDistance": screen.distance_mm / 1000,
            "ScreenOrigin": ["top", "left"],
            "ScreenResolution": [screen.width_px, screen.height_px],
            "ScreenSize": [screen.width_mm / 1000, screen.height_mm / 1000],
        },
    }
