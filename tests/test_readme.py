"""The README's examples, as printed but for the port."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def example(start, service):
    (block,) = re.findall(rf"```\w+\n({re.escape(start)}.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    return block.replace(":8420", f":{service.port}")


def test_the_curl_example_calibrates_and_listens(serve):
    service = serve("demo")
    output = subprocess.run(["sh", "-c", example("for x in", service)], capture_output=True, text=True).stdout
    hello, *gaze = map(json.loads, re.findall(r"data: (.*)", output))

    assert hello["model"]["profile"] == "ada", output
    assert len(gaze) == 9
    assert all(abs(each["x"] - 0.9) < 0.05 for each in gaze if each["valid"])


def test_every_link_in_the_manual_leads_somewhere_and_every_page_is_listed():
    pages = sorted(ROOT.glob("docs/*.md"))
    for page in [ROOT / "README.md", *pages]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], anchor

    assert all(f"(docs/{page.name})" in (ROOT / "README.md").read_text() for page in pages)
