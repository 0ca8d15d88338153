import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import pandas as pd
import pytest

from gazed.simulator.eye import SimulatedEye

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "clients/python/examples"


def test_every_example_runs(serve, tmp_path):
    """They mostly wait, so they run side by side."""
    first, second, third = serve("demo"), serve("serve", "--source", "demo"), serve("serve", "--source", "demo")
    picture, ran = tmp_path / "eye.png", set()
    cv2.imwrite(picture, SimulatedEye().draw(0.3, 0.6))

    def run(service, name, *arguments):
        environment = os.environ | {"GAZED_URL": service.url, "PYTHONPATH": str(ROOT / "tests/lab/stand_ins")}
        command = [sys.executable, EXAMPLES / name, *arguments]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)
        assert result.returncode == 0, result.stderr
        ran.add(name)
        return result.stdout

    with ThreadPoolExecutor() as pool:
        study = pool.submit(run, second, "study.py", "p01", tmp_path)
        psychopy = pool.submit(run, third, "psychopy_trial.py", "p02")
        assert len(re.findall(r"^\(-?\d\.\d+, -?\d\.\d+\)$", run(first, "stream_gaze.py"), re.MULTILINE)) > 10
        assert " s at (" in run(first, "fixations.py")
        pupil = re.search(r"\[(.+), (.+)\]", run(first, "push_pictures.py", "infrared", picture)).groups()

    assert [float(value) for value in pupil] == pytest.approx(SimulatedEye().pupil_px(0.3, 0.6), abs=10)
    assert "gaze.csv" in study.result()
    gaze = pd.read_csv(tmp_path / "p01/gaze.csv")
    assert gaze.groupby(gaze["marker"].ffill())["x"].median().to_dict() == pytest.approx(
        {"show left": 0.25, "show right": 0.75}, abs=0.1
    )
    assert "Recording 1 has" in psychopy.result()
    assert third.call("GET", "/v1/validations")[0]["verdict"]["grade"] != "poor"
    assert third.call("GET", "/v1/recordings/1")["markers"] == 1
    assert ran == {path.name for path in EXAMPLES.glob("*.py")}
