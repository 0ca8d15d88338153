import os
import signal
import socket
import subprocess
import sys
import time
from itertools import islice, pairwise

import cv2
import pytest

from gazed.simulator.eye import SimulatedEye
from gazed_client import GazedError, connect, markers, stream
from lab.person import look_at
from service import Service, wait_for


@pytest.fixture(scope="module")
def demo():
    service = Service("demo", "--token", "sesame", token="sesame")
    yield service
    service.stop()


@pytest.fixture
def tracker(demo):
    with connect(demo.url) as tracker:
        yield tracker


def failure(call, *arguments, **options):
    with pytest.raises(GazedError) as raised:
        call(*arguments, **options)
    return raised.value


def test_the_client_needs_neither_numpy_nor_opencv_nor_the_service():
    check = "import sys, gazed_client; assert not {'numpy', 'cv2', 'gazed'} & set(sys.modules)"

    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_each_subscription_gets_every_frame_and_latest_follows_the_eye(tracker):
    slow = tracker.gaze()
    look_at(tracker, 0.8, 0.3)

    quick = list(islice(tracker.gaze(), 10))
    gaze = wait_for(
        lambda: (gaze := tracker.latest) and gaze.valid and abs(gaze.x - 0.8) + abs(gaze.y - 0.3) < 0.05 and gaze
    )

    assert all(later.seq == earlier.seq + 1 and later.t > earlier.t for earlier, later in pairwise(quick))
    assert set(quick) <= set(slow.drain())
    assert tracker.request("GET", "/v1/preview").startswith(b"\xff\xd8")
    assert gaze.x_px == pytest.approx(gaze.x * tracker.screen["width_px"], abs=0.01)


def test_gaze_events_and_markers_are_on_the_callers_clock(demo):
    def clock():
        return time.time() - 5000

    with connect(demo.url, clock=clock) as tracker:
        tracker.request("DELETE", "/v1/demo/target")
        gaze, event, echoes = next(tracker.gaze()), next(tracker.events()), tracker.messages("marker")
        meant_t = clock() - 2
        tracker.mark('a "b" é', meant_t)
        marker = next(echoes)

        assert tracker.clock_offset_s == pytest.approx(5000, abs=0.25)
        assert clock() - 30 < gaze.t < clock() and clock() - 30 < event.start_t < clock()
        assert (marker["text"], marker["t"]) == ('a "b" é', pytest.approx(meant_t, abs=0.05))
        assert marker["arrival_t"] > meant_t + 1.9


def test_a_clock_in_milliseconds_is_refused(demo):
    assert "seconds" in str(failure(connect, demo.url, clock=lambda: time.perf_counter() * 1000))


def test_a_refused_marker_is_raised_later_and_spares_the_others(demo):
    with connect(demo.url) as listener:
        echoes = listener.messages("marker", duration_s=30)
        with pytest.raises(GazedError, match="was lost"), connect(demo.url) as tracker:
            tracker.mark("too old", time.perf_counter() - 1e6)
            tracker.mark("fine")

        assert next(echoes)["text"] == "fine"


def test_markers_that_cannot_be_delivered_are_reported_on_closing(demo, monkeypatch):
    def unreachable(*arguments):
        raise GazedError("unreachable", "No answer.")

    monkeypatch.setattr(markers, "_PATIENCE_S", 0.3)
    with pytest.raises(GazedError, match=r"first.*was lost"), connect(demo.url) as tracker:
        monkeypatch.setattr(tracker._api, "call", unreachable)
        tracker.mark("first")
        tracker.mark("second")


def test_closing_ends_subscriptions(demo):
    with connect(demo.url) as tracker:
        subscription = tracker.gaze()
        first = next(subscription)

    assert all(gaze.seq > first.seq for gaze in subscription)
    assert tracker.latest is None
    assert failure(tracker.gaze).code == "closed"


