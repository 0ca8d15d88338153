import re

from playwright.sync_api import expect

from test_readme import example


def test_the_readmes_page_shows_gaze(serve, open_window, site):
    (site.folder / "readme.html").write_text(example("<script", serve("demo")))
    page = open_window().page
    page.goto(f"{site.local}/readme.html")

    expect(page.locator("body")).to_have_text(re.compile(r"^-?[\d.]+, -?[\d.]+$"))
