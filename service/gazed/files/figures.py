"""The two papers' figures, drawn from a user's own data."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gazed.arrays import Floats
from gazed.errors import InputError
from gazed.eyes import Eyes
from gazed.files.output import replacing
from gazed.rigs.marking import in_patch
from gazed.rigs.pupils import Pupil
from gazed.screen import Screen

BLUE, _SKY, ORANGE = "#0072b2", "#56b4e9", "#d55e00"


def plot_errors(targets_px: Floats, estimates_px: Floats, screen: Screen, path: Path) -> None:
    """Figure 3c of Tan, Kriegman and Ahuja (2002): lines from (n, 2) targets to those estimates not NaN."""
    known = np.isfinite(estimates_px).all(axis=1)
    targets_px, estimates_px = targets_px[known], estimates_px[known]
    figure = Figure((9, 6), layout="compressed")
    axes = figure.subplots()
    axes.add_patch(Rectangle((0, 0), screen.width_px, screen.height_px, fill=False, color="0.75"))
    axes.add_collection(
        LineCollection(list(np.stack([targets_px, estimates_px], axis=1)), colors="0.5", linewidths=0.7)
    )
    axes.plot(*targets_px.T, "+", color=BLUE, label="target")
    axes.plot(*estimates_px.T, ".", color=ORANGE, label="estimate")
    axes.set(aspect="equal", xlabel="x (px)", ylabel="y (px)", title=_summary(estimates_px - targets_px, screen))
    axes.invert_yaxis()
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    save_figure(figure, path)


def plot_eyes(eyes: Eyes, pupils: Sequence[Pupil], times_s: Floats, offsets: Floats, path: Path) -> None:
    """Figures 3 and 4 of Betke and Kawai (1999): the learned ring on one frame's eyes, and the offset over time.

    `offsets` is (n, 2) in eye radii, and NaN where the eyes were shut or lost.
    """
    figure = Figure((9, 6.5), layout="constrained")
    rows = figure.add_gridspec(2, 1)
    columns = rows[0].subgridspec(1, len(pupils))
    for eye, pupil in enumerate(pupils):
        axes = figure.add_subplot(columns[eye])
        axes.imshow(eyes.patches[eye], cmap="gray")
        axes.plot(*in_patch(eyes, eye, pupil.ring).T, ".", color=_SKY, markersize=4, label="units")
        axes.plot(*in_patch(eyes, eye, pupil.eye_centre), "+", color=_SKY, markersize=12, label="eye centre")
        axes.plot(*in_patch(eyes, eye, pupil.pupil), "o", color=ORANGE, label="pupil")
        axes.set_axis_off()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)

    axes = figure.add_subplot(rows[1])
    series = [(offsets[:, 0], BLUE, "to the picture's right"), (offsets[:, 1], ORANGE, "down")]
    for values, colour, label in [*series, (np.hypot(*offsets.T), "0.3", "distance")]:
        axes.plot(times_s, values, ".-", color=colour, linewidth=0.8, markersize=2, label=label)
    axes.set(xlabel="time (s)", ylabel="pupil from eye centre (eye radii)")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    save_figure(figure, path)


def _summary(errors_px: Floats, screen: Screen) -> str:
    if not len(errors_px):
        return "No estimates"
    degrees = screen.mean_error_deg(errors_px)
    angle = "" if degrees is None else f" ({degrees:.2f}°)"
    return f"Mean error {np.linalg.norm(errors_px, axis=1).mean():.1f} px{angle} over {len(errors_px)} estimates"


def save_figure(figure: Figure, path: Path) -> None:
    if path.suffix.lower().lstrip(".") not in figure.canvas.get_supported_filetypes():
        raise InputError(f"Cannot tell a picture's format from the name {path}. End it in .png, .svg or .pdf.")
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=130, bbox_inches="tight")
