import csv
import json
import os
import re
import socket
import time
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from gazed.outputs.opengaze.server import MOST_CLIENTS
from service import NINE, Service, gazed, receive, wait_for

SCRIPTS = Path(__file__).with_name("scripts")


class Client:
    def __init__(self, service, host="127.0.0.1"):
        self.port = int(re.search(r"Open Gaze listens on \S+ port (\d+)", service.log)[1])
        self.socket = socket.create_connection((host, self.port), timeout=30)
        self.lines = self.socket.makefile("rb")

    def ask(self, verb, name, **attributes):
        pairs = "".join(f'{key}="{value}" ' for key, value in attributes.items())
        self.socket.sendall(f'<{verb} ID="{name}" {pairs}/>\r\n'.encode())
        return self.next("ACK", name)

    def enable(self, *switches):
        for switch in switches:
            assert self.ask("SET", f"ENABLE_SEND_{switch}", STATE=1)["STATE"] == "1"

    def next(self, tag, *names):
        while (line := ElementTree.fromstring(self.lines.readline())).tag != tag or line.get("ID") not in (
            names or [None]
        ):
            pass
        return line.attrib

    def start_calibration(self, points, delay_s, timeout_s):
        self.ask("SET", "CALIBRATE_CLEAR")
        for x, y in points:
            self.ask("SET", "CALIBRATE_ADDPOINT", X=x, Y=y)
        self.ask("SET", "CALIBRATE_DELAY", VALUE=delay_s)
        self.ask("SET", "CALIBRATE_TIMEOUT", VALUE=timeout_s)
        assert self.ask("SET", "CALIBRATE_START", STATE=1)["STATE"] == "1"

    def is_dropped(self):
        deadline = time.monotonic() + 20
        with suppress(ConnectionError):
            while self.lines.readline():
                if time.monotonic() > deadline:
                    return False
        return True

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.lines.close()
        self.socket.close()


@pytest.fixture(scope="module")
def service():
    service = Service("demo", "--open-gaze", 0)
    yield service
    service.stop()
    assert "Traceback" not in service.log, service.log


@pytest.fixture
def demo(service):
    service.call("PUT", "/v1/active-model", {"id": 1})
    service.call("DELETE", "/v1/active-profile")
    service.call("DELETE", "/v1/demo/target")
    return service


def test_records_hold_what_was_asked_for_and_agree_with_the_stream(demo):
    with demo.socket() as stream, Client(demo, "127.0.0.2") as client:
        client.enable("COUNTER", "TIME", "POG_BEST", "POG_FIX", "DATA")
        records = [client.next("REC") for _ in range(60)]
        gaze = {}
        while int(records[-1]["CNT"]) not in gaze:
            gaze |= {(message := receive(stream))["seq"]: message}

    assert {name[:4] for name in records[0]} == {"CNT", "TIME", "BPOG", "FPOG"}
    assert all(int(later["CNT"]) == int(earlier["CNT"]) + 1 for earlier, later in pairwise(records))
    assert np.ptp([gaze[int(record["CNT"])]["t"] - float(record["TIME"]) for record in records]) < 1e-5
    for record in records:
        same = gaze[int(record["CNT"])]
        place = [float(record[name]) for name in ("BPOGX", "BPOGY", "BPOGV")]
        assert place == ([same["x"], same["y"], 1] if same["valid"] else [-1, -1, 0])
        if record["FPOGV"] == "0":
            assert (record["FPOGX"], record["FPOGY"]) == (record["BPOGX"], record["BPOGY"])
    assert len({record["FPOGID"] for record in records if record["FPOGV"] == "1"}) > 1


def test_markers_go_both_ways_and_stay_only_when_given_no_duration(demo):
    def next_marked(client):
        return wait_for(lambda: (user := client.next("REC")["USER"]) != "0" and user)

    with demo.socket("/v1/gaze?topics=markers") as stream, Client(demo) as client:
        client.enable("USER_DATA", "DATA")
        demo.call("POST", "/v1/markers", {"text": "from=rest &\tco"})
        assert (next_marked(client), client.next("REC")["USER"]) == ("from=rest & co", "0")

        client.ask("SET", "USER_DATA", VALUE="held")
        assert [client.next("REC")["USER"] for _ in range(4)] == ["held"] * 4
        client.ask("SET", "USER_DATA", VALUE="0", DUR=1)

        assert [marker["text"] for marker in receive(stream, "marker", 3)] == ["from=rest &\tco", "held", "0"]


