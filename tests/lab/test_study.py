"""A small study from start to end, with the service on one machine and the experiment on another."""

import csv
import json
import os
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pymovements as pm
import pytest

from lab.network import STATION_IP, make_certificate

SCRIPT = Path(__file__).with_name("scripts") / "study.py"
SCREEN = ["--screen", "1920x1080", "--screen-mm", "531x299", "--distance-mm", 600]
OUTPUTS = ["--open-gaze", 4242, "--open-gaze-host", STATION_IP, "--lsl"]
CLOCKS_AGREE_S = 0.015
"""Under half a frame."""


def test_three_participants_in_a_row(station, experiment, serve, tmp_path):
    options = ["--host", STATION_IP, "--data-dir", tmp_path / "data", *make_certificate(tmp_path), *SCREEN, *OUTPUTS]
    service = serve("serve", "--source", "demo", *options, command=station.gazed)
    settings = os.environ | {"GAZED_TOKEN": service.token, "GAZED_CERTIFICATE": str(tmp_path / "cert.pem")}

    # The script's own clock is 5 s ahead, and so is the machine's monotonic clock, which LSL reads.
    ahead = ["unshare", "--time", "--monotonic", 5]
    experiment.run(*ahead, sys.executable, SCRIPT, service.url, STATION_IP, cwd=tmp_path, env=settings)

    found = json.loads((tmp_path / "found.json").read_text())
    stream, lsl = (pd.DataFrame(found[name]).astype({"seq": int}).set_index("seq") for name in ("gaze", "lsl"))
    lsl["t"] += found["lsl_to_own_s"]
    pygaze = pd.read_csv(
        tmp_path / "pygaze.tsv", sep="\t", quoting=csv.QUOTE_NONE, index_col="CNT", dtype={"USER": str}
    )
    assert found["offset_s"] == pytest.approx(-5, abs=0.05)
    check_nobody_has_anothers_model(found["sittings"], stream)
    for name, sitting in found["sittings"].items():
        export = pd.read_csv(tmp_path / name / "gaze.csv", index_col="seq")
        check_outputs_agree(export, stream, lsl, pygaze, found["offset_s"])
        assert set(export["model"].astype(object).where(export["model"].notna(), None)) == {sitting["model"]}
        arrivals = pd.read_csv(tmp_path / name / "markers.csv", index_col="text")["arrival_t"]
        for marker in sitting["markers"]:
            check_marker(marker, arrivals[marker["text"]], export, lsl, pygaze, found)
        check_pymovements_reads(tmp_path / name / "gaze.csv", export)
    with zipfile.ZipFile(tmp_path / "bids.zip") as bids:
        assert sum(name.endswith("_physio.tsv.gz") for name in bids.namelist()) == 3


def check_nobody_has_anothers_model(sittings, stream):
    first, failed, last = sittings.values()
    assert [sitting["failure"] for sitting in (first, failed, last)] == [None, "fit_failed", None]
    assert all(sitting["validation"]["accuracy_deg"] < 3 for sitting in (first, last))
    models = stream["model"].fillna(0)
    assert list(models[models != models.shift()]) == [0, first["model"], 0, last["model"]]
    assert not stream.loc[models == 0, "valid"].any()


def check_outputs_agree(export, stream, lsl, pygaze, offset_s):
    frames, valid = export.index, export["valid"].to_numpy()
    assert len(frames) > 20 and (np.diff(frames) == 1).all()
    place = export[["x", "y"]].to_numpy()
    for other in (stream.loc[frames], lsl.loc[frames]):
        np.testing.assert_allclose(other[["x", "y"]].astype(float), place, atol=1e-9)
        np.testing.assert_allclose(other["t"] + offset_s, export["t"], rtol=0, atol=CLOCKS_AGREE_S)
        assert (other["valid"] == valid).all()
    records = pygaze.loc[frames]
    np.testing.assert_allclose(records[["BPOGX", "BPOGY"]], np.nan_to_num(place, nan=-1), atol=1e-9)
    assert (records["BPOGV"] == valid).all()
    assert np.ptp(export["t"] - records["TIME"]) < 1e-5


def check_marker(marker, arrival_t, export, lsl, pygaze, found):
    text, before, after = marker["text"], marker["before"], marker["after"]
    # A marker that is closer to a frame than the clocks agree may fall on either side of it.
    right_frames = {after["seq"]}
    right_frames |= {before["seq"]} if marker["t"] - before["t"] < 0.002 else set()
    right_frames |= {after["seq"] + 1} if after["t"] - marker["t"] < 0.002 else set()
    (exported,) = export.index[export["marker"] == text]
    assert exported in right_frames
    (in_lsl,) = [row["t"] + found["lsl_to_own_s"] for row in found["lsl_markers"] if row["text"] == text]
    assert lsl.index[lsl["t"].searchsorted(in_lsl)] == exported
    # A record that has been sent cannot take a marker that was still on its way.
    (in_pygaze,) = pygaze.index[pygaze["USER"] == text]
    assert in_pygaze >= exported and (in_pygaze == exported or export["t"][in_pygaze - 1] < arrival_t)
    if export["valid"].any():
        assert export.loc[exported : exported + 12, "x"].median() == pytest.approx(
            0.25 if "left" in text else 0.75, abs=0.1
        )


def check_pymovements_reads(path, export):
    screen = pm.Experiment(1920, 1080, 53.1, 29.9, 60, origin="upper left", sampling_rate=30)
    gaze = pm.gaze.from_csv(path, screen, time_column="t", time_unit="s", pixel_columns=["x_px", "y_px"])
    pixels = np.array(gaze.samples["pixel"].to_list(), dtype=float)
    np.testing.assert_allclose(pixels, export[["x_px", "y_px"]])
