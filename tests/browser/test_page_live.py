"""The live view, and what can be done from it."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from service import wait_for

# The centre of the trail canvas's opaque pixels, which are the dot's, in CSS pixels.
DRAWN_DOT = """() => {
    const canvas = document.querySelector("#trail");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [x, y, count] = [0, 0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
        if (data[4 * pixel + 3] < 255) continue;
        [x, y, count] = [x + (pixel % canvas.width), y + Math.floor(pixel / canvas.width), count + 1];
    }
    const scale = canvas.clientWidth / canvas.width;
    return count ? [(scale * x) / count, (scale * y) / count] : [NaN, NaN];
}"""


@pytest.mark.parametrize("ratio", [1, 2])
def test_the_dot_is_drawn_where_the_eye_looks_and_a_gap_has_its_reason(sit_down, ratio):
    service, person, window = sit_down(ratio=ratio)
    page = window.page
    page.goto(f"{service.url}/#live")
    expect(page.locator("#reason")).to_contain_text("Not calibrated yet")

    person.calibrate("ada")
    person.look_at(0.3, 0.7)

    wait_for(lambda: np.hypot(*np.subtract(window.on_monitor(*page.evaluate(DRAWN_DOT)), (0.3, 0.7))) < 0.03)
    expect(page.locator("#state")).to_have_text("Tracking ada")
    for fact, shape in {"radius": r"\d+ px", "rate": r"\d+ Hz", "latency": r"\d+ ms", "head": "In place"}.items():
        expect(page.locator(f"#live-{fact}")).to_have_text(re.compile(shape))
    person.leave()
    expect(page.locator("#reason")).to_contain_text("No picture")


def test_drift_is_corrected_with_one_target_and_can_be_undone(sit_down):
    service, person, window = sit_down()
    first = person.calibrate("ada")
    person.stray = lambda x, y: (x + 0.1, y)
    window.page.goto(service.url)

    window.button("Correct drift").click()

    expect(window.page.locator("#notice")).to_contain_text("Drift corrected")
    assert service.call("GET", "/v1/active-model")["offset"] == pytest.approx([-0.1, 0], abs=0.03)
    window.press("Undo the drift correction")
    expect(window.button("Undo the drift correction")).to_be_hidden()
    assert service.call("GET", "/v1/active-model")["id"] == first["id"]


def test_a_poor_validation_offers_to_redo_its_worst_targets(sit_down):
    service, person, window = sit_down()
    person.calibrate("ada")
    person.stray = lambda x, y: (x + 0.45, y) if x < 0.35 else (x, y)
    window.page.goto(service.url)

    window.button("Validate").click()
    expect(window.page.get_by_role("heading", name="Poor accuracy")).to_be_visible()
    person.stray = lambda x, y: (x, y)
    window.page.keyboard.press("Enter")

    window.wait_for_validation()
    assert [sample["x"] < 0.35 for sample in service.call("GET", "/v1/profiles/ada/samples")[9:]] == [True, True]
    assert service.call("GET", "/v1/active-model")["fitted_on"]["targets"] == 11


def test_clicks_extend_the_calibration_but_change_the_model_only_on_request(sit_down):
    service, person, window = sit_down(zoom=1.25)
    first = person.calibrate("ada")
    page = window.page
    page.goto(service.url)
    page.get_by_label("Learn from my clicks").check()
    clicked = window.on_monitor(200, 300)
    person.look_at(*clicked)

    while not page.get_by_role("button", name="Refit with").is_visible():  # A blink may spoil a click.
        page.wait_for_timeout(700)
        page.mouse.click(200, 300)
        page.wait_for_timeout(300)

    sample = service.call("GET", "/v1/profiles/ada/samples")[-1]
    assert (sample["x"], sample["y"]) == pytest.approx(clicked, abs=0.002)
    assert service.call("GET", "/v1/active-model")["id"] == first["id"]
    page.get_by_role("button", name="Refit with").click()
    expect(page.locator("#notice")).to_contain_text("Refitted on 10 targets")


def test_a_moved_head_is_flagged_with_advice(serve, open_window):
    service = serve("demo")
    page = open_window().page

    def flag_every_gaze(socket):
        socket.connect_to_server().on_message(
            lambda text: socket.send(re.sub(r'(head_moved": ?)false', r"\1true", text))
        )

    page.route_web_socket("**/v1/gaze*", flag_every_gaze)
    page.goto(service.url)

    expect(page.locator("#live-head")).to_have_text("Moved")
    expect(page.locator("#live-caution")).to_contain_text("Move back")
