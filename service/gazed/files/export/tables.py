"""A recording as CSV files, and the rest of it as JSON."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from pydantic_core import to_json

from gazed.files.export.text import csv_cell
from gazed.files.output import replacing
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.layout import SampleRow
from gazed.files.recording.reader import Recording, open_recording
from gazed.files.results import EVENT_COLUMNS

_FLAGS = ("FALSE", "TRUE")  # R takes them for text in lower case.


def _gaze(recording: Recording) -> Iterator[str]:
    yield _line([*SampleRow._fields, "marker"])
    markers = recording.markers()
    marker = next(markers, None)
    for sample, following in pairwise(chain(recording.samples(), [None])):
        assert sample is not None
        texts = []
        while marker and (marker.t <= sample.t or following is None):
            texts.append(marker.text)
            marker = next(markers, None)
        seq, t, valid, *place, head_moved, model = sample
        text = csv_cell(" | ".join(texts)) if texts else None
        yield _line([seq, t, _FLAGS[valid], *place, _FLAGS[head_moved], model, text])


def _markers(recording: Recording) -> Iterator[str]:
    yield _line(["t", "arrival_t", "text"])
    for marker in recording.markers():
        yield _line([marker.t, marker.arrival_t, csv_cell(marker.text)])


def _events(recording: Recording) -> Iterator[str]:
    yield _line(EVENT_COLUMNS)
    for event in recording.events():
        fields = event._asdict() | {"duration_s": event.duration_s}
        yield _line(fields[name] for name in EVENT_COLUMNS)


def _details(recording: Recording) -> Iterator[str]:
    details = {"recording": recording.info, "models": recording.models(), "validations": recording.validations()}
    yield to_json(details, indent=1).decode() + "\n"


def _line(cells: Iterable[object]) -> str:
    """Only markers need quotes, and `csv_cell` gives them theirs."""
    return ",".join(["" if cell is None else str(cell) for cell in cells]) + "\n"


TABLES: dict[str, Callable[[Recording], Iterator[str]]] = {
    "gaze.csv": _gaze,
    "markers.csv": _markers,
    "events.csv": _events,
    "details.json": _details,
}


def write_table(folder: Path, info: RecordingInfo, name: str, path: Path) -> None:
    """Write one of `TABLES` for the recording in `folder`."""
    with (
        open_recording(folder, info) as recording,
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(TABLES[name](recording))
