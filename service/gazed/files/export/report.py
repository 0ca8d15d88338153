"""A recording's report: its gaze and its quality on one page."""

from pathlib import Path

from gazed.files.export.survey import Survey
from gazed.files.pictures import decode_picture, read_picture
from gazed.files.recording.info import RecordingInfo
from gazed.files.recording.reader import open_recording


def write_report(
    folder: Path,
    info: RecordingInfo,
    path: Path,
    stimulus: Path | bytes | None = None,
    from_s: float | None = None,
    to_s: float | None = None,
) -> None:
    """Report on the recording in `folder`, or on a stretch of it. The suffix of `path` chooses the format."""
    from gazed.files.export.report_page import draw_page  # The service names this function, but never draws.

    picture = None
    if stimulus is not None:
        picture = read_picture(stimulus) if isinstance(stimulus, Path) else decode_picture(stimulus, "The stimulus")
    with open_recording(folder, info) as recording:
        draw_page(Survey(recording, from_s, to_s), picture, path)
