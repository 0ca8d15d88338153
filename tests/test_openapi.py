import re
import subprocess
import sys
from pathlib import Path

from service import refusal


def test_generated_requests_never_give_a_server_error_or_an_answer_outside_the_schema(serve, tmp_path):
    service = serve("demo")
    checks = "not_a_server_error,response_schema_conformance"
    # The stream has no end, a switch could open a real camera, and a report takes seconds to draw.
    options = [
        "--exclude-path-regex",
        r"/gaze$|/source$|report\.png$",
        "--phases",
        "examples,fuzzing",
        "--checks",
        checks,
    ]
    options += ["--max-examples", "12", "--seed", "1", "--workers", "2", "--request-timeout", "60"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout[-5000:]
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 100


def test_the_docs_page_loads_everything_from_the_service(pushed):
    links = re.findall(r'(?:src|href)="([^"]+)"', pushed.http.get("/docs").text)

    assert len(links) >= 2
    assert all(link.startswith("/") and pushed.http.get(link).is_success for link in links)


def test_unknown_calls_and_broken_json_fail_in_the_same_shape(pushed):
    assert refusal(pushed.http.get("/v1/nothing"), 404)["code"] == "not_found"
    refusal(pushed.http.patch("/v1/status"), 405)
    refusal(pushed.http.post("/v1/markers", content="{"), 422)
    refusal(pushed.http.post("/v1/markers", content='{"text": "\\ud800", "\\ud800": NaN}'), 422)
