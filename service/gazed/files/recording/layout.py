"""The files of a format 1 recording, and the rows of its tables."""

from typing import NamedTuple

INFO = "recording.json"
TABLES = "tables.sqlite3"
VIDEO = "video.mkv"
LOCK = "lock"
"""Held for as long as a service writes the tables."""

SCHEMA = """
CREATE TABLE samples (
    seq INTEGER PRIMARY KEY, t REAL NOT NULL, valid INTEGER NOT NULL, reason TEXT, x REAL, y REAL, x_px REAL,
    y_px REAL, error_px REAL, radius90_px REAL, head_moved INTEGER NOT NULL, model INTEGER
);
CREATE TABLE markers (number INTEGER PRIMARY KEY, t REAL NOT NULL, arrival_t REAL NOT NULL, text TEXT NOT NULL);
CREATE INDEX markers_by_time ON markers (t);
CREATE TABLE events (
    type TEXT NOT NULL, start_t REAL NOT NULL, end_t REAL, x REAL, y REAL, x_px REAL, y_px REAL, amplitude_px REAL,
    PRIMARY KEY (start_t, type)
) WITHOUT ROWID;
"""


class SampleRow(NamedTuple):
    """The fields of a `gaze` message."""

    seq: int
    t: float
    valid: bool
    reason: str | None
    x: float | None
    y: float | None
    x_px: float | None
    y_px: float | None
    error_px: float | None
    radius90_px: float | None
    head_moved: bool
    model: int | None


class MarkerRow(NamedTuple):
    """`number` counts in order of arrival, and `t` is the time that the sender meant."""

    number: int
    t: float
    arrival_t: float
    text: str


class EventRow(NamedTuple):
    """A fixation is written when it starts, with no `end_t`, and replaced when it ends."""

    type: str
    start_t: float
    end_t: float | None
    x: float | None
    y: float | None
    x_px: float | None
    y_px: float | None
    amplitude_px: float | None

    @property
    def duration_s(self) -> float:
        return round((self.end_t or self.start_t) - self.start_t, 6)


Row = SampleRow | MarkerRow | EventRow
TABLE_OF: dict[type[Row], str] = {SampleRow: "samples", MarkerRow: "markers", EventRow: "events"}


def model_file(number: int) -> str:
    return f"model-{number}.json"


def validation_file(number: int) -> str:
    return f"validation-{number}.json"
