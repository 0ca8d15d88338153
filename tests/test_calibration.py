import base64
import math
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from drawn import PUSHED, SCREEN, Pusher, calibrate, gaze_for, jpeg, picture, pictured
from service import NINE, receive, refusal, wait_for

SAMPLES, MODELS, RUNS = (f"/v1/profiles/ada/{part}" for part in ("samples", "models", "calibrations"))
BLANK = jpeg(np.full((480, 640), 200, np.uint8))


def now(service):
    return service.call("GET", "/v1/time")["t"]


def test_a_fit_reports_its_error_on_left_out_targets_and_the_stream_follows_it(pushed):
    model = calibrate(pushed)
    gaze = gaze_for(pushed, picture(0.3, 0.7))

    assert model["fitted_on"] == {"samples": 9, "frames": 9, "targets": 9, "sittings": 1}
    errors = [target["error_px"] for target in model["error"]["targets"]]
    assert model["error"]["mean_px"] == pytest.approx(np.mean(errors))
    assert model["error"]["mean_deg"] == pytest.approx(
        math.degrees(math.atan(np.mean(errors) * 531 / 1920 / 600)), rel=0.01
    )
    assert gaze["model"] == model["id"]
    assert (gaze["x"], gaze["y"]) == pytest.approx((0.3, 0.7), abs=0.04)
    assert (gaze["x_px"], gaze["y_px"]) == pytest.approx((gaze["x"] * 1920, gaze["y"] * 1080), abs=0.01)


def test_looking_now_waits_until_the_eye_has_left_the_last_target(pushed):
    with Pusher(pushed, [picture(0.5, 0.5)]) as pusher, ThreadPoolExecutor() as pool:
        for x, y in NINE[::2]:
            answer = pool.submit(pushed.call, "POST", SAMPLES, {"x": x, "y": y})
            time.sleep(0.4)
            pusher.clip = [picture(x, y)]
            assert answer.result()["frames"] >= 3
    pushed.call("POST", MODELS)
    gaze = gaze_for(pushed, picture(0.7, 0.3))

    assert (gaze["x"], gaze["y"]) == pytest.approx((0.7, 0.3), abs=0.05)


def test_a_target_with_no_eyes_is_refused_by_name_and_can_be_recorded_again(pushed):
    with Pusher(pushed, [BLANK]) as pusher:
        error = refusal(pushed.http.post(SAMPLES, json={"x": 0.1, "y": 0.9}), 422)
        pusher.clip = [picture(0.1, 0.9)]
        pushed.call("POST", SAMPLES, {"x": 0.1, "y": 0.9})

    assert error["code"] == "no_eyes"
    assert "(0.1, 0.9)" in error["message"]
    assert "no eyes were found" in error["message"]
    assert len(pushed.call("GET", SAMPLES)) == 1


def test_a_target_is_refused_when_the_next_is_posted_first(pushed):
    with Pusher(pushed, [picture(0.9, 0.9)]), ThreadPoolExecutor() as pool:
        first = pool.submit(pushed.http.post, SAMPLES, json={"x": 0.1, "y": 0.1, "delay_s": 5})
        wait_for(lambda: pushed.call("GET", "/v1/status")["profile"] == "ada")
        pushed.call("POST", SAMPLES, {"x": 0.9, "y": 0.9})

    refusal(first.result(), 409)
    assert [sample["x"] for sample in pushed.call("GET", SAMPLES)] == [0.9]


def test_a_blink_and_the_frames_beside_it_never_enter_a_sample(pushed):
    openness = [1.0] * 30 + [0.7, 0.3, 0.0, 0.0, 0.0, 0.3, 0.7] + [1.0] * 12
    with pushed.socket() as stream, pushed.socket("/v1/frames") as frames:
        receive(stream, "hello")
        seen = []
        for value in openness:
            frames.send(picture(0.5, 0.5, value))
            seen.append(receive(stream))
            time.sleep(0.02)
    shut = [gaze["t"] for gaze in seen if gaze["reason"] == "blink"]
    window = {"x": 0.5, "y": 0.5, "from_t": shut[0] - 0.09, "to_t": shut[-1] + 0.09}

    assert {gaze["reason"] for gaze in seen[32:35]} == {"blink"}
    assert "closed" in refusal(pushed.http.post(SAMPLES, json=window), 422)["message"]
    assert pushed.call("POST", SAMPLES, window | {"from_t": seen[20]["t"]})["frames"] <= 10


