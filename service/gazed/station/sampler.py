"""Turns each kind of look into samples."""

import asyncio
import base64
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gazed.arrays import Pixels
from gazed.errors import InputError, NoEyesError
from gazed.eyes import Eyes
from gazed.files.pictures import decode_picture
from gazed.frame import Frame
from gazed.rigs.rig import Rig
from gazed.sample import Sample
from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.collector import Collector, target_name
from gazed.station.history import Moment
from gazed.station.looks import PathPoint, SampleLook, checked_window
from gazed.station.tracker import Tracker
from gazed.store.samples import NewSample

_FRAMES_KEPT = 12
"""Of one look, or of each second of a longer one. More would be near copies."""
_PATH_INTERVAL_S = 0.03
_BLOCK_S = 1.5
"""A moving target's frames are left out of a fit in blocks of this length, to measure its error."""


def check_looks(looks: Sequence[SampleLook], screen: Screen | None) -> None:
    """Refuse what can be refused before anything changes."""
    for look in looks:
        if look.path:
            _route(look.path, screen)
        else:
            look.fractions(screen)
            look.window()
        if look.is_now and len(looks) > 1:
            raise InputError("Nobody looks at two targets now. In a list, give each from_t and to_t, or an image.")


class Sampler:
    def __init__(self, tracker: Tracker, collector: Collector) -> None:
        self._tracker, self._collector = tracker, collector
        self._rig_for_stills: tuple[str, Rig] | None = None
        self._rig_in_use = asyncio.Lock()

    async def take(self, looks: Sequence[SampleLook], screen: Screen | None) -> list[NewSample]:
        # All at once, so that no window grows old while pictures before it in the list are read.
        taken = await asyncio.gather(*(self._take(look, screen) for look in looks if look.image is None))
        live = iter(taken)
        samples: list[NewSample] = []
        for look in looks:
            samples += next(live) if look.image is None else [await self._from_picture(look, screen)]
        return samples

    async def _take(self, look: SampleLook, screen: Screen | None) -> list[NewSample]:
        if look.path:
            return await self._follow(look.path, look.lag_s, screen)
        x, y = look.fractions(screen)
        if window := look.window():
            moments = await self._collector.open_eyed(target_name(x, y), *window)
        else:
            moments = await self._collector.steady_now(target_name(x, y), look.delay_s)
        most = round(_FRAMES_KEPT * max(moments[-1].t - moments[0].t, 1))
        kept = [moments[row] for row in np.linspace(0, len(moments) - 1, min(most, len(moments))).round().astype(int)]
        return [self._sample(kept, x, y, replaces=look.replace)]

    async def _follow(self, path: list[PathPoint], lag_s: float, screen: Screen | None) -> list[NewSample]:
        times, xs, ys = _route(path, screen)
        samples: list[NewSample] = []
        for moment in await self._collector.open_eyed("The moving target", times[0] + lag_s, times[-1] + lag_s):
            if not samples or moment.t - samples[-1].t >= _PATH_INTERVAL_S:
                x, y = (float(np.interp(moment.t - lag_s, times, axis)) for axis in (xs, ys))
                samples.append(self._sample([moment], x, y, block=int(moment.t / _BLOCK_S)))
        return samples

    def _sample(
        self, moments: list[Moment], x: float, y: float, *, block: int | None = None, replaces: bool = False
    ) -> NewSample:
        sample = Sample(tuple(moment.eyes for moment in moments if moment.eyes), x, y, block=block)
        return NewSample(sample, moments[0].t, self._tracker.simulated, replaces)

    async def _from_picture(self, look: SampleLook, screen: Screen | None) -> NewSample:
        x, y = look.fractions(screen)
        name = target_name(x, y)

        def find() -> Eyes | None:
            if not self._rig_for_stills or self._rig_for_stills[0] != self._tracker.view:
                self._rig_for_stills = (self._tracker.view, self._tracker.new_rig())
            right = None if look.image_right is None else _picture(look.image_right, name)
            return self._rig_for_stills[1].find(Frame(_picture(look.image or "", name), image_right=right))

        async with self._rig_in_use:
            eyes = await asyncio.to_thread(find)
        if eyes is None:
            raise NoEyesError(
                f"{name} has no usable frames: the {self._tracker.rig.name} rig found no eyes in its picture. "
                "Send another picture, or switch the rig."
            )
        return NewSample(Sample((eyes,), x, y), clock.now(), replaces=look.replace)


def _route(path: list[PathPoint], screen: Screen | None) -> tuple[list[float], list[float], list[float]]:
    times = [point.t for point in path]
    if any(later < earlier for earlier, later in pairwise(times)):
        raise InputError("A path's times must rise. Send its points in order.")
    checked_window(times[0], times[-1])
    places = [point.fractions(screen) for point in path]
    return times, [x for x, _ in places], [y for _, y in places]


def _picture(text: str, target: str) -> Pixels:
    name = f"The picture of {target.lower()}"
    try:
        # A browser's toDataURL() puts "data:image/png;base64," in front.
        data = base64.b64decode(text.rpartition(",")[2])
    except ValueError:
        raise InputError(f"{name} is not base64. Encode the bytes of a JPEG or PNG file.") from None
    return decode_picture(data, name)
