"""Recordings, through a real service on the simulated eye."""

import io
import json
import zipfile

import cv2
import numpy as np
import pandas as pd
import pytest

from service import Service, gazed, receive, wait_for

OTHER_PAGE = {"Origin": "http://localhost:1234"}


@pytest.fixture(scope="module")
def running_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    service = Service("demo", "--data-dir", folder)
    service.folder, service.screen = folder, service.call("GET", "/v1/profiles/demo")["screen"]
    yield service
    service.stop()
    assert "Traceback" not in service.log, service.log


@pytest.fixture
def demo(running_demo):
    """One service for all of these tests, put back as it was after each."""
    yield running_demo
    for recording in running_demo.call("GET", "/v1/recordings"):
        running_demo.call("DELETE", f"/v1/recordings/{recording['id']}")
    running_demo.call("PUT", "/v1/source", {"source": "demo"})
    running_demo.call("PUT", "/v1/profiles/demo", {"screen": running_demo.screen})
    running_demo.call("PUT", "/v1/active-model", {"id": 1})
    running_demo.call("DELETE", "/v1/demo/target")


def start(service, profile="demo", **more):
    """The path of a new recording that has a few samples."""
    path = f"/v1/recordings/{service.call('POST', '/v1/recordings', {'profile': profile, **more})['id']}"
    more_samples(service, path)
    return path


def more_samples(service, path, count=5):
    before = service.call("GET", path)["samples"]
    wait_for(lambda: service.call("GET", path)["samples"] >= before + count)


def table(service, path):
    response = service.http.get(path)
    assert response.is_success, response.text
    return pd.read_csv(io.BytesIO(response.content))


def validate(service):
    target = {"x": 0.3, "y": 0.6, "delay_s": 0.1, "duration_s": 0.4}
    return service.call("POST", "/v1/validations", {"targets": [target]})


def test_a_recording_holds_what_the_stream_sent_with_each_marker_between_the_right_samples(demo):
    with demo.socket() as socket:
        path = start(demo, task="reading")
        late = demo.call("POST", "/v1/markers", {"text": "onset", "t": demo.call("GET", "/v1/time")["t"] - 0.08})
        last = demo.call("POST", "/v1/markers", {"text": "=end"})
        stopped = demo.call("POST", f"{path}/stop")
        streamed = [receive(socket)]
        while streamed[-1]["t"] < stopped["started_t"] + stopped["duration_s"]:
            streamed.append(receive(socket))

    gaze = table(demo, f"{path}/gaze.csv").set_index("seq")

    columns = ["t", "valid", "x", "y", "x_px", "y_px", "error_px", "model"]
    sent = pd.DataFrame(streamed).set_index("seq").loc[gaze.index[0] : gaze.index[-1], columns]
    pd.testing.assert_frame_equal(gaze[columns], sent, rtol=0, atol=1e-6, check_dtype=False)
    assert (stopped["samples"], stopped["markers"], stopped["ended"]["reason"]) == (len(gaze), 2, "stopped")
    arrivals = [late["arrival_t"], last["arrival_t"]]
    assert "onset" in gaze.marker[gaze.t >= late["t"]].iloc[0]
    assert list(table(demo, f"{path}/markers.csv").arrival_t) == pytest.approx(arrivals, rel=0, abs=5e-7)
    assert demo.call("POST", f"{path}/stop") == stopped == demo.call("GET", "/v1/recordings?task=reading")[0]


def test_someone_elses_model_a_second_recording_and_a_bad_name_are_refused(demo):
    def refusal(**body):
        return demo.http.post("/v1/recordings", json=body).json()["error"]

    assert "someone else's" in refusal(profile="bob")["message"]
    assert refusal(profile="demo", task="a\nb")["code"] == "bad_input"
    path = start(demo)
    assert f"{path}/stop" in refusal(profile="demo")["message"]
    assert [profile["name"] for profile in demo.call("GET", "/v1/profiles") if profile["name"] == "bob"] == []


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("POST", "/v1/profiles/eve/calibrations", {}), "new_person"),
        (("PUT", "/v1/source", {"source": "push"}), "source_changed"),
    ],
)
def test_a_new_person_or_source_ends_it_and_says_why(demo, change, reason):
    path = start(demo)

    demo.call(*change)

    ended = wait_for(lambda: demo.call("GET", path)["ended"])
    assert ended["reason"] == reason
    assert demo.call("POST", f"{path}/stop")["ended"] == ended


def test_a_new_resolution_keeps_the_recordings_pixels(demo):
    path, (width, height) = start(demo), (demo.screen["width_px"], demo.screen["height_px"])

    demo.call("PUT", "/v1/profiles/demo", {"screen": demo.screen | {"width_px": width * 2, "height_px": height * 2}})
    more_samples(demo, path, 15)

    gaze = table(demo, f"{path}/gaze.csv").query("valid")
    assert list(gaze.x_px) == pytest.approx(list(gaze.x * width), abs=0.02)
    assert demo.call("GET", path)["running"]


