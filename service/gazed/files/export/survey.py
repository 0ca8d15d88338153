"""All that the report shows of a stretch of a recording, in arrays whose size does not depend on its length."""

from collections import defaultdict
from itertools import chain, dropwhile, islice, pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from gazed.arrays import Floats
from gazed.errors import InputError
from gazed.files.export.timing import GAP, Timing, chunks
from gazed.files.recording.reader import Recording

MARGIN = 0.05
"""How far past the screen's edges the report looks, in screen fractions."""
_PLACE_BINS, _TIME_BINS = 220, 900
_MOST_TRACED, _MOST_FIXATIONS, _MOST_MARKERS = 10_000, 100, 300
_SLACK_S = 0.3


class Survey:
    """Times are seconds from the recording's start, and places are screen fractions.

    Attributes:
        heat: (y, x) counts of valid samples, over the screen and its margin.
        over_time: (2, place, time) the same for x, and for y.
        trace: (n, 3) time, x and y of each sample, NaN where gaze is missing; None if there are too many to draw.
        seconds: (time,) how long each reason held in each bin of `edges_s`; `valid` is one of them.
        fixations, markers: the first, and an even choice, if there are too many to draw.
    """

    def __init__(self, recording: Recording, from_s: float | None, to_s: float | None) -> None:
        self.recording = recording
        self.from_s, self.to_s = self._span(from_s, to_s)
        self.edges_s = np.linspace(self.from_s, self.to_s, _TIME_BINS + 1)
        zero_t = recording.info.started_t
        first_t, last_t = zero_t + self.from_s - 1e-6, zero_t + self.to_s + 1e-6
        self.timing = Timing.of(t for t in recording.times() if first_t <= t <= last_t)

        self.samples = self.valid_samples = 0
        self.heat = np.zeros((_PLACE_BINS, _PLACE_BINS))
        self.over_time = np.zeros((2, _PLACE_BINS, _TIME_BINS))
        self.seconds: dict[str, Floats] = defaultdict(lambda: np.zeros(_TIME_BINS))
        self.trace: Floats | None = np.empty((0, 3))
        within = takewhile(lambda row: row.t <= last_t, dropwhile(lambda row: row.t < first_t, recording.samples()))
        for chunk in chunks(pairwise(chain(within, [None]))):
            rows = [(row.t, after.t if after else np.inf, row.x, row.y) for row, after in chunk if row]
            reasons = np.array([row.reason or "valid" for row, _ in chunk if row])
            self._add(np.array(rows, dtype=float) - [zero_t, zero_t, 0, 0], reasons)

        fixations = (e for e in recording.events() if e.type == "fixation" and first_t <= e.start_t <= last_t)
        self.fixations = list(islice(fixations, _MOST_FIXATIONS))
        self.fixation_count = len(self.fixations) + sum(1 for _ in fixations)
        self.marker_count = sum(first_t <= marker.t <= last_t for marker in recording.markers())
        markers = (marker for marker in recording.markers() if first_t <= marker.t <= last_t)
        self.markers = list(islice(markers, 0, None, self.marker_count // (_MOST_MARKERS + 1) + 1))

    def _span(self, from_s: float | None, to_s: float | None) -> tuple[float, float]:
        """By default the samples' own, unless the camera was silent at either end."""
        info = self.recording.info
        first_s, last_s = self.recording.first_t - info.started_t, self.recording.last_t - info.started_t
        start_s = first_s if first_s < _SLACK_S else 0.0
        end_s = max(last_s if last_s > info.duration_s - _SLACK_S else info.duration_s, start_s + 0.001)
        start_s, end_s = start_s if from_s is None else from_s, min(end_s, np.inf if to_s is None else to_s)
        if not start_s < end_s:
            raise InputError(f"Recording {info.id} lasts {info.duration_s:.1f} s. Choose a stretch within that.")
        return start_s, end_s

    def _add(self, rows: Floats, reasons: NDArray[np.str_]) -> None:
        """`rows` is (n, 4): each sample's time, the next one's, and its x and y."""
        t, next_t, x, y = rows.T
        valid, screen = reasons == "valid", (-MARGIN, 1 + MARGIN)
        self.samples, self.valid_samples = self.samples + len(t), self.valid_samples + int(valid.sum())
        self.heat += np.histogram2d(y[valid], x[valid], _PLACE_BINS, (screen, screen))[0]
        for counts, place in zip(self.over_time, (x, y), strict=True):
            counts += np.histogram2d(place[valid], t[valid], counts.shape, (screen, (self.from_s, self.to_s)))[0]

        # A sample lasts until the next, or for one interval if a gap follows.
        gap = (next_t - t) * self.timing.rate_hz > GAP
        end = np.where(gap, t + 1 / self.timing.rate_hz, next_t)
        for reason in np.unique(reasons):
            lasts_s = np.where(reasons == reason, end - t, 0)
            so_far_s = np.column_stack([lasts_s.cumsum() - lasts_s, lasts_s.cumsum()]).ravel()
            self.seconds[str(reason)] += np.diff(np.interp(self.edges_s, np.column_stack([t, end]).ravel(), so_far_s))

        if self.trace is not None and self.samples <= _MOST_TRACED:
            broken_at_gaps = np.insert(rows[:, [0, 2, 3]], np.flatnonzero(gap) + 1, np.nan, axis=0)
            self.trace = np.vstack([self.trace, broken_at_gaps])
        else:
            self.trace = None
