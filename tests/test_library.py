from urllib.parse import quote

import cv2
import pytest

from drawn import SCREEN, Pusher, calibrate, eye, gaze_for, jpeg, picture, pictured
from service import receive, refusal, wait_for


def place(service):
    gaze = gaze_for(service, picture(0.3, 0.7))
    return gaze["x"], gaze["y"]


def test_models_can_be_listed_switched_deactivated_and_deleted(pushed):
    ada, bob = calibrate(pushed), calibrate(pushed, "bob")
    assert [(m["profile"], m["active"]) for m in pushed.call("GET", "/v1/models")] == [("bob", True), ("ada", False)]

    pushed.call("PUT", "/v1/active-model", {"id": ada["id"]})
    assert gaze_for(pushed, picture(0.5, 0.5))["model"] == ada["id"]
    pushed.call("DELETE", f"/v1/models/{ada['id']}")
    assert gaze_for(pushed, picture(0.5, 0.5))["reason"] == "uncalibrated"
    refusal(pushed.http.put("/v1/active-model", json={"id": ada["id"]}), 404)
    pushed.call("PUT", "/v1/active-model", {"id": bob["id"]})
    pushed.call("DELETE", "/v1/active-model")
    refusal(pushed.http.get("/v1/active-model"), 404)


def test_a_downloaded_model_gives_the_same_gaze_after_its_person_is_erased_and_it_is_uploaded(pushed):
    model, before = calibrate(pushed), place(pushed)
    file = pushed.http.get(f"/v1/models/{model['id']}/file").content
    pushed.call("DELETE", "/v1/profiles/ada")
    uploaded = pushed.call("POST", "/v1/models?activate=true", content=file)

    assert (uploaded["profile"], uploaded["error"]) == ("ada", model["error"])
    assert place(pushed) == pytest.approx(before, abs=1e-4)
    assert len(pushed.call("GET", "/v1/profiles/ada/samples")) == 9
    refusal(pushed.http.post("/v1/profiles/ada/models"), 422)


def test_a_damaged_upload_is_refused_and_changes_nothing(pushed):
    model = calibrate(pushed)
    file = pushed.http.get(f"/v1/models/{model['id']}/file").content

    assert "damaged" in refusal(pushed.http.post("/v1/models?activate=true", content=file[:-100]), 422)["message"]
    assert [(m["id"], m["active"]) for m in pushed.call("GET", "/v1/models")] == [(model["id"], True)]


def test_a_model_keeps_working_after_its_samples_are_deleted(pushed):
    model = calibrate(pushed)
    first = pushed.call("GET", "/v1/profiles/ada/samples")[0]
    pushed.call("DELETE", f"/v1/profiles/ada/samples/{first['id']}")
    assert len(pushed.call("GET", "/v1/profiles/ada/samples")) == 8
    pushed.call("DELETE", "/v1/profiles/ada/samples")
    pushed.call("POST", "/v1/models?activate=true", content=pushed.http.get(f"/v1/models/{model['id']}/file").content)

    assert place(pushed) == pytest.approx((0.3, 0.7), abs=0.04)


def test_a_model_is_active_only_on_its_own_source_and_rig(pushed):
    model = calibrate(pushed)

    assert pushed.call("PUT", "/v1/source", {"source": "demo"})["model"] is None
    refusal(pushed.http.post("/v1/profiles/ada/models"), 409)
    assert pushed.call("PUT", "/v1/source", {"source": "push", "rig": "crops"})["model"] is None
    assert "infrared" in refusal(pushed.http.put("/v1/active-model", json={"id": model["id"]}), 409)["message"]
    assert pushed.call("PUT", "/v1/source", {"source": "push", "rig": "infrared"})["model"]["id"] == model["id"]


@pytest.mark.parametrize("source", ["/etc/hostname", "rtsp://127.0.0.1:1/x", -1])
def test_paths_and_addresses_are_no_source_over_http(pushed, source):
    refusal(pushed.http.put("/v1/source", json={"source": source}), 422)


