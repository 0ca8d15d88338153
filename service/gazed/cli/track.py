"""`gazed track`"""

from __future__ import annotations

from collections import Counter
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
@click.option("--eyes", is_flag=True, help="Add pupils, eye centres and a coarse direction, which need no model.")
@click.option("--eye-model", type=INPUT, help="A picture like the frames, of eyes looking ahead. Implies --eyes.")
@click.option(
    "--eye-ellipse",
    type=float,
    nargs=4,
    metavar="X Y A B",
    help="Mark the eye in --eye-model yourself: its pupil's centre and its half axes, in pixels.",
)
@click.option("--plot", type=OUTPUT, help="Draw the learned ring, and the pupil's offset over time. Implies --eyes.")
@click.option("--events", type=OUTPUT, help="Also write a video's blinks, fixations and saccades.")
@click.option("--out", type=OUTPUT, required=True, help="The gaze list to write: a row for each frame.")
def track(
    source: Path,
    model_path: Path | None,
    rig: RigSettings | None,
    networks: Path | None,
    eyes: bool,
    eye_model: Path | None,
    eye_ellipse: tuple[float, float, float, float] | None,
    plot: Path | None,
    events: Path | None,
    out: Path,
) -> None:
    """Track gaze in a video, or in a list of unrelated stills.

    IMAGES.csv has the column path, and path_right for a second eye crop.
    """
    from gazed.cli.tracking import EyePlot, is_list, pupil_finder, readings, rig_for
    from gazed.files.model_file import read_model
    from gazed.files.results import EYE_COLUMNS, GAZE_COLUMNS, csv_writer, eye_cells, gaze_row, write_events
    from gazed.pipeline import Pipeline
    from gazed.rigs import make_rig

    if events and is_list(source):
        raise click.UsageError("--events needs a video: unrelated stills have no events.")
    if eye_ellipse and not eye_model:
        raise click.UsageError("--eye-ellipse marks the eye in a picture. Name it with --eye-model.")
    keep_inputs([source, model_path, eye_model], [out, events, plot])
    model = read_model(model_path).model if model_path else None
    screen, rig = model.info.screen if model else None, rig_for(model, rig)
    pipeline = Pipeline(make_rig(rig, networks))
    pipeline.use(model, screen)
    if eyes := bool(eyes or eye_model or plot):
        pipeline.pupil_finder = pupil_finder(eye_model, eye_ellipse, rig, networks)

    found, figure = [], EyePlot()
    reasons: Counter[str | None] = Counter()
    with csv_writer(out, GAZE_COLUMNS + EYE_COLUMNS * eyes) as writer:
        for number, reading in enumerate(readings(source, pipeline, rig, networks)):
            writer.writerow(gaze_row(number, reading.gaze) + (eye_cells(reading) if eyes else []))
            reasons[reading.gaze.reason] += 1
            found += reading.events if events else []
            if plot:
                figure.add(reading)
    frames, seen = reasons.total(), reasons.total() - reasons["no_face"]
    click.echo(f"Wrote {frames} rows to {out}; the {rig.name} rig found eyes in {seen}.", err=True)
    if model and (lost := [f"{count} {reason}" for reason, count in reasons.most_common() if reason]):
        click.echo(f"Rows without gaze, by reason: {', '.join(lost)}.", err=True)
    if events:
        write_events(events, found + pipeline.finish(), screen)
    if plot:
        figure.save(plot)
