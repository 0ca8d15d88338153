"""`gazed fit`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gazed.cli.options import INPUT, OUTPUT, keep_inputs, method_option, rig_options, screen_options

if TYPE_CHECKING:
    from gazed.estimators import MethodName
    from gazed.rigs.rig import RigSettings
    from gazed.screen import Screen


@click.command()
@click.argument("table", metavar="SAMPLES.csv", type=INPUT)
@screen_options(required=True)
@rig_options
@method_option
@click.option("--out", type=OUTPUT, required=True, help="The model file to write.")
def fit(
    table: Path, screen: Screen, rig: RigSettings | None, networks: Path | None, method: MethodName, out: Path
) -> None:
    """Fit a model to pictures with known targets.

    SAMPLES.csv has the columns path, x_px and y_px, and path_right for a second eye crop.
    """
    from gazed.cli.samples import in_words, load_samples, name_lines
    from gazed.files.model_file import ModelFile, write_model
    from gazed.model.fitting import fit_model
    from gazed.rigs.rig import RigSettings

    keep_inputs([table], [out])
    rig = rig or RigSettings()
    samples = load_samples(table, screen, rig, networks)
    model = fit_model(samples, method, rig, screen)
    write_model(out, ModelFile(model, samples))
    info = model.info
    click.echo(f"Fitted {method} to {len(samples)} samples of {info.fitted_on.targets} targets, and wrote {out}.")
    click.echo(f"Error on left-out targets: {in_words(info.error)}.")
    if info.set_aside:
        click.echo(f"Set aside, as the target looks wrong: {name_lines([sample.id for sample in info.set_aside])}.")
    if not info.error.beats_guessing:
        click.echo("That is no better than guessing. Check that each row's target belongs to its picture.", err=True)
