"""The page's recordings."""

import re
import zipfile

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)>"


def test_a_recording_is_started_marked_stopped_exported_and_deleted(sit_down):
    service, person, window = sit_down()
    person.calibrate("ada")
    page = window.page
    page.goto(f"{service.url}/#recordings")

    page.get_by_label("Task").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Marker")).to_be_focused()
    page.keyboard.type("page 2\n")
    expect(page.locator("#running")).to_contain_text(re.compile(r"samples: \d\d+ · markers: 1"))
    window.press("Stop recording")
    expect(page.get_by_role("row").filter(has_text=HOSTILE)).to_contain_text("ada")

    with page.expect_download() as download:
        window.press("Gaze CSV")
    assert "page 2" in download.value.path().read_text()

    window.press("Export all as BIDS")
    for label, size in {"Screen width, mm": "530", "Height, mm": "300", "Distance, mm": "600"}.items():
        page.get_by_label(label).fill(size)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert any(name.endswith("_physio.tsv.gz") for name in zipfile.ZipFile(download.value.path()).namelist())

    window.press("Report")
    window.until("document.querySelector('#report[open] img')?.naturalWidth > 500")
    page.keyboard.press("Escape")

    window.press("Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#recording-list")).to_have_text("No recordings yet.")
    assert service.call("GET", "/v1/recordings") == []
