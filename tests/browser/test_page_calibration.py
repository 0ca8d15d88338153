"""The page's calibrations, with a simulated eye that looks where the targets are really drawn."""

import math

import pytest
from playwright.sync_api import expect

from browser.browsing import MONITOR_HEIGHT, MONITOR_WIDTH

CLOSE = 0.04  # Of the screen. Taking the window for the monitor would err by twice that.


def start(window, service, profile, procedure):
    window.page.goto(f"{service.url}/#setup")
    window.page.get_by_role("combobox", name="Profile").fill(profile)
    window.page.get_by_label(procedure, exact=False).check()
    window.press("Calibrate")
    window.press("Start")


def test_the_keyboard_and_the_defaults_lead_to_a_validated_model_for_the_monitor_that_shows_the_page(sit_down):
    service, person, window = sit_down(ratio=2)
    page = window.page
    page.goto(service.url)
    expect(page.locator("#advice")).to_have_text("Your eyes are seen clearly.")

    page.get_by_label("Screen diagonal").press_sequentially("24")
    page.keyboard.press("Enter")
    expect(window.button("Start")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Good accuracy")).to_be_visible()
    assert page.evaluate("[innerWidth, innerHeight]") == [MONITOR_WIDTH, MONITOR_HEIGHT]
    expect(page.locator(".error-map text")).to_have_count(5)
    page.keyboard.press("Enter")

    expect(page.locator("#live-error")).to_contain_text("° · good")
    model = service.call("GET", "/v1/active-model")
    screen = service.call("GET", "/v1/profiles/me")["screen"]
    assert (model["fitted_on"]["targets"], len(model["validations"])) == (9, 1)
    assert (screen["width_px"], screen["height_px"], screen["distance_mm"]) == (MONITOR_WIDTH, MONITOR_HEIGHT, 600)
    assert math.hypot(screen["width_mm"], screen["height_mm"]) == pytest.approx(24 * 25.4)
    assert person.error() < CLOSE


def test_the_papers_procedure_takes_clicks_on_markers_that_include_the_corners_and_can_stop_early(sit_down):
    service, person, window = sit_down()
    page = window.page
    start(window, service, "ada", "Crosshair")
    expect(page.locator(".target")).to_be_visible()

    while (done := int(page.get_by_label("Progress").evaluate("(bar) => Math.round(252 * bar.value)"))) < 7:
        box = page.locator(".target").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.wait_for_timeout(700)
        page.mouse.click(x + 20, y)  # Not aligned, so it does not count.
        if done % 2:
            page.mouse.click(x, y)
        else:
            for key in ("ArrowLeft", "ArrowLeft", "Space"):
                page.keyboard.press(key)
        page.wait_for_timeout(150)
    page.keyboard.press("Enter")

    window.wait_for_validation()
    samples = service.call("GET", "/v1/profiles/ada/samples")
    corners = {(x, y) for x in (0.03, 0.97) for y in (0.03, 0.97)}
    assert corners <= {(round(sample["x"], 3), round(sample["y"], 3)) for sample in samples}
    assert service.call("GET", "/v1/active-model")["fitted_on"]["targets"] == done
    page.keyboard.press("Escape")
    assert person.error() < CLOSE


@pytest.mark.parametrize("leave", ["Escape", "full screen"])
def test_leaving_a_calibration_gives_back_the_old_model_and_screen(sit_down, leave):
    service, person, window = sit_down()
    old = person.calibrate("ada", screen_px=(1024, 768))
    start(window, service, "ada", "16 dots")
    expect(window.page.locator(".target")).to_be_visible()

    window.page.keyboard.press("Escape") if leave == "Escape" else window.page.evaluate("document.exitFullscreen()")

    expect(window.page.locator("#notice")).to_contain_text("Cancelled")
    assert service.call("GET", "/v1/active-model")["id"] == old["id"]
    assert service.call("GET", "/v1/profiles/ada")["screen"]["width_px"] == 1024
    assert len(service.call("GET", "/v1/profiles/ada/samples")) == 9


def test_a_target_with_no_usable_frames_is_shown_again_to_a_returning_person(sit_down):
    service, person, window = sit_down()
    person.calibrate("ada")
    person.openness = 0.0
    start(window, service, "ada", "Returning")

    window.until("document.querySelector('gazed-stage').shadowRoot.querySelector('.hint').textContent")
    person.openness = 1.0

    window.wait_for_validation()
    assert service.call("GET", "/v1/active-model")["fitted_on"]["targets"] == 9 + 3 - 1  # Both have the centre.
