import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazed.errors import ConflictError, InputError, NotFoundError
from gazed.files.export.bids import write_bids
from gazed.files.export.labels import labels_for
from gazed.files.export.timing import Timing
from gazed.files.recording.archive import Archive
from gazed.files.recording.layout import EventRow
from gazed.screen import Screen
from recorded import START_T, markers, record, sample

RUN = "sub-ada/beh/sub-ada_task-reading_run-1"
LOST_FRAMES, BLINK = range(100, 110), range(200, 206)


def export(data_dir, **only):
    archive = Archive(data_dir)
    write_bids(archive, archive.all(**only), data_dir / "bids")
    return data_dir / "bids"


def read(dataset, name):
    sidecar = json.loads((dataset / f"{RUN}_recording-eye1_{name}.json").read_text())
    table = pd.read_csv(dataset / f"{RUN}_recording-eye1_{name}.tsv.gz", sep="\t", names=sidecar["Columns"])
    return sidecar, table


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    data_dir = tmp_path_factory.mktemp("data")
    jitter_s = np.random.default_rng(0).uniform(-0.003, 0.003, 300) * (np.arange(300) > 0)
    rows = [
        sample(seq, seq / 30 + jitter_s[seq], "blink" if seq in BLINK else None)
        for seq in range(300)
        if seq not in LOST_FRAMES
    ]
    blink = EventRow("blink", START_T + 6.7, START_T + 6.9, None, None, None, None, None)
    texts = [(1.5, "trial 1"), (0.5, "tab\there\nand a line"), (2, "=1+1"), (3, ""), (4, '"open'), (8, "7")]
    record(data_dir, [*rows, blink, *markers(*texts)])
    for profile, task in [("ada", "reading"), ("ADA", "free viewing"), ("a.d.a", "free-viewing"), ("李\t=明", "..x")]:
        record(data_dir, map(sample, range(30)), profile, task)
    record(data_dir, [sample(0, reason="no_face")], "one sample")
    record(data_dir, [], "no samples")
    return export(data_dir)


def test_the_validator_finds_no_error(dataset, tmp_path):
    command = [Path(sys.executable).with_name("bids-validator-deno"), "--format", "json", "--max-rows", "-1", dataset]
    offline = {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path)}

    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | offline)

    result = json.loads(run.stdout)
    assert [issue for issue in result["issues"]["issues"] if issue["severity"] == "error"] == []
    assert (run.returncode, len(result["summary"]["subjects"])) == (0, 5)


def test_the_fields_that_the_validator_overlooks_are_there(dataset):
    physio, _ = read(dataset, "physio")
    events = json.loads((dataset / f"{RUN}_events.json").read_text())

    assert physio["PhysioType"] == "eyetrack"
    assert [physio[name]["Units"] for name in physio["Columns"][:3]] == ["s", "pixel", "pixel"]
    assert events["StimulusPresentation"] == {
        "ScreenDistance": 0.6,
        "ScreenOrigin": ["top", "left"],
        "ScreenResolution": [1920, 1080],
        "ScreenSize": [0.53, 0.3],
    }
    assert all("_recording-eye1_" in path.name for path in dataset.rglob("*physio*"))


def test_samples_lie_on_an_even_grid_with_holes_only_for_lost_frames_and_blinks(dataset):
    sidecar, table = read(dataset, "physio")

    assert sidecar["SamplingFrequency"] == pytest.approx(30, abs=0.02)
    assert np.diff(table.timestamp) == pytest.approx(1 / sidecar["SamplingFrequency"], abs=2e-6)
    assert list(table.index[table.x_coordinate.isna()]) == [*LOST_FRAMES, *BLINK]
    seen = table.dropna()
    assert list(seen.capture_time - START_T) == pytest.approx(list(seen.timestamp), abs=0.01)
    assert list(seen.x_coordinate) == pytest.approx([sample(0, t - START_T).x_px for t in seen.capture_time], abs=0.02)


def test_markers_and_events_are_in_order_and_stay_in_their_cells(dataset):
    trials = pd.read_csv(dataset / f"{RUN}_events.tsv", sep="\t")
    _, events = read(dataset, "physioevents")

    assert list(trials.onset) == [0.5, 1.5, 2, 3, 4, 8]
    assert list(trials.trial_type) == ["tab here and a line", "trial 1", "'=1+1", "'", "'\"open", "7"]
    assert list(events.trial_type) == [*["marker"] * 5, "blink", "marker"]
    assert tuple(events.iloc[5][["onset", "duration"]]) == (6.7, 0.2)


def test_names_that_collide_once_cleaned_stay_apart(dataset):
    participants = pd.read_csv(dataset / "participants.tsv", sep="\t", index_col="profile").participant_id

    assert participants[["ada", "ADA", "a.d.a"]].tolist() == ["sub-ada", "sub-ADAx2", "sub-adax3"]
    assert sorted(path.name.removesuffix("_events.tsv") for path in dataset.rglob("*_events.tsv")) == [
        "sub-ADAx2_task-freeviewing_run-1",
        "sub-ada_task-reading_run-1",
        "sub-ada_task-reading_run-2",
        "sub-adax3_task-freeviewingx2_run-1",
        "sub-onesample_task-reading_run-1",
        "sub-unnamed_task-x_run-1",
    ]


def test_labels_keep_what_they_can_of_a_name():
    names = ["sub-01", "Zoë", "P 02", "P02x2", "p02"]

    assert list(labels_for(names, "sub").values()) == ["01", "Zoe", "P02", "P02x2", "p02x3"]


def test_a_part_of_the_archive_is_named_as_it_is_in_the_whole(tmp_path):
    for profile in ("p-1", "p1"):
        record(tmp_path, [sample(0)], profile)

    assert [path.name for path in export(tmp_path, profile="p1").glob("sub-*")] == ["sub-p1x2"]


@pytest.mark.parametrize("screen", [None, Screen(1920, 1080)])
def test_missing_geometry_is_refused_until_it_is_given(tmp_path, screen):
    _, info = record(tmp_path, [sample(0, x=0.5, y=0.5)._replace(x_px=None, y_px=None)], screen=screen)
    with pytest.raises(ConflictError, match=r"without: 1\..*distance_mm=600"):
        export(tmp_path)

    given = {"width_px": 960, "height_px": 540, "width_mm": 300, "height_mm": 170, "distance_mm": 500}
    write_bids(Archive(tmp_path), [info.with_geometry(given)], tmp_path / "bids")

    assert read(tmp_path / "bids", "physio")[1].x_coordinate[0] == (960 if screen else 480)


def test_nothing_to_export_and_a_folder_in_use_are_refused(tmp_path):
    with pytest.raises(NotFoundError, match="no recording with samples"):
        export(tmp_path)
    record(tmp_path, [sample(0)])
    export(tmp_path)

    with pytest.raises(InputError, match="not an empty folder"):
        export(tmp_path)


@pytest.mark.parametrize("intervals_ms", [[33.3], [31.25, 31.25, 46.9, 23.8], [33.3] * 9 + [66.6, 3330]])
def test_the_rate_is_the_cameras_despite_jitter_and_gaps(intervals_ms):
    assert Timing.of(np.cumsum(intervals_ms * 100) / 1000).rate_hz == pytest.approx(30, abs=0.1)
