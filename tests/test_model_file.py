import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gazed.errors import GazedError, InputError, LimitError
from gazed.files.model_file import ModelFile, read_model, write_model

FUZZ = settings(
    derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.gazed"
    write_model(path, read_model(Path(__file__).with_name("format1") / "model.gazed"))
    return path


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rezipped(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return path


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def first_gaze(content: ModelFile):
    gaze = content.model.gaze(0.0, content.samples[0].frames[0], content.model.info.screen, still=True)
    return gaze.x, gaze.y


def test_a_file_holds_only_json_and_plain_arrays_and_gives_the_same_gaze_when_zipped_again(original, tmp_path):
    content = members(original)

    assert json.loads(content.pop("model.json"))["format"] == 1
    assert all(np.load(io.BytesIO(data), allow_pickle=False).dtype.kind in "biuf" for data in content.values())
    assert first_gaze(read_model(rezipped(tmp_path / "m", members(original)))) == first_gaze(read_model(original))


def test_a_newer_format_is_refused(original, tmp_path):
    with pytest.raises(InputError, match="Upgrade gazed"):
        read_model(rezipped(tmp_path / "m", members(original) | {"model.json": '{"format": 2}'}))


def test_a_pickle_is_never_loaded(original, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        read_model(rezipped(tmp_path / "m", members(original) | {"fit/extra.npy": npy(np.array([{}], dtype=object))}))


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_before_it_is_unpacked(original, tmp_path):
    with pytest.raises(LimitError, match="unpacks to"):
        read_model(rezipped(tmp_path / "m", members(original) | {"fit/extra.npy": bytes(100_000_000)}))


@FUZZ
@given(st.data())
def test_a_file_with_changed_bytes_is_refused_or_gives_the_same_gaze(original, tmp_path, data):
    damaged = bytearray(original.read_bytes())
    place = st.integers(0, len(damaged) - 1) | st.integers(-1500, 200)
    for index, value in data.draw(st.lists(st.tuples(place, st.integers(0, 255)), min_size=1, max_size=3)):
        damaged[index] = value
    (tmp_path / "m").write_bytes(damaged)
    try:
        content = read_model(tmp_path / "m")
    except GazedError:
        return
    assert first_gaze(content) == first_gaze(read_model(original))


_ARRAYS = st.builds(np.full, st.lists(st.integers(0, 3), max_size=4), st.sampled_from([0, -1, 1.5, np.nan, "x", True]))
_VALUES = st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(st.integers(-1, 1), max_size=3)


@FUZZ
@given(st.data())
def test_a_file_with_a_wrong_member_or_field_is_refused_or_gives_finite_gaze(original, tmp_path, data):
    content = members(original)
    name = data.draw(st.sampled_from(sorted(content)) | st.just("model.json"))
    if name == "model.json":
        node = manifest = json.loads(content[name])
        while True:
            key = data.draw(st.sampled_from(sorted(node) if isinstance(node, dict) else range(len(node))))
            if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 4))):
                break
            node = node[key]
        node[key] = data.draw(_VALUES)
        content[name] = json.dumps(manifest)
    else:
        content[name] = npy(data.draw(_ARRAYS))
    try:
        opened = read_model(rezipped(tmp_path / "m", content))
    except GazedError:
        return
    assert np.isfinite(first_gaze(opened)).all()
    assert opened.model.gaze(0.0, opened.samples[0].frames[0], None).t == 0
