"""`calibrate()` on other people's pages, with a simulated eye that looks where the targets are really drawn."""

import pytest
from playwright.sync_api import Error, expect

CLOSE = 0.04  # Of the screen. Ignoring the zoom would err by twice that.


def calibrate(window, **options):
    window.page.evaluate("(options) => void (window.result = gazed.calibrate(options))", {"validate": False} | options)
    window.press("Start")


@pytest.mark.parametrize("permission", ["--allow-origin", "--token"])
def test_a_foreign_page_subscribes_and_calibrates_in_a_zoomed_window(sit_down, site, permission):
    token = "s3cret" if permission == "--token" else None
    service, person, window = sit_down(permission, token or site.foreign, token=token, zoom=1.25)
    window.connect(site.foreign, service.url, token=token)
    window.page.evaluate("void (document.documentElement.requestFullscreen = () => Promise.reject(new TypeError()))")
    window.page.evaluate("void gazed.on('gaze', (gaze) => (window.tracked ||= gaze.valid))")

    calibrate(window, profile="ada", targets=5)

    assert window.page.evaluate("result")["model"]["profile"] == "ada"
    assert window.until("window.tracked")
    assert window.page.locator("gazed-stage").count() == 0
    assert person.error() < CLOSE


def test_a_moving_target_and_a_head_step_give_hundreds_of_frames(sit_down, site):
    service, person, window = sit_down()
    window.connect(site.local, service.url)

    calibrate(window, profile="ada", procedure="moving", head=True)
    expect(window.page.get_by_role("heading", name="Now move your head")).to_be_visible()
    window.press("Start")
    window.page.evaluate("result")

    *path, held = service.call("GET", "/v1/profiles/ada/samples")
    assert len(path) > 200
    assert (held["x"], held["y"]) == (0.5, 0.5)
    assert held["frames"] > 15
    assert person.error() < CLOSE


def test_a_target_that_the_fit_sets_aside_is_shown_again(sit_down, site):
    service, person, window = sit_down()
    window.connect(site.local, service.url)

    def miss_one_corner_until_the_first_fit(x, y):
        return (0.2, 0.8) if x > 0.9 and y < 0.1 and not service.call("GET", "/v1/models") else (x, y)

    person.stray = miss_one_corner_until_the_first_fit

    calibrate(window, profile="ada")

    model = window.page.evaluate("result")["model"]
    again = service.call("GET", "/v1/profiles/ada/samples")[9:]
    assert (0.93, 0.07) in [(round(sample["x"], 2), round(sample["y"], 2)) for sample in again]
    assert (model["set_aside"], model["fitted_on"]["targets"]) == ([], 9)
    assert person.error() < CLOSE


def test_wrong_options_are_refused_before_anything_is_shown_or_stored(serve, open_window, site):
    service = serve("serve", "--source", "push")
    window = open_window()
    window.connect(site.local, service.url)
    calls = {
        "calibrate()": "Name the profile",
        "calibrate({ profile: '..' })": "Name the profile",
        "calibrate({ profile: 'ada', targets: 7 })": "9 or 16",
        "calibrate({ profile: 'ada', targets: 2 })": "earlier",
        "calibrate({ profile: 'ada', procedure: 'crosshair', targets: 253 })": "6 to 252",
        "calibrate({ profile: 'ada', procedure: 'spiral' })": "moving",
        "validate()": "Calibrate first",
        "correctDrift()": "Calibrate first",
        "learnFromClicks()": "Calibrate",
    }

    for call, advice in calls.items():
        with pytest.raises(Error, match=advice):
            window.page.evaluate(f"gazed.{call}")

    assert service.call("GET", "/v1/profiles") == []