def test_a_moving_target_gives_a_sample_for_each_frame_paired_with_where_it_was_just_before(pushed):
    with Pusher(pushed, [picture(0.5, 0.5)]):
        wait_for(lambda: pushed.call("GET", "/v1/status")["fps"])
        start_t = now(pushed)
        time.sleep(1)
        path = [{"t": start_t, "x": 0.0, "y": 0.5}, {"t": start_t + 1, "x": 1.0, "y": 0.5}]
        samples = pushed.call("POST", SAMPLES, {"path": path})

    assert len(samples) > 5
    assert [s["x"] for s in samples] == pytest.approx([s["t"] - 0.1 - start_t for s in samples], abs=1e-4)


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        ({"x": 0.5, "y": 0.5, "image": base64.b64encode(b"no picture").decode()}, "not a whole JPEG"),
        ({"x": 0.5, "y": 0.5, "image": "é"}, "base64"),
        ({"x": 0.5, "y": 0.5, "image": base64.b64encode(BLANK).decode()}, "no eyes"),
        ({"x": 960, "y": 540, "image": ""}, "x_px"),
        ({"x_px": 960, "y_px": 540, "image": ""}, "screen"),
        ({"x": 0.5, "y": 0.5, "from_t": 10.0, "to_t": 11.0}, "clock"),
        ({"x": 0.5, "y": 0.5}, "two targets now"),
        ({"x": 0.5, "y": 0.5, "form_t": 1}, "form_t"),
    ],
)
def test_a_list_with_one_bad_sample_is_refused_whole(pushed, bad, says):
    pushed.call("POST", SAMPLES, pictured()[0])

    assert says in refusal(pushed.http.post(SAMPLES, json=[*pictured()[:2], bad]), 422)["message"]
    assert len(pushed.call("GET", SAMPLES)) == 1


def test_without_a_screen_pixel_fields_are_null_until_it_has_one(pushed):
    pushed.call("POST", SAMPLES, pictured())
    model = pushed.call("POST", MODELS)
    before = gaze_for(pushed, picture(0.5, 0.5))
    pushed.call("PUT", "/v1/profiles/ada", {"screen": SCREEN})

    assert model["error"]["mean_px"] is None
    assert (before["valid"], before["x_px"], before["error_px"]) == (True, None, None)
    assert gaze_for(pushed, picture(0.5, 0.5))["x_px"] == pytest.approx(960, abs=40)


@pytest.mark.parametrize(
    ("samples", "says"),
    [
        (lambda: pictured(NINE[:2]), "at least 4"),
        (lambda: pictured([(n / 6, n / 6) for n in range(1, 6)]), "collinear"),
        (lambda: pictured(NINE, [(0.5, 0.5)] * 9), "Calibrat|guessing|same"),
        (lambda: pictured(NINE, random.Random(4).sample(NINE, 9)), "guessing"),
    ],
)
def test_a_failed_fit_leaves_the_persons_old_model(pushed, samples, says):
    old = calibrate(pushed)
    pushed.call("POST", SAMPLES, samples())
    error = refusal(pushed.http.post(MODELS), 422)

    assert any(words in error["message"] for words in says.split("|"))
    assert [model["id"] for model in pushed.call("GET", "/v1/models")] == [old["id"]]
    assert pushed.call("GET", "/v1/active-model")["id"] == old["id"]


def test_someone_elses_failed_calibration_leaves_uncalibrated_and_subscribers_are_told(pushed):
    calibrate(pushed)
    with pushed.socket() as stream:
        assert receive(stream, "hello")["model"]["profile"] == "ada"
        refusal(pushed.http.post("/v1/profiles/bob/samples", json={"x": 0.5, "y": 0.5, "delay_s": 0}), 422)
        assert receive(stream, "model")["model"] is None

    assert gaze_for(pushed, picture(0.5, 0.5))["reason"] == "uncalibrated"


