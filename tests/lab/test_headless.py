import os
import subprocess
import sys
from pathlib import Path

from lab.network import STATION_IP, make_certificate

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
