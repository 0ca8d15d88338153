"""jsPsych's own WebGazer plugins, run on the stand-in."""

import math

import pytest
from playwright.sync_api import expect

from browser.browsing import camera_flags

VIEWING = "calibration_points, calibration_mode: 'view', time_to_saccade: 600, time_per_point: 500 }"
SHORTER = "validation_points, time_to_saccade: 600, validation_duration: 700 }"


@pytest.mark.parametrize("mode", ["click", "view"])
def test_the_stock_camera_calibration_and_validation_plugins_run(sit_down, site, node_modules, mode):
    service, _, window = sit_down()
    page = window.page
    (site.folder / "node_modules").symlink_to(node_modules)
    changes = [("validation_points }", SHORTER), *([("calibration_points }", VIEWING)] if mode == "view" else [])]
    page.goto(site.add_example("jspsych.html", service.url, changes))

    expect(page.locator("#webgazerVideoContainer")).to_contain_text("seen clearly")
    window.button("Continue").click()
    for _ in range(5 if mode == "click" else 0):
        page.wait_for_timeout(900)
        page.click("#calibration-point")
    expect(page.locator("#jspsych-data-display")).to_be_visible()

    validation = page.evaluate("jsPsych.data.get().last(1).values()[0]")
    assert all(math.hypot(offset["x"], offset["y"]) < 70 for offset in validation["average_offset"])
    times = [gaze["t"] for point in validation["raw_gaze"] for gaze in point]
    assert times == sorted(set(times))
    assert 0 < times[0] < 30_000
    assert service.call("GET", "/v1/active-model")["profile"].startswith("webgazer ")


def test_the_stand_in_opens_the_browsers_camera_and_shows_a_failed_fit(serve, open_window, site, face_clip):
    service = serve("serve", "--source", "push")
    page = open_window(flags=camera_flags(face_clip)).page
    (site.folder / "study.html").write_text(f'<script src="{service.url}/webgazer.js" data-profile="p01"></script>')
    page.goto(f"{site.local}/study.html")

    page.evaluate("webgazer.showVideo(true).showFaceFeedbackBox(true).begin().then(() => {})")
    expect(page.locator("#webgazerFaceFeedbackBox")).to_have_css("border-top-color", "rgb(0, 128, 0)")
    page.evaluate("void webgazer.recordScreenPosition(100, 100, 'click').pause()")

    expect(page.get_by_role("alert")).to_contain_text("not calibrated")
    assert page.evaluate("webgazer.getCurrentPrediction().then((prediction) => prediction === null)")
    assert [profile["name"] for profile in service.call("GET", "/v1/profiles")] == ["p01"]