def test_a_second_calibration_starts_afresh_and_the_same_frames_give_the_same_model(pushed):
    first, second = calibrate(pushed), calibrate(pushed)

    assert second["fitted_on"]["samples"] == 9
    assert second["error"] == first["error"]


def test_a_run_can_extend_the_last_and_replace_a_target_and_a_fit_can_add_earlier_sittings(pushed):
    calibrate(pushed)
    assert pushed.call("POST", RUNS, {"extend": True})["samples"] == 9
    pushed.call("POST", SAMPLES, [pictured()[0] | {"replace": True}, *pictured([(0.3, 0.3)])])
    extended = pushed.call("POST", MODELS)
    pushed.call("POST", SAMPLES, pictured([(0.7, 0.7)]))

    assert extended["fitted_on"] == {"samples": 10, "frames": 10, "targets": 10, "sittings": 1}
    refusal(pushed.http.post(MODELS), 422)
    assert pushed.call("POST", MODELS, {"earlier": True})["fitted_on"]["sittings"] == 2


def test_extending_begins_with_the_active_models_samples_even_if_it_is_older_or_uploaded(pushed):
    pushed.call("POST", SAMPLES, pictured([*NINE, (0.3, 0.3)]))
    older = pushed.call("POST", MODELS)
    calibrate(pushed)
    pushed.call("PUT", "/v1/active-model", {"id": older["id"]})
    assert pushed.call("POST", RUNS, {"extend": True})["samples"] == 10

    file = pushed.http.get(f"/v1/models/{older['id']}/file").content
    pushed.call("POST", "/v1/models?activate=true&profile=bob", content=file)
    pushed.call("POST", "/v1/profiles/bob/calibrations", {"extend": True})
    pushed.call("POST", "/v1/profiles/bob/samples", pictured([(0.7, 0.7)]))
    fitted_on = pushed.call("POST", "/v1/profiles/bob/models")["fitted_on"]
    assert (fitted_on["samples"], fitted_on["sittings"]) == (11, 2)


def test_a_cancel_discards_only_the_run_in_progress(pushed):
    pushed.call("POST", f"{RUNS}/cancel")
    model = calibrate(pushed)
    pushed.call("POST", f"{RUNS}/cancel")
    pushed.call("POST", SAMPLES, pictured(NINE[:3]))
    pushed.call("POST", f"{RUNS}/cancel")

    assert len(pushed.call("GET", SAMPLES)) == 9
    assert pushed.call("GET", "/v1/active-model")["id"] == model["id"]


def test_the_first_sample_after_ten_idle_minutes_starts_a_new_run(serve, tmp_path):
    service = serve(*PUSHED, "--data-dir", tmp_path)
    first, second = (service.call("POST", SAMPLES, sample) for sample in pictured()[:2])
    with closing(sqlite3.connect(tmp_path / "gazed.sqlite3")) as database, database:
        database.execute("UPDATE runs SET touched_t = touched_t - 601")

    assert first["calibration"] == second["calibration"] != service.call("POST", SAMPLES, pictured()[2])["calibration"]


def test_json_is_taken_without_its_content_type_as_curl_sends_it(pushed):
    response = pushed.http.put(
        "/v1/profiles/ada",
        content='{"screen": {"width_px": 800, "height_px": 600}}',
        headers={"Content-Type": "application/x-www-form-urlencoded"},
    )

    assert response.json()["screen"]["width_px"] == 800


def test_the_stream_and_status_go_on_during_a_fit(pushed):
    grid = [(x / 16, y / 16) for x in range(1, 16) for y in range(1, 16)]
    pushed.call("POST", SAMPLES, pictured(grid))
    with Pusher(pushed, [picture(0.5, 0.5)]), pushed.socket() as stream, ThreadPoolExecutor() as pool:
        receive(stream)
        start_t = now(pushed)
        fit = pool.submit(pushed.call, "POST", MODELS, {"method": "pupil"})
        assert pushed.call("GET", "/v1/status")["model"] is None
        seen = [receive(stream)]
        while seen[-1]["model"] is None:
            seen.append(receive(stream))

    assert seen[-1]["model"] == fit.result()["id"]
    assert sum(start_t < gaze["t"] < fit.result()["created_t"] for gaze in seen) >= 2
    assert set(np.diff([gaze["seq"] for gaze in seen])) == {1}
