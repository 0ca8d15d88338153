import signal
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from drawn import calibrate, eye, jpeg, write_video
from service import failure, gazed, receive, wait_for

FAULTY = [sys.executable, str(Path(__file__).with_name("planted") / "faulty.py")]


@pytest.fixture
def fault(tmp_path):
    (tmp_path / "fault").write_text("")
    return tmp_path / "fault"


@pytest.fixture
def camera(serve, fault):
    return lambda *options: serve("serve", "--rig", "infrared", *options, command=FAULTY, env={"FAULT": str(fault)})


def state(service):
    return service.call("GET", "/v1/status")["source"]["state"]


def valid_gaze(service):
    with service.socket() as stream:
        return wait_for(lambda: (gaze := receive(stream))["valid"] and gaze)


def test_a_camera_that_is_unplugged_freezes_or_stalls_is_reported_and_resumes_with_the_same_calibration(camera, fault):
    service = camera()
    model = calibrate(service)
    for trouble in ("unplugged", "frozen", "stalled"):
        with service.socket() as stream:
            receive(stream)
            fault.write_text(trouble)
            status = receive(stream, "status")
            assert status["source"]["state"] == "lost", trouble
            assert "keeps trying" in status["source"]["message"]
            frames = service.call("GET", "/v1/status")["frames"]
            assert receive(stream, "status")["frames"] == frames
        fault.write_text("")
        gaze = valid_gaze(service)

        assert gaze["model"] == model["id"]
        assert (gaze["x"], gaze["y"]) == pytest.approx((0.3, 0.7), abs=0.05)


def test_a_missing_camera_leaves_the_service_up_with_no_made_up_gaze_until_it_comes(camera, fault):
    fault.write_text("unplugged")
    service = camera("--camera-fps", "60", "--exposure", "150")
    wait_for(lambda: state(service) == "lost")
    time.sleep(1.2)
    assert service.call("GET", "/v1/status")["frames"] == 0
    assert service.log.count("cannot be opened") == 1

    fault.write_text("")
    wait_for(lambda: state(service) == "running")
    granted = service.call("GET", "/v1/status")["source"]["granted"]
    assert (granted["fps"], granted["exposure"], granted["format"]) == (30, 150, "MJPG")


def test_the_stream_outlives_a_worker_that_raises_a_change_of_size_and_a_wall_clock_that_jumps(camera, fault):
    service = camera()
    service.expects_traceback = True
    calibrate(service)
    seen = []
    with service.socket() as stream:

        def until(condition):
            wait_for(lambda: seen.append(receive(stream)) or condition(seen[-1]))

        fault.write_text("raises")
        until(lambda gaze: gaze["reason"] == "fault")
        assert "planted" in service.call("GET", "/v1/status")["problems"][0]
        for trouble in ("resized", "clock"):
            fault.write_text(trouble)
            seen += receive(stream, count=20)
            until(lambda gaze: gaze["valid"])
            assert (seen[-1]["x"], seen[-1]["y"]) == pytest.approx((0.3, 0.7), abs=0.05)

    assert service.call("GET", "/v1/status")["problems"] == []
    assert set(np.diff([gaze["seq"] for gaze in seen])) == {1}
    assert min(np.diff([gaze["t"] for gaze in seen])) > 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_releases_the_camera_with_clients_connected(camera, fault, stop):
    service = camera()
    with service.socket() as stream, service.http.stream("GET", "/v1/gaze"):
        receive(stream)
        assert fault.with_suffix(".held").exists()
        service.process.send_signal(stop)

        assert service.process.wait(20) == 0
    assert not fault.with_suffix(".held").exists()


def test_switching_the_source_releases_the_camera(camera, fault):
    service = camera()
    wait_for(fault.with_suffix(".held").exists)
    service.call("PUT", "/v1/source", {"source": "push"})

    wait_for(lambda: not fault.with_suffix(".held").exists())
    assert state(service) == "waiting"


def test_a_video_plays_at_its_own_pace_and_loops(serve, tmp_path):
    video = write_video(tmp_path / "a: b.avi", [eye().draw(0.5, 0.5)] * 4, fps=10)
    with serve("serve", "--source", video, "--rig", "infrared").socket() as stream:
        times = [gaze["t"] for gaze in receive(stream, count=14)]

    assert np.median(np.diff(times)) == pytest.approx(0.1, abs=0.03)


def test_a_network_stream_is_read_without_showing_its_password(serve):
    class Mjpeg(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while not ended.wait(1 / 30):
                frame = jpeg(eye().draw(0.5, 0.5))
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(frame)}\r\n\r\n"
                self.wfile.write(head.encode() + frame + b"\r\n")

    ended = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Mjpeg) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            url = f"http://user:hunter2@127.0.0.1:{server.server_port}/cam?key=hunter2"
            service = serve("serve", "--source", url, "--rig", "infrared")
            with service.socket() as stream:
                assert receive(stream, count=5)[-1]["reason"] == "uncalibrated"
        finally:
            ended.set()
            server.shutdown()
    wait_for(lambda: "stopped" in service.log or "Cannot open" in service.log)

    assert state(service) == "lost"
    assert "hunter2" not in service.log + service.http.get("/v1/status").text


def test_the_demo_is_calibrated_steerable_flagged_and_temporary(serve):
    service = serve("demo")
    service.call("PUT", "/v1/demo/target", {"x": 0.25, "y": 0.75})
    with service.socket() as stream:
        hello = receive(stream, "hello")
        gaze = [(g["x"], g["y"]) for g in receive(stream, count=45)[15:] if g["valid"]]

    assert np.median(gaze, axis=0) == pytest.approx((0.25, 0.75), abs=0.02)
    assert hello["model"]["simulated"]
    assert {sample["simulated"] for sample in service.call("GET", "/v1/profiles/demo/samples")} == {True}
    assert service.call("GET", "/v1/status")["temporary"]
    switched = service.call("PUT", "/v1/source", {"source": "push"})
    assert (switched["rig"], switched["model"]) == ("webcam", None)


def test_doctor_lists_a_camera_with_its_real_rate_and_whether_eyes_are_seen(fault, monkeypatch):
    monkeypatch.setenv("FAULT", str(fault))
    report = gazed("doctor", "--rig", "infrared", command=FAULTY).stdout
    fault.write_text("unplugged")

    assert "camera 0: 640x480 at " in report
    assert "eyes in 0 " not in report
    assert "No camera" in failure(gazed("doctor", "--rig", "infrared", command=FAULTY))
