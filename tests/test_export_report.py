import cv2
import numpy as np
import pytest

from gazed.errors import InputError
from gazed.files.export.report import write_report
from gazed.files.export.survey import MARGIN, Survey
from gazed.files.recording.reader import open_recording
from recorded import markers, record, sample


def survey(tmp_path, rows, from_s=None, to_s=None):
    with open_recording(*record(tmp_path, rows)) as recording:
        return Survey(recording, from_s, to_s)


def test_lost_time_is_told_apart_by_its_cause(tmp_path):
    reasons = dict.fromkeys(range(30, 45), "blink") | dict.fromkeys(range(90, 150), "no_face")
    rows = [sample(seq, reason=reasons.get(seq)) for seq in range(301) if not 200 <= seq < 230]

    found = survey(tmp_path, rows)

    seconds = {reason: bins.sum() for reason, bins in found.seconds.items()}
    assert seconds == pytest.approx({"blink": 0.5, "no_face": 2, "valid": 6.5}, abs=0.001)
    assert (found.timing.gaps, found.timing.longest_s) == (1, pytest.approx(31 / 30))


def test_a_stretch_shows_only_its_own_gaze_and_markers(tmp_path):
    rows = [sample(seq, x=0.2 if seq < 150 else 0.9, y=0.3) for seq in range(300)]

    found = survey(tmp_path, rows + markers((1, "first"), (6, "second")), from_s=5)

    ((row, column),) = np.argwhere(found.heat)
    place = (np.array([column, row]) + 0.5) / len(found.heat) * (1 + 2 * MARGIN) - MARGIN
    assert place == pytest.approx([0.9, 0.3], abs=0.005)
    assert (found.valid_samples, [marker.text for marker in found.markers]) == (150, ["second"])
    with pytest.raises(InputError, match=r"lasts 10\.0 s"):
        survey(tmp_path, rows, from_s=20)


def test_a_long_recording_is_drawn_from_counts_and_a_choice_of_markers(tmp_path):
    rows = [*map(sample, range(25_000)), *markers(*((number / 2, "m") for number in range(1500)))]

    found = survey(tmp_path, rows)
    write_report(found.recording.folder, found.recording.info, tmp_path / "report.png")

    assert found.trace is None
    assert found.heat.sum() == found.over_time[0].sum() == 25_000
    assert (found.marker_count, len(found.markers)) == (1500, 300)
    assert cv2.imread(str(tmp_path / "report.png")).shape[0] > 1000


def test_the_stimulus_shows_in_its_own_colours_and_text_stays_text(tmp_path):
    cv2.imwrite(str(tmp_path / "green.png"), np.full((900, 1600, 3), (0, 255, 0), np.uint8))
    rows = [*map(sample, range(60)), *markers((0.5, r"$\nonsense{$"), (1, "視線\n\0"))]

    write_report(*record(tmp_path, rows, r"$\x$"), tmp_path / "report.png", tmp_path / "green.png")

    blue, green, red = cv2.split(cv2.imread(str(tmp_path / "report.png")))
    assert ((green > 240) & (blue < 70) & (red < 70)).mean() > 0.1


@pytest.mark.parametrize("rows", [[], [sample(0, reason="no_face")]], ids=["no samples", "one invalid sample"])
def test_a_recording_with_no_gaze_and_no_screen_still_has_a_report(tmp_path, rows):
    write_report(*record(tmp_path, rows, screen=None), tmp_path / "report.svg")

    assert "Heat map: 0 valid samples" in (tmp_path / "report.svg").read_text()
