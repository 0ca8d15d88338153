"""Calibrates the simulated eye, so that the demo has gaze from its first frame."""

import asyncio
from itertools import product

import numpy as np

from gazed.frame import Frame
from gazed.sample import Sample
from gazed.simulator.eye import DEMO_SCREEN, SimulatedEye
from gazed.sources import clock
from gazed.sources.demo import Demo
from gazed.station.station import Station
from gazed.store.samples import NewSample

PROFILE = "demo"
_GRID = np.linspace(0.05, 0.95, 5).tolist()


async def calibrate_demo(station: Station) -> None:
    """Draw the eye on a grid of targets, and send it through the real cropper and fit. Keeps a stored model."""
    if station.seat.active or not isinstance(station.tracker.source, Demo):
        return
    await station.people.put(PROFILE, station.settings.screen or DEMO_SCREEN)
    await station.calibration.start(PROFILE)
    await asyncio.to_thread(lambda: station.calibration.store_samples(PROFILE, _samples(station)))
    await station.calibration.fit(PROFILE)


def _samples(station: Station) -> list[NewSample]:
    eye, rig, sway = SimulatedEye(), station.tracker.new_rig(), np.random.default_rng(0)
    samples = []
    for x, y in product(_GRID, _GRID):
        found = [rig.find(Frame(eye.draw(x, y, shift_px=tuple(sway.normal(0, 1.5, 2))))) for _ in range(2)]
        if frames := tuple(filter(None, found)):
            samples.append(NewSample(Sample(frames, x, y), clock.now(), simulated=True))
    return samples
