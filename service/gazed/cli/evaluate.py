"""`gazed evaluate`"""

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
@click.option("--plot", type=OUTPUT, help="Draw each target and its estimate, as PNG, SVG or PDF.")
def evaluate(
    table: Path, screen: Screen, rig: RigSettings | None, networks: Path | None, method: MethodName, plot: Path | None
) -> None:
    """Measure a method by leaving out one target at a time.

    As in Tan et al. (2002), the error is given for all targets, and for those inside the two outer hulls.
    """
    import numpy as np

    from gazed.cli.samples import in_words, load_samples, name_lines
    from gazed.estimators.hulls import peripheral
    from gazed.model.error import mean_error, scored_rows, target_weights
    from gazed.model.fitting import fit_examples
    from gazed.rigs.rig import RigSettings

    keep_inputs([table], [plot])
    samples = load_samples(table, screen, rig or RigSettings(), networks)
    examples, fit = fit_examples(samples, method, screen)
    errors_px = fit.left_out_px - examples.targets_px
    scored, estimated = scored_rows(fit), np.isfinite(errors_px).all(axis=1)
    subsets = {"All targets": estimated, "Without the two outer hulls": estimated & ~peripheral(examples.targets_px)}
    if fit.set_aside.any():
        lines = [samples[row].id for row in examples.samples[fit.set_aside]]
        subsets[f"Without {name_lines(lines)}, where the target looks wrong"] = scored
    click.echo(f"Mean error of {method}, leaving out one target at a time")
    for name, rows in subsets.items():
        groups = examples.groups[rows]
        result = (
            in_words(mean_error(errors_px[rows], screen, target_weights(groups))) if rows.any() else "none are left"
        )
        click.echo(f"{name}: {result} ({len(np.unique(groups))} targets)")
    if plot:
        from gazed.files.figures import plot_errors

        plot_errors(examples.targets_px[estimated], fit.left_out_px[estimated], screen, plot)