def test_connecting_says_what_is_wrong(demo, tmp_path):
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        assert failure(connect, f"127.0.0.1:{nobody.getsockname()[1]}").code == "unreachable"
    assert failure(connect, demo.url, token="wrong").code == "unauthorized"
    assert failure(connect, f"{demo.url}/#token=wrong").code == "unauthorized"
    assert failure(connect, demo.url, token="a\r\nb").code == "bad_input"
    assert failure(connect, demo.url, rate=-1).code == "bad_input"
    assert failure(connect, "ftp://127.0.0.1").code == "bad_input"
    assert failure(connect, demo.url.replace("http", "https"), certificate=tmp_path / "none").code == "bad_input"


def test_models_move_between_profiles_as_files(tracker, tmp_path):
    name, original = "Zoë ?#%2F", tracker.models.active()
    file = tracker.models.download(original["id"], tmp_path / "demo.gazed")

    copy = tracker.models.upload(file, name, activate=True)

    assert [model["id"] for model in tracker.models.list(name)] == [copy["id"]] == [tracker.models.active()["id"]]
    assert tracker.profiles.put(name, width_px=1280, height_px=720)["screen"]["width_px"] == 1280
    tracker.profiles.delete(name)
    assert tracker.models.active() is None
    assert failure(tracker.profiles.get, name).code == "not_found"
    assert failure(tracker.profiles.delete, "demo/samples").code == "bad_input"
    assert failure(tracker.models.download, copy["id"], file).code == "not_found"
    assert list(tmp_path.iterdir()) == [file] and file.stat().st_size > 0
    assert tracker.models.activate(original["id"])["active"]


def test_a_recording_holds_its_last_marker_and_stops_on_an_exception(tracker, tmp_path):
    with pytest.raises(KeyError), tracker.recordings.record("demo", "reading") as recording:
        list(islice(tracker.gaze(), 5))
        for number in range(50):
            tracker.mark(f"word {number}")
        raise KeyError

    files = tracker.recordings.export(recording["id"], tmp_path)

    assert (recording["running"], recording["markers"]) == (False, 50)
    assert [file.name for file in files] == ["gaze.csv", "markers.csv", "events.csv", "details.json"]
    assert "word 49" in files[1].read_text().splitlines()[-1]
    stimulus = tmp_path / "stimulus.png"
    cv2.imwrite(stimulus, SimulatedEye().draw(0.5, 0.5))
    assert cv2.imread(tracker.recordings.report(recording["id"], tmp_path / "report.png", stimulus)) is not None
    tracker.recordings.delete(recording["id"])
    assert tracker.recordings.list(task="reading") == []


def test_pushed_frames_keep_their_capture_time(serve):
    picture = cv2.imencode(".png", SimulatedEye().draw(0.5, 0.5))[1]
    with connect(serve("serve", "--source", "push").url) as tracker, tracker.push_frames("infrared") as frames:
        answers, t = tracker.gaze(), time.perf_counter() - 0.3
        frames.send(picture, t)

        gaze = next(answers)

        assert (gaze.t, gaze.reason) == (pytest.approx(t, abs=0.05), "uncalibrated")
        wait_for(lambda: tracker.latest is None)
        with pytest.raises(GazedError, match="The frame"):
            wait_for(lambda: frames.send(b"no picture"))


@pytest.mark.skipif(os.name != "posix", reason="stops a process with a signal")
def test_the_stream_outlasts_a_silent_link_and_a_restart_but_not_a_new_token(serve, monkeypatch):
    monkeypatch.setattr(stream, "_SILENCE_S", 2.0)
    monkeypatch.setattr(markers, "_PATIENCE_S", 60.0)
    first = serve("serve", "--source", "demo", "--token", "old")
    with connect(first.url, token="old") as tracker:
        subscription = tracker.gaze()
        first.process.send_signal(signal.SIGSTOP)
        wait_for(lambda: not tracker.connected)
        assert tracker.latest is None
        first.kill()
        tracker.mark("while it was down")
        subscription.drain()

        second = serve("serve", "--source", "demo", "--token", "old", "--port", first.port)
        assert next(subscription).t == pytest.approx(time.perf_counter(), abs=10)
        tracker.recordings.start("ada", "waits for the marker")

        second.stop()
        serve("serve", "--source", "demo", "--token", "new", "--port", first.port)
        assert failure(list, subscription).code == "unauthorized"
