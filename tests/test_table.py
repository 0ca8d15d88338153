import numpy as np
import pytest

from gazed.errors import InputError
from gazed.files.lists import read_gaze, read_samples
from gazed.screen import Screen

SCREEN = Screen(1920, 1080)


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "my eyes").mkdir()
    for name in ("a.png", "b, c.png"):
        (tmp_path / "my eyes" / name).touch()

    def save(content):
        (tmp_path / "list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "list.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        'path,x_px,y_px\nmy eyes/a.png,96.5,54\n"my eyes/b, c.png",1824,1026\n',
        '\ufeffpath,x_px,y_px\r\nmy eyes/a.png,96.5,54\r\n"my eyes/b, c.png",1824,1026',
        "sep=;\npath;x_px;y_px\nmy eyes/a.png;96,5;54\nmy eyes/b, c.png;1.824;1 026\n",
        "path\tx_px\ty_px\rmy eyes/a.png\t9.65E+01\t54\rmy eyes/b, c.png\t1,824\t1026.0\r",
        'Title,,\n\n Y_PX , Path ,X px,note\n54 , my eyes/a.png , 96.5,hm\n,,,\n\n1026, "my eyes/b, c.png",1824,,\n',
        'path,x_px,y_px\nmy eyes\\a.png,"96,5",54\n".\\my eyes\\b, c.png",1824,1026\n',
    ],
    ids=["clean", "windows", "german", "tabs", "untidy", "backslashes"],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(saved, text):
    stills, targets = read_samples(saved(text), SCREEN)

    assert [path.name for path in stills.paths] == ["a.png", "b, c.png"]
    assert targets * SCREEN.size_px == pytest.approx(np.array([[96.5, 54], [1824, 1026]]))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("path;x_px;y_px\nmy eyes/a.png;1.824;54\n", "line 2: x_px '1.824' may have a decimal mark or a thousands"),
        ("path,x_px,y_px\nmy eyes/a.png,96,5,54\n", "line 2 has more cells"),
        ("path;x_px;y_px\nmy eyes/a.png;96,5;54.5\n", "'54.5' is not a number"),
        ("path,x_px,y_px\nmy eyes/a.png,96,\n", "line 2: y_px '' is missing"),
        ("path,x_px,y_px\nmy eyes/a.png,1e999,5\n", "too large"),
        ("path,x_px,y_px\nC:\\study\\a.png,96,54\n", "drive"),
        ("path,x_px,y_px\nnone.png,96,54\n", "'none.png' is not a file"),
        ("path,x_px,x_px,y_px\nmy eyes/a.png,1,2,3\n", "two columns named x_px"),
        ("path,x,y\nmy eyes/a.png,96,54\n", "no header row"),
        ("path,x_px,y_px\n", "no rows"),
        ("path,x_px,y_px\n".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_an_ambiguous_or_broken_list_is_refused_with_the_cause(saved, content, says):
    with pytest.raises(InputError, match=says):
        read_samples(saved(content), SCREEN)


def test_gaze_may_have_gaps_zeros_for_lost_samples_and_repeated_rows(saved):
    times, points_px, _ = read_gaze(saved("t,x_px,y_px\n0.998,1,-\uff12\n1.002,,\n1.002,,\n1.004,NA,nan\n1.006,0,0\n"))

    assert times.tolist() == [0.998, 1.002, 1.004, 1.006]
    assert points_px[0].tolist() == [1, -2]
    assert np.isnan(points_px[1:]).all()


@pytest.mark.parametrize(
    ("rows", "says"),
    [("0.5,1,2\n0.4,1,2", r"line 3: t '0\.4' is earlier"), ("0,1,2\n2,1,2", "seconds"), ("0,1,\n0.1,1,", "only one")],
)
def test_gaze_out_of_order_in_milliseconds_or_without_a_coordinate_is_refused(saved, rows, says):
    with pytest.raises(InputError, match=says):
        read_gaze(saved(f"t,x_px,y_px\n{rows}\n"))
