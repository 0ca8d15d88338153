"""Time and peak memory of each export of a long recording, beside pandas on the same table.

python -m benchmarks.export
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gazed.files.export.timing import chunks
from gazed.files.recording.archive import Archive
from gazed.files.recording.info import Ending, RecordingInfo
from gazed.files.recording.layout import INFO, TABLES, EventRow, MarkerRow, Row, SampleRow
from gazed.files.recording.writer import RecordingWriter
from gazed.screen import Screen
from gazed.simulator.behaviour import Viewer

RATE_HZ, START_T = 60, 1_800_000_000.0
PANDAS = """import sqlite3, sys, pandas
pandas.read_sql("SELECT * FROM samples", sqlite3.connect(sys.argv[1])).to_csv(sys.argv[2])"""


def rows(hours: float) -> Iterator[Row]:
    """The simulated viewer's gaze, with three fixations and a marker each second."""
    viewer = Viewer(0)
    for seq in range(round(hours * 3600 * RATE_HZ)):
        look, t = viewer.at(seq / RATE_HZ), round(START_T + seq / RATE_HZ, 6)
        place = (round(look.x, 6), round(look.y, 6), round(1920 * look.x, 2), round(1080 * look.y, 2))
        if look.openness < 1:
            yield SampleRow(seq, t, False, "blink", None, None, None, None, None, None, False, 1)
        else:
            yield SampleRow(seq, t, True, None, *place, 30.25, 55.75, False, 1)
        if seq % 20 == 0:
            yield EventRow("fixation", t, t + 0.3, *place, None)
        if seq % RATE_HZ == 0:
            yield MarkerRow(seq, t, t, f"trial {seq // RATE_HZ}")


def record(data_dir: Path, hours: float) -> Path:
    archive = Archive(data_dir)
    writer = RecordingWriter(archive.folder(archive.new_id()))
    screen = Screen(1920, 1080, 530, 300, 600)
    info = RecordingInfo(id=1, profile="p", task="t", started_t=START_T, simulated=True, rig="infrared", screen=screen)
    writer.put(INFO, info)
    for chunk in chunks(rows(hours)):
        writer.append(chunk)
    writer.put(INFO, archive.get(1).model_copy(update={"ended": Ending(reason="stopped")}))
    writer.close()
    return writer.folder / TABLES


def cost(*arguments: object) -> str:
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return f"{usage.ru_utime + usage.ru_stime:5.1f} s of CPU, {usage.ru_maxrss / 1000:5.0f} MB"


def main() -> None:
    for hours in (0.8, 8):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            tables, data = record(folder, hours), ("--data-dir", folder)
            print(f"{hours} hours at {RATE_HZ} Hz: {tables.stat().st_size / 1e6:.0f} MB on the disk")
            print("  CSV   ", cost("-m", "gazed", "export", *data, "--out", folder / "csv"))
            print("  BIDS  ", cost("-m", "gazed", "export", *data, "--format", "bids", "--out", folder / "bids"))
            print("  report", cost("-m", "gazed", "report", 1, *data, "--out", folder / "report.png"))
            print("  pandas", cost("-c", PANDAS, tables, folder / "pandas.csv"))


if __name__ == "__main__":
    main()
