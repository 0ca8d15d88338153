import csv
import io
import re
import shutil
import subprocess

import pandas as pd
import pytest

from gazed.files.export.tables import write_table
from gazed.files.recording.layout import EventRow
from recorded import START_T, markers, record, sample

AWKWARD = ["7", 'say "hi", twice', "two\nlines", "a\rb", "naïve 視線 👁", "NA", "007", "1/2", "true", "", "a\\", "x\0y"]
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1", "a;=1+1", "a\n=1+1", 'a;"=1+1"', "1;-2"]


def export(tmp_path, rows, name="gaze.csv", **facts):
    write_table(*record(tmp_path, rows, **facts), name, tmp_path / name)
    return tmp_path / name


@pytest.fixture
def awkward(tmp_path):
    """Readers guess types from the first rows: here those have no gaze, and their only marker is a number."""
    rows = [sample(seq, reason="uncalibrated" if seq < 150 else None) for seq in range(300)]
    timed = [(0.1, AWKWARD[0]), *((5.01 + number / 10, text) for number, text in enumerate(AWKWARD[1:]))]
    return export(tmp_path, rows + markers(*timed))


def test_pandas_reads_numbers_as_numbers_and_every_marker_as_text(awkward):
    table = pd.read_csv(awkward)

    assert list(table.seq) == list(range(300))
    assert table.valid.dtype == bool
    assert table.x_px[:150].isna().all()
    assert list(table.x_px[150:]) == [sample(seq).x_px for seq in range(150, 300)]
    assert list(table.t) == pytest.approx([sample(seq).t for seq in range(300)], abs=1e-6, rel=0)
    assert [text.removeprefix("'") for text in table.marker.dropna()] == [*AWKWARD[:-1], "x\ufffdy"]


def test_pymovements_reads_it_as_it_is(awkward):
    import pymovements

    gaze = pymovements.gaze.from_csv(awkward, time_column="t", time_unit="s", pixel_columns=["x_px", "y_px"])

    assert len(gaze.samples) == 300
    assert gaze.samples["pixel"][299].to_list() == [sample(299).x_px, sample(299).y_px]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_reads_it_as_it_is(awkward):
    script = 'd <- read.csv(commandArgs(TRUE)); cat(nrow(d), class(d$x_px), class(d$valid), sum(d$marker != ""))'

    run = subprocess.run(["Rscript", "-e", script, awkward], capture_output=True, text=True)

    assert (run.stdout, run.stderr) == (f"300 numeric logical {len(AWKWARD)}", "")


@pytest.mark.parametrize("name", ["gaze.csv", "markers.csv"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_whatever_a_spreadsheet_splits_on(tmp_path, name, delimiter):
    rows = [*map(sample, range(30)), *markers(*((number / 15, text) for number, text in enumerate(FORMULAS)))]

    text = export(tmp_path, rows, name).read_bytes().decode()

    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)]


def test_the_apostrophes_can_be_taken_out_again(tmp_path):
    texts = [*FORMULAS, "'quoted'", "it's", "a;'b", "7", "trial 1"]

    table = pd.read_csv(export(tmp_path, markers(*enumerate(texts)), "markers.csv"))

    assert list(table.text.str.replace(r"(^|[;\t\r\n])'", r"\1", regex=True)) == texts
    assert table.text.iloc[-1] == "trial 1"


def test_a_marker_stands_beside_the_first_sample_at_or_after_the_time_that_was_meant(tmp_path):
    timed = [(0.2, "on a sample"), (9, "after the end"), (0.11, "came late"), (0.12, "same frame"), (-1, "before")]

    table = pd.read_csv(export(tmp_path, [*map(sample, range(10)), *markers(*timed)]))

    assert table.marker.dropna().to_dict() == {
        0: "before",
        4: "came late | same frame",
        6: "on a sample",
        9: "after the end",
    }


def test_events_are_cut_at_the_ends_and_a_fixation_comes_once(tmp_path):
    def fixation(start_s, end_s):
        return EventRow("fixation", START_T + start_s, end_s and START_T + end_s, 0.5, 0.25, None, None, None)

    events = [fixation(-1, 0.5), fixation(1, None), fixation(1, 1.5), fixation(2, None)]

    table = pd.read_csv(export(tmp_path, [*map(sample, range(91)), *events], "events.csv"))

    assert list(table.start_t - START_T) == [0, 1, 2]
    assert list(table.duration_s) == [0.5, 0.5, 1]
    assert set(zip(table.x_px, table.y_px, strict=True)) == {(960, 270)}


def test_with_no_screen_the_pixels_stay_empty(tmp_path):
    rows = [sample(0)._replace(x_px=None, y_px=None)]

    table = pd.read_csv(export(tmp_path, rows, screen=None))

    assert table.x.notna().all()
    assert table.x_px.isna().all()
