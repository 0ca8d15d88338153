"""The page's list of models, and its token."""

from playwright.sync_api import expect

HOSTILE = '<img src=x onerror=alert(1)> & "ada"?#%'


def test_models_are_switched_downloaded_deleted_and_uploaded_and_a_name_stays_text(sit_down):
    service, person, window = sit_down()
    first, second = person.calibrate(HOSTILE), person.calibrate("grace")
    page = window.page
    page.goto(f"{service.url}/#models")
    card = page.locator(".card").filter(has=page.get_by_role("heading", name=HOSTILE, exact=True))

    card.get_by_role("button", name="Use").press("Enter")
    expect(page.locator("#state")).to_have_text(f"Tracking {HOSTILE}")
    expect(card).to_contain_text("Active")
    expect(card).to_contain_text(" px")
    card.get_by_role("button", name="Map").click()
    expect(card.locator(".error-map text")).to_have_count(9)
    with page.expect_download() as download:
        card.get_by_role("button", name="Download").click()

    card.get_by_role("button", name="Delete").click()
    page.keyboard.press("Escape")
    assert [model["id"] for model in service.call("GET", "/v1/models")] == [second["id"], first["id"]]
    card.get_by_role("button", name="Erase profile").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(card).to_have_count(0)

    page.locator("#model-file").set_input_files(download.value.path())
    expect(card.get_by_role("button", name="Use")).to_be_visible()
    page.locator("#model-file").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"no model"})
    expect(page.locator("#notice.failure")).to_contain_text("model")
    assert page.locator("main img").count() == 0


def test_the_token_leaves_the_address_and_lasts_for_the_tab(serve, open_window):
    service = serve("demo", "--token", "s3cret", token="s3cret")
    page = open_window().page
    remote = f"http://study.test:{service.port}/"

    page.goto(remote)
    expect(page.get_by_label("Token")).to_be_focused()
    page.goto(f"{remote}#token=s3cret")

    expect(page.locator("#state")).to_have_text("Tracking demo")
    assert page.url == f"{remote}#live"
    page.reload()
    expect(page.locator("#state")).to_have_text("Tracking demo")
    page.get_by_role("button", name="Use my camera").click()
    expect(page.locator("#notice")).to_contain_text("localhost or HTTPS")
    assert service.call("GET", "/v1/status")["source"]["kind"] == "demo"
