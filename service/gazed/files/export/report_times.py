"""The report's charts of time: gaze with the markers, data loss and frame intervals."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from gazed.arrays import Floats
from gazed.files.export.survey import MARGIN, Survey
from gazed.files.figures import BLUE, ORANGE

_NO_FRAME = "no frame"
_COLOURS = {"blink": "#e69f00", "no_face": ORANGE, "uncalibrated": "#56b4e9", _NO_FRAME: "0.3"}
_OTHER_COLOUR, _MARKER_COLOUR = "#cc79a7", "#007a59"
_LABELS_ACROSS, _LABEL_CHARACTERS = 45, 22


def draw_over_time(figure: SubFigure, survey: Survey) -> None:
    *charts, strip = figure.subplots(3, sharex=True, height_ratios=[4, 4, 1])
    screen = survey.recording.info.screen
    unit_s, unit = (1, "seconds") if survey.to_s - survey.from_s < 600 else (60, "minutes")
    span = (survey.from_s / unit_s, survey.to_s / unit_s)
    times = [(marker.t - survey.recording.info.started_t) / unit_s for marker in survey.markers]
    for index, (axes, size) in enumerate(zip(charts, screen.size_px if screen else (1, 1), strict=True)):
        limits = ((1 + MARGIN) * size, -MARGIN * size)
        if survey.trace is None:
            density = np.sqrt(survey.over_time[index])
            axes.imshow(density, "Blues", extent=(*span, *limits), aspect="auto", vmin=0, vmax=0.7 * density.max() or 1)
        else:
            axes.plot(survey.trace[:, 0] / unit_s, survey.trace[:, 1 + index] * size, color=BLUE, linewidth=0.9)
        length = 1 if len(times) <= _LABELS_ACROSS else 0.06
        axes.vlines(times, 1 - length, 1, _MARKER_COLOUR, linewidth=0.7, transform=axes.get_xaxis_transform())
        axes.set(ylim=limits if index else limits[::-1], ylabel=f"{'xy'[index]} ({'px' if screen else 'screens'})")
    longest = _label_markers(charts[0], survey, times, span)
    some = f", {len(times)} of them drawn" if len(times) < survey.marker_count else ""
    title = f"Gaze over time, with {survey.marker_count:,} marker{'s' * (survey.marker_count != 1)}{some}"
    charts[0].set_title(title, pad=10 + 2.8 * longest)
    below = np.zeros(len(survey.edges_s) - 1)
    for reason, share in _lost(survey).items():
        colour = _COLOURS.get(reason, _OTHER_COLOUR)
        strip.stairs(below + share, survey.edges_s / unit_s, baseline=below, fill=True, color=colour, linewidth=0)
        below = below + share
    strip.set(xlim=span, ylim=(0, 1), yticks=[0, 1], yticklabels=["0%", "100%"], ylabel="lost", xlabel=unit)


def draw_loss(axes: Axes, survey: Survey) -> None:
    percent = {"blink": 0.0, "no_face": 0.0} | {reason: 100 * share.mean() for reason, share in _lost(survey).items()}
    colours = [_COLOURS.get(reason, _OTHER_COLOUR) for reason in percent]
    bars = axes.barh([reason.replace("_", " ") for reason in percent], list(percent.values()), 0.6, color=colours)
    axes.bar_label(bars, fmt="{:.1f}%", padding=3)
    axes.set(title=f"Data loss: {sum(percent.values()):.1f}%", xlabel="% of the time")
    axes.set(xlim=(0, 1.25 * max(*percent.values(), 8)), ylim=(len(percent) - 0.4, -0.6))


def draw_intervals(axes: Axes, survey: Survey) -> None:
    timing = survey.timing
    axes.set(title="Frame timing", xlabel="ms between frames", ylabel="frames")
    if not timing.counts.any():
        return
    usual_ms = 1000 / timing.rate_hz
    # Centred on the usual interval. Longer gaps gather in the last bar.
    edges_ms = usual_ms * (np.arange(50) + 0.5) / 14
    intervals_ms = np.clip(1000 * timing.means_s, edges_ms[0], edges_ms[-1])
    axes.hist(intervals_ms, edges_ms.tolist(), weights=timing.counts, color=BLUE)
    axes.set_yscale("log")
    axes.set(title=f"Frame timing: {timing.rate_hz:.1f} Hz", ylim=(0.6, 3 * timing.counts.sum()))
    axes.yaxis.set(major_formatter="{x:,.0f}", minor_formatter="")
    facts = [
        f"median {1000 * timing.quantile_s(0.5):.1f} ms",
        f"99% within {1000 * timing.quantile_s(0.99):,.1f} ms",
        f"longest {1000 * timing.longest_s:,.1f} ms",
        f"{timing.gaps:,} gap{'s' * (timing.gaps != 1)}",
    ]
    axes.text(1, 0.98, "\n".join(facts), transform=axes.transAxes, ha="right", va="top")


def _lost(survey: Survey) -> dict[str, Floats]:
    """For each reason, the (time,) share of each bin that it cost."""
    shares = {reason: seconds / np.diff(survey.edges_s) for reason, seconds in sorted(survey.seconds.items())}
    shares[_NO_FRAME] = np.clip(1 - sum(shares.values(), np.zeros(len(survey.edges_s) - 1)), 0, 1)
    return {reason: share for reason, share in shares.items() if reason != "valid"}


def _label_markers(axes: Axes, survey: Survey, times: list[float], span: tuple[float, float]) -> int:
    """Label those for which there is room, and give the longest label's length."""
    free_from, longest = -np.inf, 0
    for t, marker in zip(times, survey.markers, strict=True):
        if t >= free_from:
            text = "".join(letter if letter.isprintable() else " " for letter in marker.text[: _LABEL_CHARACTERS + 1])
            text = text if len(text) <= _LABEL_CHARACTERS else text[: _LABEL_CHARACTERS - 1] + "…"
            label = axes.text(t, 1.02, text, transform=axes.get_xaxis_transform(), color=_MARKER_COLOUR, size=7.5)
            label.set(rotation=40, rotation_mode="anchor")
            free_from, longest = t + (span[1] - span[0]) / _LABELS_ACROSS, max(longest, len(text))
    return longest
