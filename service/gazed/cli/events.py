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
    rows = zip(times.tolist(), *points_px.T.tolist(), strict=True)
    progress = tqdm(rows, "Finding events", len(times), unit=" samples", delay=0.5, disable=None)
    found = [event for row in progress for event in detector.update(*row)] + detector.finish()
    for reason, run in groupby(range(len(times)), key=reasons.__getitem__):
        if reason == "blink":
            closed = list(run)
            found.append(Event("blink", float(times[closed[0]]), float(times[closed[-1]])))
    click.echo(f"Wrote {write_events(out, found, screen)} events to {out}.")
