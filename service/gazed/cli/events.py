"""`gazed events`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gazed.cli.options import INPUT, OUTPUT, keep_inputs, screen_options

if TYPE_CHECKING:
    from gazed.screen import Screen


@click.command()
@click.argument("table", metavar="GAZE.csv", type=INPUT)
@screen_options(required=True)
@click.option("--out", type=OUTPUT, required=True, help="The list of events to write.")
def events(table: Path, screen: Screen, out: Path) -> None:
    """Find fixations and saccades in any tracker's gaze.

    GAZE.csv has the columns t (seconds), x_px and y_px, with empty cells where gaze was lost.
    Rows whose reason is "blink" become blinks.
    """
    from itertools import groupby

    from tqdm import tqdm

    from gazed.events import Event
    from gazed.files.lists import read_gaze
    from gazed.files.results import write_events
    from gazed.signals.fixations import FixationDetector

    keep_inputs([table], [out])
    times, points_px, reasons = read_gaze(table)
    detector = FixationDetector()
    rows = zip(reasons, times.tolist(), *points_px.T.tolist(), strict=True)
    progress = tqdm(rows, "Finding events", len(times), unit=" samples", delay=0.5, disable=None)
    found: list[Event] = []
    for closed, run in groupby(progress, key=lambda row: row[0] == "blink"):
        if closed:
            closed_times = [t for _, t, *_ in run]
            found += [*detector.finish(), Event("blink", closed_times[0], closed_times[-1])]
        else:
            found += (event for _, *sample in run for event in detector.update(*sample))
    found += detector.finish()
    click.echo(f"Wrote {write_events(out, found, screen)} events to {out}.")