def test_it_keeps_its_models_and_the_validations_from_before_during_and_after(demo):
    demo.call("PUT", "/v1/demo/target", {"x": 0.3, "y": 0.6})
    before = validate(demo)
    corrected = demo.call("POST", "/v1/drift", {"x": 0.3, "y": 0.6, "delay_s": 0.1, "duration_s": 0.6})
    path = start(demo)
    during = validate(demo)
    demo.call("POST", f"{path}/stop")
    after = validate(demo)
    demo.call("GET", f"{path}/details.json")
    demo.call("DELETE", f"/v1/models/{corrected['id']}")

    details = demo.call("GET", f"{path}/details.json")

    assert details["validations"] == [before, during, after]
    assert [(model["id"], model["parent"]) for model in details["models"]] == [(corrected["id"], 1)]


def test_deleting_a_profile_erases_its_recordings_and_no_id_comes_back(demo):
    kept = start(demo)
    demo.call("POST", f"{kept}/stop")
    demo.call("DELETE", "/v1/active-model")
    erased = start(demo, "Zsófia", video=True)

    demo.call("DELETE", "/v1/profiles/Zsófia")

    assert demo.http.get(erased).status_code == 404
    assert {f"/v1/recordings/{file.parent.name}" for file in demo.folder.glob("recordings/*/*")} == {kept}
    assert start(demo) not in (kept, erased)


def test_tracking_the_saved_video_redoes_the_recording_at_the_original_times(demo, tmp_path):
    path = start(demo, video=True)
    assert demo.http.get(f"{path}/video.mkv").status_code == 409
    more_samples(demo, path, 25)
    demo.call("POST", f"{path}/stop")
    (tmp_path / "model").write_bytes(demo.http.get("/v1/models/1/file").content)
    (tmp_path / "video.mkv").write_bytes(demo.http.get(f"{path}/video.mkv").content)

    run = gazed("track", tmp_path / "video.mkv", "--model", tmp_path / "model", "--out", tmp_path / "again.csv")

    assert run.returncode == 0, run.stderr
    live, again = table(demo, f"{path}/gaze.csv"), pd.read_csv(tmp_path / "again.csv")
    assert list(again.t) == pytest.approx(list(live.t), rel=0, abs=5e-7)
    assert np.hypot(again.x - live.x, again.y - live.y).median() < 0.01


def test_downloads_are_whole_files_and_not_for_other_pages(demo):
    path = start(demo)
    stimulus = cv2.imencode(".png", np.zeros((90, 160), np.uint8))[1].tobytes()

    report = demo.http.post(f"{path}/report.png", content=stimulus)
    bids = zipfile.ZipFile(io.BytesIO(demo.http.get("/v1/bids.zip").content))

    assert (cv2.imdecode(np.frombuffer(report.content, np.uint8), cv2.IMREAD_GRAYSCALE) < 70).mean() > 0.1
    assert json.loads(bids.read("dataset_description.json"))["BIDSVersion"] == "1.11.1"
    assert "stimulus" in demo.http.post(f"{path}/report.png", content=b"text").json()["error"]["message"]
    assert demo.http.get(f"{path}/video.mkv").status_code == 404
    for download in (f"{path}/gaze.csv", f"{path}/report.png", f"{path}/video.mkv", "/v1/bids.zip"):
        assert demo.http.get(download, headers=OTHER_PAGE).status_code == 403
    assert demo.http.delete(path, headers=OTHER_PAGE).status_code == 403
    wait_for(lambda: not list(demo.folder.glob("scratch/*")))


@pytest.mark.parametrize(("end", "reason"), [(Service.kill, "interrupted"), (Service.stop, "shutdown")])
def test_the_commands_export_it_while_the_service_runs_and_however_it_ends(serve, tmp_path, end, reason):
    service = serve("demo", "--data-dir", tmp_path)
    start(service, video=True)
    service.call("POST", "/v1/markers", {"text": "kept"})
    tables = tmp_path / "recordings/1/tables.sqlite3-wal"
    wait_for(lambda: b"kept" in tables.read_bytes())
    assert "running" in gazed("recordings", "--data-dir", tmp_path).stdout

    end(service)

    assert reason in gazed("recordings", "--data-dir", tmp_path).stdout
    gazed("export", "--data-dir", tmp_path, "--out", tmp_path / "out")
    gaze = pd.read_csv(tmp_path / "out/recording-1-gaze.csv")
    assert set(np.diff(gaze.seq)) == {1}
    assert list(gaze.marker.dropna()) == ["kept"]
