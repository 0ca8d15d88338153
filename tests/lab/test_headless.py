import os
import subprocess
import sys
from pathlib import Path

import cv2

from lab.network import STATION_IP, make_certificate
from portrait import scene

HEALTHCHECK = Path(__file__).resolve().parents[2] / "deploy/healthcheck.py"
TRY_TO_CONNECT = """
import sys
from gazed_client import GazedError, connect

url, token, certificate = sys.argv[1:]
for options in [(token, certificate), (None, certificate), ("wrong", certificate), (token, None)]:
    try:
        with connect(url, token=options[0], certificate=options[1]) as tracker:
            print(tracker.status()["source"]["kind"])
    except GazedError as error:
        print(error.code)
"""
CALIBRATE_AND_LISTEN = """
import sys
from gazed_client import connect

with connect(sys.argv[1]) as tracker:
    tracker.calibrate("ada", lambda target: tracker.request("PUT", "/v1/demo/target", {"x": target.x, "y": target.y}))
    print(any(gaze.valid for gaze in tracker.gaze(10)), b"<title>" in tracker.request("GET", "/"))
"""


def test_with_no_network_and_an_empty_home_it_finds_a_face_calibrates_streams_and_serves_its_page(
    station, serve, tmp_path
):
    cv2.imwrite(str(tmp_path / "face.png"), scene((320, 220, 2)))
    (tmp_path / "images.csv").write_text("path\nface.png\n")
    track = ["-m", "gazed", "track", "images.csv", "--out", "gaze.csv"]

    station.python(*track, cwd=tmp_path, env=os.environ | {"HOME": str(tmp_path)})
    service = serve("serve", "--source", "demo", command=station.gazed)

    assert "uncalibrated" in (tmp_path / "gaze.csv").read_text()
    assert station.python("-c", CALIBRATE_AND_LISTEN, service.url).split() == ["True", "True"]


def test_another_machine_needs_the_token_and_the_certificate(station, experiment, serve, tmp_path):
    _, certificate, _, key = make_certificate(tmp_path)
    settings = {"GAZED_HOST": "0.0.0.0", "GAZED_SSL_CERTFILE": str(certificate), "GAZED_SSL_KEYFILE": str(key)}
    service = serve("serve", "--source", "push", env=settings, command=station.gazed)

    answers = experiment.python(
        "-c", TRY_TO_CONNECT, f"https://{STATION_IP}:{service.port}", service.token, certificate
    )

    assert answers.split() == ["push", "unauthorized", "unauthorized", "untrusted"]

    def is_healthy():
        environment = os.environ | settings | {"GAZED_PORT": str(service.port)}
        return subprocess.run([*station.enter, sys.executable, HEALTHCHECK], env=environment).returncode == 0

    assert is_healthy()
    service.stop()
    assert not is_healthy()
