"""The JavaScript client, on other people's pages."""

import subprocess

import pytest
from playwright.sync_api import Error, expect

from browser.browsing import CLIENT, HERE
from service import receive


def test_a_foreign_page_with_neither_permission_nor_token_is_told_what_to_do(serve, open_window, site):
    service = serve("demo", "--token", "s3cret", token="s3cret")
    window = open_window()

    with pytest.raises(Error, match=f"--allow-origin {site.foreign}.*token"):
        window.connect(site.foreign, service.url)
    with pytest.raises(Error, match="token"):
        window.connect(site.foreign, service.url, token="wrong")
    window.connect(site.local, service.url)
    service.stop()
    with pytest.raises(Error, match=r"Nothing answers.*gazed serve"):
        window.page.evaluate("gazed.status()")


@pytest.mark.parametrize(("zoom", "ratio"), [(1.25, 2), (0.8, 1)])
def test_viewport_and_screen_points_convert_exactly_in_a_window_on_a_second_monitor(
    serve, open_window, site, zoom, ratio
):
    window = open_window(zoom=zoom, ratio=ratio)
    page = window.page
    window.connect(site.local, serve("serve", "--source", "push").url)

    def assert_exact():
        point = page.evaluate("gazed.toScreen({ x: 700, y: 400 })")
        assert (point["x"], point["y"]) == pytest.approx(window.on_monitor(700, 400), abs=0.002)
        assert page.evaluate("(point) => gazed.toViewport(point)", point) == pytest.approx({"x": 700, "y": 400})

    assert_exact()
    # As with a side panel open, the window's size now says nothing of the viewport. Only the pointer does.
    page.evaluate("Object.defineProperty(window, 'outerWidth', { value: outerWidth + 400 })")
    page.mouse.move(20, 30)
    page.mouse.move(600, 300)
    assert_exact()
    window.set_bounds(left=1100, top=20)
    window.until("screenX === 1100")
    assert_exact()
    assert page.evaluate("gazed.elementAt(gazed.toScreen(document.querySelector('button'))).tagName") == "BUTTON"
    assert page.evaluate("gazed.toViewport({ valid: false, x: null, y: null })") is None


def test_it_reconnects_to_a_restarted_service_and_stamps_markers_on_its_clock(serve, open_window, site):
    service = serve("demo")
    window = open_window()
    page = window.page
    page.add_init_script("Date.now = () => 0")
    window.connect(site.local, service.url)
    page.evaluate(
        "window.seen = new Set(); ['gaze', 'disconnect'].forEach((type) => gazed.on(type, () => seen.add(type)))"
    )

    service.stop()
    window.until("seen.has('disconnect') && !gazed.connected && gazed.latest === null")
    page.evaluate("seen.clear()")
    service = serve("demo", "--port", service.port)
    window.until("seen.has('gaze')")

    with service.socket("/v1/gaze?topics=markers") as socket:
        before_t = receive(socket, "hello")["t"]
        page.evaluate("gazed.mark('<b>go</b>', performance.now() - 2000)")
        marker = receive(socket, "marker")
    assert marker["text"] == "<b>go</b>"
    assert before_t - 0.1 < marker["t"] + 2 < marker["arrival_t"] + 0.1


def test_the_examples_follow_the_demos_eye(serve, open_window, site):
    service = serve("demo")
    window = open_window()
    page = window.page

    page.goto(site.add_example("dot.html", service.url))
    x, y = window.on_monitor(300, 200)
    service.call("PUT", "/v1/demo/target", {"x": x, "y": y})
    window.until("(({ x, y }) => Math.hypot(x - 300, y - 200) < 50)(dot.getBoundingClientRect())")

    page.goto(site.add_example("choose.html", service.url))
    expect(page.locator(".seen")).to_have_text("Tea")
    window.button("Calibrate").click()
    window.press("Start")  # Nobody steers the eye from here on but the client.
    window.wait_for_validation()
    model = service.call("GET", "/v1/active-model")
    assert model["profile"] == "example"
    assert model["error"]["mean"] < model["error"]["guessing"] / 3
    page.keyboard.press("Escape")
    expect(page.locator("output")).to_have_text("Cancelled.")


def test_the_type_declarations_fit_a_typed_program(node_modules):
    compiler = [node_modules / ".bin/tsc", "--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"]
    result = subprocess.run([*compiler, HERE / "typed.mts", CLIENT / "gazed.d.ts"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
