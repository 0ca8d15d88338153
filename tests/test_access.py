import httpx
import pytest
from websockets.exceptions import InvalidStatus

from drawn import PUSHED, calibrate
from service import Service, receive, refusal

TOKEN = "a-secret-for-this-test"
LAB = "https://lab.example.org"


@pytest.fixture(scope="module")
def guarded():
    service = Service(*PUSHED, "--allow-origin", "HTTPS://Lab.example.org:443/study/", env={"GAZED_TOKEN": TOKEN})
    calibrate(service)
    yield service
    service.stop()


@pytest.mark.parametrize(
    "origin",
    [
        "https://other.example",
        "null",
        "http://localhost.other.example",
        "http://127.0.0.1.other.example",
        LAB + ":8443",
    ],
)
def test_a_foreign_page_is_refused_on_http_and_websocket_alike(guarded, origin):
    response = guarded.http.post("/v1/markers", content='{"text": "x"}', headers={"Origin": origin})

    assert "--allow-origin" in refusal(response, 403)["message"]
    assert "access-control-allow-origin" not in response.headers
    for path in ("/v1/gaze", "/v1/frames"):
        with pytest.raises(InvalidStatus, match="403"):
            guarded.socket(path, origin=origin)


def test_a_foreign_host_name_that_points_at_loopback_is_refused(guarded):
    host = f"other.example:{guarded.port}"

    refusal(guarded.http.get("/v1/status", headers={"Host": host, "Origin": f"http://{host}"}), 403)


@pytest.mark.parametrize("origin", ["http://localhost:3000", "http://127.0.0.1:5173", "http://[::1]:80", LAB])
def test_local_and_allowed_pages_stream_and_calibrate_but_get_no_pictures_downloads_or_deleting(guarded, origin):
    page = {"Origin": origin}
    preflight = guarded.http.options(
        "/v1/profiles/ada/models", headers=page | {"Access-Control-Request-Method": "POST"}
    )
    fitted = guarded.http.post("/v1/profiles/ada/models", headers=page)

    assert (preflight.status_code, fitted.status_code) == (200, 201)
    assert fitted.headers["access-control-allow-origin"] in ("*", origin)
    with guarded.socket(origin=origin) as stream:
        assert receive(stream, "hello")["model"]["profile"] == "ada"
    for path in ("/v1/preview", "/v1/models/1/file"):
        refusal(guarded.http.get(path, headers=page), 403)
    for path in ("/v1/profiles/ada", "/v1/profiles/ada/samples", "/v1/profiles/ada/samples/1", "/v1/models/1"):
        refusal(guarded.http.delete(path, headers=page), 403)


def test_another_page_cannot_embed_the_preview_although_it_sends_no_origin(guarded):
    refusal(guarded.http.get("/v1/preview", headers={"Sec-Fetch-Site": "cross-site"}), 403)


def test_the_services_own_page_may_download(guarded):
    assert guarded.http.get("/v1/models/1/file", headers={"Origin": guarded.url}).status_code == 200


def test_the_token_opens_everything_and_stays_out_of_the_log(guarded):
    foreign = {"Origin": "https://other.example", "Host": "station.example"}
    asks = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}

    assert guarded.http.options("/v1/models/1/file", headers=foreign | asks).status_code == 200
    assert guarded.http.get("/v1/models/1/file", headers=foreign | {"Authorization": f"Bearer {TOKEN}"}).is_success
    with guarded.socket(f"/v1/gaze?token={TOKEN}", origin="null") as stream:
        assert receive(stream, "hello")
    refusal(guarded.http.get("/v1/status?token=wröng"), 401)
    assert TOKEN not in guarded.log


def test_any_page_may_import_the_client(guarded):
    response = guarded.http.get("/gazed.js", headers={"Origin": "https://other.example"})

    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["content-type"].startswith("text/javascript")


def test_beyond_loopback_a_token_is_made_kept_printed_and_required(serve, tmp_path):
    first = serve(*PUSHED, "--host", "0.0.0.0", "--data-dir", tmp_path)
    stranger = httpx.Client(base_url=first.url, trust_env=False)

    refusal(stranger.get("/v1/status"), 401)
    with pytest.raises(InvalidStatus, match="401"):
        first.socket(additional_headers={})
    assert stranger.get("/healthz").json() == {"ok": True}
    assert first.call("GET", "/v1/status")["rig"] == "infrared"
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0
    first.stop()
    assert serve(*PUSHED, "--host", "0.0.0.0", "--data-dir", tmp_path).token == first.token