def test_a_bad_or_unknown_command_is_acknowledged_and_changes_nothing(demo):
    with Client(demo) as client:
        assert float(client.ask("SET", "CALIBRATE_DELAY", VALUE="nan")["VALUE"]) == 0.5
        assert client.ask("SET", "CALIBRATE_ADDPOINT", X=960, Y=540)["PTS"] == "5"
        assert client.ask("SET", "SCREEN_SIZE", WIDTH="inf", HEIGHT=1)["WIDTH"] == "1920"
        assert client.ask("GET", "NO_SUCH_THING")["STATE"] == "0"
        assert client.next("ACK", "KEEPALIVE")


def test_a_post_from_a_web_page_is_dropped_before_its_body_counts(demo):
    with demo.socket("/v1/gaze?topics=markers") as stream, Client(demo) as page:
        page.socket.sendall(b'POST / HTTP/1.1\r\nHost: localhost\r\n\r\n<SET ID="USER_DATA" VALUE="forged" />\r\n')

        assert page.is_dropped()
        demo.call("POST", "/v1/markers", {"text": "real"})
        assert receive(stream, "marker")["text"] == "real"


def test_a_client_that_never_reads_is_held_up_alone(demo):
    with Client(demo) as stalled, Client(demo) as other:
        stalled.enable("USER_DATA", "DATA")
        stalled.ask("SET", "USER_DATA", VALUE="é" * 4000)
        stalled.socket.settimeout(1)
        with pytest.raises(TimeoutError):  # The service stops taking commands rather than keep their answers.
            for _ in range(1000):
                stalled.socket.sendall((b'<GET ID="USER_DATA" />' + b" " * 1000 + b"\r\n") * 100)

        other.enable("COUNTER", "DATA")
        counts = [int(other.next("REC")["CNT"]) for _ in range(10)]

    assert counts == list(range(counts[0], counts[0] + 10))


def test_silent_connections_make_room_and_speaking_ones_are_limited(demo):
    with ExitStack() as stack:
        silent = stack.enter_context(Client(demo))
        for _ in range(MOST_CLIENTS):
            stack.enter_context(Client(demo)).ask("GET", "API_ID")

        assert silent.is_dropped()
        assert stack.enter_context(Client(demo)).is_dropped()


def test_targets_that_nobody_drew_are_all_invalid_and_leave_nobodys_model(demo):
    demo.call("PUT", "/v1/demo/target", {"x": 0.5, "y": 0.5})
    with Client(demo) as client:
        client.start_calibration(NINE, 0.1, 0.3)

        result = client.next("CAL", "CALIB_RESULT")

        assert len(result) == 1 + 8 * len(NINE)
        assert {value for name, value in result.items() if name[1] == "V"} == {"0"}
        assert client.ask("GET", "CALIBRATE_RESULT_SUMMARY")["VALID_POINTS"] == "0"
        client.enable("POG_BEST", "DATA")
        assert client.next("REC") == {"BPOGX": "-1.000000", "BPOGY": "-1.000000", "BPOGV": "0"}


def test_a_calibration_gives_way_to_another_person_or_client(demo):
    with Client(demo) as first, Client(demo) as second:
        first.start_calibration(NINE, 60, 1)
        first.next("CAL", "CALIB_START_PT")
        second.start_calibration(NINE * 20, 0.1, 0.3)
        assert first.next("CAL", "CALIB_RESULT")["LV1"] == "0"
        second.next("CAL", "CALIB_START_PT")

        demo.call("PUT", "/v1/active-model", {"id": 1})

        assert second.next("CAL", "CALIB_RESULT")["LV1"] == "0"
        assert demo.call("GET", "/v1/active-model")["id"] == 1


def test_a_port_in_use_is_one_clear_error(demo):
    with Client(demo) as client:
        result = gazed("demo", "--port", 0, "--open-gaze", client.port)

    assert result.returncode != 0 and "Traceback" not in result.stderr
    assert f"Open Gaze clients on 127.0.0.1 port {client.port}" in result.stderr


def test_pygaze_calibrates_twice_and_records(station, serve, tmp_path):
    service = serve("serve", "--source", "demo", "--open-gaze", 4242, command=station.gazed)
    headless = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "PYTHONUTF8": "1"}

    output = station.python(SCRIPTS / "pygaze_sitting.py", service.url, cwd=tmp_path, env=headless)

    found = json.loads(output.splitlines()[-1])
    assert found["calibrated"] == [True, True]
    assert found["profiles"][0] == "ada" and found["profiles"][1].startswith("open-gaze-")
    assert np.max(found["accuracy_px"]) < 48
    assert np.median(found["samples"], axis=0) == pytest.approx([80, 135], abs=24)
    log = pd.read_csv(tmp_path / "log.tsv", sep="\t", quoting=csv.QUOTE_NONE, dtype=str)
    assert [user for user in log["USER"] if user != "0"] == ['Q&A = "é" <1>']
    assert list(pd.read_csv(tmp_path / "markers.csv")["text"]) == ['Q&A = "é" <1>']
