"""A recording's folder: its format, its ids, and the commands that read it."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from gazed.cli.export import export, recordings, report
from gazed.errors import NotFoundError, StorageError
from gazed.files.recording.archive import Archive
from gazed.files.recording.reader import open_recording
from gazed.files.recording.writer import RecordingWriter
from gazed.files.saved_video import SavedVideo
from recorded import record, sample

FORMAT_1 = Path(__file__).parent / "format1"
"""From the simulated eye, with its video scaled down. Every later release must open it, so it is never made anew."""


@pytest.fixture
def archive(tmp_path):
    shutil.copytree(FORMAT_1 / "recordings", tmp_path / "recordings")
    return Archive(tmp_path)


def run(command, *arguments):
    result = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_recording_of_format_1_opens_whole(archive):
    (info,) = archive.all()

    with open_recording(archive.folder(1), info) as recording:
        samples = list(recording.samples())
        assert [marker.text for marker in recording.markers()] == ["left", "right →"]
        assert [event.type for event in recording.events()] == ["fixation", "saccade", "fixation"]
        assert [model["info"]["method"] for model in recording.models()] == ["manifold"]
        assert [validation["verdict"]["grade"] for validation in recording.validations()] == ["good"]
    assert (info.profile, info.task, info.ended.reason, info.screen.distance_mm) == (
        "demo",
        "two targets",
        "stopped",
        600,
    )
    assert len(samples) == info.samples == 35
    assert samples[-1][:8] == (109, 1798920271.052401, True, None, 0.805822, 0.194461, 1547.18, 210.02)
    assert [frame.t for frame in SavedVideo(archive.video(info))] == [row.t for row in samples]


def test_the_commands_list_export_and_report_a_recording_of_format_1(archive, tmp_path):
    data = ("--data-dir", tmp_path)

    listing = run(recordings, *data)
    run(export, *data, "--task", "two targets", "--out", tmp_path / "out")
    run(export, 1, *data, "--format", "video", "--out", tmp_path / "out")
    run(export, *data, "--format", "bids", "--out", tmp_path / "bids")
    run(report, 1, *data, "--out", tmp_path / "report.svg")

    assert "two targets" in listing
    names = {path.name.removeprefix("recording-1-") for path in (tmp_path / "out").iterdir()}
    assert names == {"gaze.csv", "markers.csv", "events.csv", "details.json", "video.mkv"}
    assert json.loads(next(tmp_path.rglob("*_physio.json")).read_text())["AverageCalibrationError"] == 0.051
    assert "before: good, accuracy 0.05°" in (tmp_path / "report.svg").read_text()


def test_a_newer_format_is_refused(archive):
    (archive.folder(1) / "recording.json").write_text('{"format": 2}')

    with pytest.raises(StorageError, match=r"format 2.*Upgrade gazed"):
        archive.get(1)


@pytest.mark.parametrize("name", ["recording.json", "tables.sqlite3"])
def test_a_damaged_recording_is_refused_and_can_be_deleted(archive, name):
    (archive.folder(1) / name).write_text("damaged " * 100)

    with pytest.raises(StorageError, match="cannot be read"), open_recording(archive.folder(1), archive.get(1)):
        pass
    archive.delete(1)

    assert archive.all() == []


def test_no_id_is_used_twice(archive, tmp_path):
    for number in (1, 2):
        archive.delete(number)
        with pytest.raises(NotFoundError):
            archive.delete(number)

        assert record(tmp_path, [])[1].id == number + 1
    assert [path.name for path in (tmp_path / "recordings").iterdir()] == ["3"]


def test_a_reader_sees_one_moment_and_does_not_hold_up_the_writer(archive):
    writer = RecordingWriter(archive.folder(archive.new_id()))
    writer.append([sample(0)])

    with open_recording(writer.folder, archive.get(1)) as recording:
        writer.append([sample(0), sample(1)])
        writer.close()
        assert list(recording.samples()) == [sample(0)]
    with open_recording(writer.folder, archive.get(1)) as recording:
        assert list(recording.samples()) == [sample(0), sample(1)]