def test_a_model_follows_a_new_resolution_of_its_screen_but_not_another_screen(pushed):
    model = calibrate(pushed)
    pushed.call("PUT", "/v1/profiles/ada", {"screen": SCREEN | {"width_px": 3840, "height_px": 2160}})
    assert gaze_for(pushed, picture(0.5, 0.5))["x_px"] == pytest.approx(1920, abs=80)

    pushed.call("PUT", "/v1/profiles/ada", {"screen": {"width_px": 1280, "height_px": 1024}})
    assert gaze_for(pushed, picture(0.5, 0.5))["reason"] == "uncalibrated"
    refusal(pushed.http.put("/v1/active-model", json={"id": model["id"]}), 409)
    refusal(pushed.http.post("/v1/profiles/ada/models"), 409)

    pushed.call("PUT", "/v1/profiles/ada", {"screen": SCREEN})
    assert pushed.call("POST", "/v1/profiles/ada/models")["error"] == model["error"]


def test_a_model_follows_a_new_camera_resolution_and_refuses_another_view(pushed):
    calibrate(pushed)
    image = eye().draw(0.3, 0.7)
    doubled = gaze_for(pushed, jpeg(cv2.resize(image, (1280, 960))))

    assert (doubled["x"], doubled["y"]) == pytest.approx((0.3, 0.7), abs=0.05)
    with Pusher(pushed, [jpeg(image[60:420])]), pushed.socket() as stream:
        assert {gaze["reason"] for gaze in receive(stream, count=15)[-5:]} == {"camera_changed"}


@pytest.mark.parametrize(
    "name", ["<img src=x onerror=alert(1)>", "=1+1", "Zoë 山田", "'; DROP TABLE profiles; --", "a\\b%s?#"]
)
def test_a_profile_name_stays_text(pushed, name):
    model = calibrate(pushed, quote(name, safe=""))
    download = pushed.http.get(f"/v1/models/{model['id']}/file")

    assert [profile["name"] for profile in pushed.call("GET", "/v1/profiles")] == [name]
    assert download.headers["content-disposition"] == f'attachment; filename="model-{model["id"]}.gazed"'
    assert repr(name) in pushed.log


@pytest.mark.parametrize("name", ["two%0Alines", "x" * 101, "%20"])
def test_an_unusable_name_is_refused(pushed, name):
    refusal(pushed.http.post(f"/v1/profiles/{name}/samples", json=pictured()[0]), 422)


def test_a_validation_measures_the_model_without_refitting_and_is_stored_with_it(pushed):
    model = calibrate(pushed)
    validation = pushed.call("POST", "/v1/validations")
    with Pusher(pushed, [picture(0.3, 0.7)]):
        hit, missed = (
            pushed.call(
                "POST",
                f"/v1/validations/{validation['id']}/targets",
                {"x": x, "y": 0.7, "delay_s": 0.3, "duration_s": 0.5},
            )
            for x in (0.3, 0.6)
        )

    assert validation["verdict"] is None
    assert (hit["verdict"]["grade"], missed["verdict"]["grade"]) == ("good", "poor")
    assert missed["targets"][1]["accuracy_px"] == pytest.approx(0.3 * 1920, abs=60)
    assert missed["accuracy_deg"] == pytest.approx(sum(t["accuracy_deg"] for t in missed["targets"]) / 2)
    assert [(m["id"], m["validations"]) for m in pushed.call("GET", "/v1/models")] == [(model["id"], [missed])]


def test_drift_correction_makes_a_new_model_and_can_be_undone(pushed):
    refusal(pushed.http.post("/v1/drift", json={"x": 0.5, "y": 0.5}), 409)
    model, before = calibrate(pushed), place(pushed)
    quickly = {"delay_s": 0.2, "duration_s": 0.4}
    with Pusher(pushed, [picture(0.3, 0.7)]):
        wait_for(lambda: pushed.call("GET", "/v1/status")["fps"])
        assert (
            "more than drift"
            in refusal(pushed.http.post("/v1/drift", json={"x": 0.9, "y": 0.1} | quickly), 422)["message"]
        )
        corrected = pushed.call("POST", "/v1/drift", {"x": 0.35, "y": 0.6} | quickly)

    assert corrected["parent"] == model["id"]
    assert place(pushed) == pytest.approx((0.35, 0.6), abs=0.005)
    pushed.call("PUT", "/v1/active-model", {"id": corrected["parent"]})
    assert place(pushed) == pytest.approx(before, abs=0.005)
