"""A recording's report: its gaze and its quality on one page."""

from pathlib import Path

from gazed.files.export.survey import Survey
from gazed.files.pictures import read_picture
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.reader import open_recording


def write_report(
    folder: Path,
    info: RecordingInfo,
    path: Path,
    stimulus: Path | None = None,
    from_s: float | None = None,
    to_s: float | None = None,
) -> None:
    """Report on the recording in `folder`, or on a stretch of it. The suffix of `path` chooses the format."""
    from gazed.files.export.report_page import draw_page  # The service names this function, but never draws.

    picture = read_picture(stimulus) if stimulus else None
    with open_recording(folder, info) as recording:
        draw_page(Survey(recording, from_s, to_s), picture, path)
