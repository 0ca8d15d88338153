"""`gazed track`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gazed.cli.options import INPUT, OUTPUT, keep_inputs, rig_options

if TYPE_CHECKING:
    from gazed.rigs.rig import RigSettings


@click.command()
@click.argument("source", metavar="VIDEO|IMAGES.csv", type=INPUT)
@click.option("--model", "model_path", type=INPUT, help="A model file. Without one there is no gaze.")
@rig_options
@click.option("--events", type=OUTPUT, help="Also write a video's blinks, fixations and saccades.")
@click.option("--out", type=OUTPUT, required=True, help="The gaze list to write: a row for each frame.")
def track(
    source: Path,
    model_path: Path | None,
    rig: RigSettings | None,
    networks: Path | None,
    events: Path | None,
    out: Path,
) -> None:
    """Track gaze in a video, or in a list of unrelated stills."""
    from tqdm import tqdm

    from gazed.files.lists import read_images
    from gazed.files.model_file import read_model
    from gazed.files.results import GAZE_COLUMNS, csv_writer, gaze_row, write_events
    from gazed.files.video import Video
    from gazed.pipeline import Pipeline
    from gazed.rigs import make_rig
    from gazed.rigs.rig import RigSettings

    keep_inputs([source, model_path], [out, events])
    model = read_model(model_path).model if model_path else None
    screen = model.info.screen if model else None
    pipeline = Pipeline(make_rig(model.info.rig if model else rig or RigSettings(), networks))
    pipeline.use(model, screen)
    stills = source.suffix.lower() in (".csv", ".tsv", ".txt")
    frames = read_images(source) if stills else Video.from_file(source)
    found = []
    with csv_writer(out, GAZE_COLUMNS) as writer:
        for number, frame in enumerate(tqdm(frames, "Tracking", unit=" frames", delay=0.5, disable=None)):
            reading = pipeline.read_still(frame) if stills else pipeline.read(frame)
            writer.writerow(gaze_row(number, reading.gaze))
            found += reading.events
    if events:
        write_events(events, found + pipeline.finish(), screen)
