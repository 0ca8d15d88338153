import errno
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from crashes import crash_repeatedly
from drawn import PUSHED, calibrate, gaze_for, picture, pictured
from gazed.files.model_file import read_model
from gazed.store import Store
from service import NINE, failure, gazed, refusal

FORMAT_1 = Path(__file__).with_name("format1")


def place(service):
    gaze = gaze_for(service, picture(0.3, 0.7))
    return gaze["model"], gaze["x"], gaze["y"]


def change(folder, statement, *values):
    with closing(sqlite3.connect(folder / "gazed.sqlite3")) as database, database:
        database.execute(statement, values)


def test_after_kill_9_the_active_model_is_active_again_with_the_same_gaze(serve, tmp_path):
    service = serve(*PUSHED, "--data-dir", tmp_path / "data")
    calibrate(service)
    before = place(service)
    service.kill()

    assert place(serve(*PUSHED, "--data-dir", tmp_path / "data")) == before
    assert all(path.stat().st_mode & 0o077 == 0 for path in [tmp_path / "data", *(tmp_path / "data").rglob("*")])


def test_after_a_restart_nobody_gets_the_model_of_the_person_before(serve, tmp_path):
    service = serve(*PUSHED, "--data-dir", tmp_path)
    calibrate(service)
    service.call("POST", "/v1/profiles/bob/calibrations")
    service.kill()

    assert serve(*PUSHED, "--data-dir", tmp_path).call("GET", "/v1/status")["model"] is None


def test_deleting_a_profile_leaves_no_trace_in_any_file(serve, tmp_path):
    service = serve(*PUSHED, "--data-dir", tmp_path)
    service.call("PUT", "/v1/profiles/someone-else")
    model = calibrate(service, "very-private-name")
    file = service.http.get(f"/v1/models/{model['id']}/file").content
    (tmp_path / "model").write_bytes(file)
    pixels = read_model(tmp_path / "model").samples[4].frames[0].patches[0, 48].tobytes()
    (tmp_path / "model").unlink()

    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    assert pixels in stored()
    service.call("DELETE", "/v1/profiles/very-private-name")
    assert pixels not in stored()
    assert b"very-private-name" not in stored()
    assert service.call("GET", "/v1/models") == []


def test_a_second_service_on_one_folder_or_port_is_refused(serve, tmp_path):
    service = serve(*PUSHED, "--data-dir", tmp_path / "a")

    assert "Another gazed service" in failure(gazed(*PUSHED, "--port", 0, "--data-dir", tmp_path / "a"))
    assert "in use" in failure(gazed(*PUSHED, "--port", service.port, "--data-dir", tmp_path / "b"))
    assert calibrate(service)["active"]


@pytest.mark.parametrize(("damage", "says"), [("newer", "Upgrade gazed"), ("junk", "undamaged")])
def test_a_newer_or_damaged_store_is_refused_and_left_as_it_is(tmp_path, damage, says):
    if damage == "newer":
        change(tmp_path, "PRAGMA user_version = 2")
    else:
        (tmp_path / "gazed.sqlite3").write_bytes(b"junk" * 2000)
    before = (tmp_path / "gazed.sqlite3").read_bytes()

    assert says in failure(gazed(*PUSHED, "--port", 0, "--data-dir", tmp_path))
    assert (tmp_path / "gazed.sqlite3").read_bytes() == before


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if not shutil.which("mount") or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_reported_loses_nothing_and_recovers(small_disk, serve):
    service = serve(*PUSHED, "--data-dir", small_disk / "data")
    model = calibrate(service)
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        (small_disk / "filler").write_bytes(bytes(9_000_000))

    assert "Free some space" in refusal(service.http.post("/v1/profiles/ada/samples", json=pictured()), 507)["message"]
    assert service.call("GET", "/v1/status")["problems"]
    assert place(service)[0] == model["id"]
    (small_disk / "filler").unlink()
    assert calibrate(service)["fitted_on"]["samples"] == 9
    assert service.call("GET", "/v1/status")["problems"] == []


def test_a_read_only_data_folder_is_refused(small_disk):
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)

    assert "writable" in failure(gazed(*PUSHED, "--port", 0, "--data-dir", small_disk))


def test_a_store_of_format_1_opens_whole_and_its_model_is_refitted_if_its_method_has_changed(serve, tmp_path):
    shutil.copy(FORMAT_1 / "gazed.sqlite3", tmp_path)
    change(
        tmp_path, "UPDATE models SET info = json_set(info, '$.version', 0), arrays = (SELECT arrays FROM sample_eyes)"
    )
    service = serve(*PUSHED, "--data-dir", tmp_path)
    (model,) = service.call("GET", "/v1/models")

    assert service.call("GET", "/v1/profiles/ada")["screen"]["width_mm"] == 531
    assert [(s["x"], s["y"]) for s in service.call("GET", "/v1/profiles/ada/samples")] == NINE
    assert (model["active"], len(model["validations"][0]["targets"])) == (True, 1)
    assert place(service)[1:] == pytest.approx((0.3, 0.7), abs=0.04)


def test_a_model_file_and_a_store_of_format_1_give_gaze_as_they_are(pushed, tmp_path):
    pushed.call("POST", "/v1/models?activate=true", content=(FORMAT_1 / "model.gazed").read_bytes())
    shutil.copy(FORMAT_1 / "gazed.sqlite3", tmp_path)
    store = Store(tmp_path)
    with closing(store.database):
        gaze = store.models.load(1).gaze(0.0, store.samples.load([1])[0].frames[0], None)

    assert place(pushed)[1:] == pytest.approx((0.3, 0.7), abs=0.04)
    assert len(pushed.call("GET", "/v1/profiles/ada/samples")) == 9
    assert (gaze.x, gaze.y) == pytest.approx(NINE[0], abs=0.04)


def test_nothing_acknowledged_is_lost_to_kill_9_at_random_moments(tmp_path):
    assert crash_repeatedly(tmp_path, kills=3).acknowledged > 0
