"""Fixations against the human coders of the Lund recordings, beside pymovements if it is installed."""

import time
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from gazed.arrays import Flags, Floats
from gazed.events import Event
from gazed.signals.fixations import FixationDetector

RATES_HZ = (500, 60, 30)
PX_PER_DEG = 31.5
PEER_THRESHOLDS_DEG_S = (10, 15, 20, 30, 45)


@dataclass
class Recording:
    """Gaze, with the samples that coders MN and RA each took for fixations."""

    times: Floats
    points_px: Floats
    by_mn: Flags
    by_ra: Flags


def read_lund(data: Path, rate_hz: float) -> list[Recording]:
    """The recordings of Larsson, Nyström and Stridh (2013), keeping every n-th sample to come near a rate."""
    recordings = []
    for path in sorted((data / "lund2013").glob("*_MN.mat")):
        mn, ra = (loadmat(path.with_name(f"{path.name[:-6]}{by}.mat"))["ETdata"]["pos"][0, 0] for by in ("MN", "RA"))
        every = max(1, round(1e6 / np.median(np.diff(mn[:, 0])) / rate_hz))
        count = min(len(mn), len(ra))  # One file ends in two empty rows.
        mn, ra = mn[:count:every], ra[:count:every]
        points_px = np.where(mn[:, 3:5].any(axis=1, keepdims=True), mn[:, 3:5], np.nan)
        recordings.append(Recording(mn[:, 0] / 1e6, points_px, mn[:, 5] == 1, ra[:, 5] == 1))
    return recordings


def find_events(times: Floats, points_px: Floats) -> list[Event]:
    detector = FixationDetector()
    events = [event for row in np.column_stack([times, points_px]).tolist() for event in detector.update(*row)]
    return [event for event in events + detector.finish() if event.end_t is not None]


def fixation_kappa(recordings: list[Recording]) -> float:
    found = [covered(one.times, find_events(one.times, one.points_px), "fixation") for one in recordings]
    return _kappa(recordings, found)


def pymovements_kappa(recordings: list[Recording], velocity: str, threshold_deg_s: float) -> float:
    """The same for pymovements' I-VT, with one of its ways to take a velocity."""
    from pymovements.events import ivt
    from pymovements.transforms.numpy import pos2vel

    found = []
    for one in recordings:
        rate_hz = 1 / np.median(np.diff(one.times))
        velocities = pos2vel(one.points_px / PX_PER_DEG, sampling_rate=rate_hz, method=velocity)
        table = ivt(velocities, minimum_duration=round(0.04 * rate_hz), velocity_threshold=threshold_deg_s).frame
        events = [Event("fixation", first, last) for first, last in table.select("onset", "offset").rows()]
        found.append(covered(np.arange(len(one.times), dtype=float), events, "fixation"))
    return _kappa(recordings, found)


def report_lund(data: Path) -> None:
    print("lund2013: kappa against coder MN, and CPU time a sample")
    for rate_hz in RATES_HZ:
        recordings = read_lund(data, rate_hz)
        count = sum(len(one.times) for one in recordings)
        start = time.process_time()
        kappa = fixation_kappa(recordings)
        print(f"{rate_hz:5} Hz  gazed {kappa:.3f}, {1e6 * (time.process_time() - start) / count:.1f} µs", end="")
        print(f"  coder RA {_kappa(recordings, [one.by_ra for one in recordings]):.3f}", end="")
        if not find_spec("pymovements"):
            print("  (install pymovements to compare)")
            continue
        choices = product(("preceding", "neighbors", "smooth"), PEER_THRESHOLDS_DEG_S)
        best = max(choices, key=lambda choice: pymovements_kappa(recordings, *choice))
        start = time.process_time()
        kappa = pymovements_kappa(recordings, *best)
        print(f"  pymovements' best {best} {kappa:.3f}, {1e6 * (time.process_time() - start) / count:.1f} µs")


def covered(times: Floats, events: list[Event], kind: str) -> Flags:
    spans = np.array([(event.start_t, event.end_t) for event in events if event.type == kind]).reshape(-1, 2)
    return np.asarray(((spans[:, :1] <= times) & (times <= spans[:, 1:])).any(axis=0))


def _kappa(recordings: list[Recording], found: list[Flags]) -> float:
    """Cohen's kappa against coder MN, over all samples."""
    theirs, ours = np.concatenate([one.by_mn for one in recordings]), np.concatenate(found)
    chance = theirs.mean() * ours.mean() + (1 - theirs.mean()) * (1 - ours.mean())
    return float(((theirs == ours).mean() - chance) / (1 - chance))
