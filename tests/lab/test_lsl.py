import json
import math
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

SCRIPTS = Path(__file__).with_name("scripts")


def test_two_stations_reach_a_real_inlet_on_one_clock(station, serve):
    left = serve("demo", "--lsl", "--lsl-name", "left", command=station.gazed)
    right = serve("serve", "--source", "demo", "--lsl", "--lsl-name", "right", command=station.gazed)

    found = json.loads(station.python(SCRIPTS / "lsl_stations.py", left.url, right.url))

    for name in ("left", "right"):
        by_seq = {row["seq"]: row for row in found[name]["lsl"]}
        for gaze in found[name]["gaze"]:
            row = by_seq[gaze["seq"]]
            assert row.pop("t") == pytest.approx(gaze["t"], abs=0.015)
            assert {key: None if math.isnan(value) else value for key, value in row.items()} == {
                k: gaze[k] for k in row
            }
        assert found[name]["markers"] == [{"text": f"{name} é !", "t": pytest.approx(found["t"], abs=0.015)}]
    assert any(row["valid"] for row in found["left"]["lsl"])
    assert all(math.isnan(row["x"]) for row in found["right"]["lsl"])
    info, other = (ElementTree.fromstring(found[name]["info"]) for name in ("left", "right"))
    assert (info.findtext("type"), float(info.findtext("nominal_srate"))) == ("Gaze", 0)
    assert [field.text for field in info.find("desc/channels/channel")] == ["x", "both", "ScreenX", "normalized"]
    assert info.findtext("source_id") != other.findtext("source_id")


def test_a_missing_pylsl_says_how_to_get_it(station):
    without = "import sys; sys.modules['pylsl'] = None; from gazed.cli import main; main()"
    command = [*station.gazed[:-2], "-c", without, "demo", "--lsl"]

    result = subprocess.run(command, capture_output=True, text=True, timeout=100)

    assert result.returncode != 0 and "Traceback" not in result.stderr
    assert 'pip install ".[lsl]"' in result.stderr
