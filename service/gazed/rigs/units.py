"""Self-organising grey units: Betke and Kawai (1999), "Gaze Detection via Self-Organizing Gray-Scale Units".

Sections 3 to 4.2. Positions are x and y in the pixels of a patch.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gazed.arrays import Floats, Pixels
from gazed.rigs.marking import Ellipse

_STEP = 2  # Units are cut and compared at half the patch's resolution.
_UNIT_HEIGHT = 13  # In those halved pixels, as is the next.
_START_REACH = np.array([11, 9])  # How far from the patch's middle the ring may start.
_REMOTENESS = 0.003 * np.add.outer(*(np.arange(-reach, reach + 1) ** 2 for reach in _START_REACH[::-1]))
_START_SCALES = np.geomspace(0.8, 1.33, 6)
_START_EVERY = 5  # Units overlap so much that every fifth is enough to place the start.
_DRIFT_PX = 4  # How far learning may move the ring's centre before tests fall off the maps.
_FLAT = 0.5  # Grey levels of noise that any picture is taken to have, so that a blank one correlates with nothing.
_SEARCH = 0.15  # How far a unit's test points go inside and outside the starting ring, in its radii.


@dataclass(frozen=True, slots=True)
class Learning:
    """The parameters of learning, with table 1's values."""

    units: int = 100  # n
    aspect: float = 0.5  # A unit's width over its height.
    epochs: int = 10  # ξ
    tests: int = 60  # β
    neighbourhood: int = 10  # μ
    kernel_width: float = 10.0  # G
    rate: float = 2**-0.5  # α
    decay: float = 0.25  # γ

    def kernel(self, epoch: int) -> Floats:
        """(n, n) equation 4: how far unit k moves towards the best test point of unit i, at [k, i]."""
        kept = (1 - self.decay) ** epoch
        apart = np.abs(np.arange(self.units) - np.arange(self.units)[:, None])
        apart = np.minimum(apart, self.units - apart)
        pull = self.rate * kept * np.exp(-((apart / (self.kernel_width * kept)) ** 2))
        return np.asarray(pull * (apart <= self.neighbourhood // 2))

    def pull(self, ring: Floats, best: Floats, epoch: int) -> Floats:
        """Equation 3 for each unit in clockwise turn: the (n, 2) ring drawn towards the (n, 2) best test points."""
        kept, pulls = _folded_epoch(self, epoch)
        return np.asarray(kept * ring + pulls @ best)


TABLE_1 = Learning()


class Units:
    """Small pictures cut along an ellipse round a model eye, clockwise from the rightmost.

    Attributes:
        spokes: (n, 2) from the ellipse's centre to each unit.
    """

    def __init__(self, patch: Pixels, outline: Ellipse, learning: Learning = TABLE_1) -> None:
        self._learning = learning
        angles = np.linspace(0, 2 * np.pi, learning.units, endpoint=False)
        self.spokes = np.column_stack([outline.a * np.cos(angles), outline.b * np.sin(angles)])
        self._size = (int(_UNIT_HEIGHT * learning.aspect) | 1, _UNIT_HEIGHT)
        small, centres = _halved(patch), (outline.centre + self.spokes) / _STEP
        units = np.array([cv2.getRectSubPix(small, self._size, centre).ravel() for centre in centres])
        units -= units.mean(axis=1, keepdims=True)
        self._units = units / np.sqrt((units**2 + _FLAT**2).sum(axis=1, keepdims=True))

    def learn(self, patch: Pixels, start: Floats | None = None) -> Floats:
        """(n, 2) the units' final arrangement round the eye in a trial patch, from a `start` or else the patch's own.

        Each unit searches the ray of its own starting angle from the ring's centre. In the paper it searches the line
        through its present place, along which its neighbours' pull collapses the ring.
        """
        ring = self.start(patch) if start is None else start
        spokes, radii = self.scale(ring) * self.spokes, np.linspace(1 - _SEARCH, 1 + _SEARCH, self._learning.tests)
        # Only the part of the patch that the tests can reach is correlated.
        reach = radii[-1] * spokes.max(axis=0) + _DRIFT_PX
        left, top = first = np.maximum((eye_centre(ring) - reach) // _STEP, 0).astype(int)
        right, bottom = ((eye_centre(ring) + reach) // _STEP + 2).astype(int)
        maps = self.correlate(patch, np.s_[top:bottom, left:right])
        rays = (spokes.T[..., None] * radii - _STEP * first[:, None, None]).astype(np.float32)
        for epoch in range(self._learning.epochs):
            centre = eye_centre(ring)
            best = look_up(maps, rays + centre.astype(np.float32)[:, None, None]).argmax(axis=1)
            ring = self._learning.pull(ring, centre + spokes * radii[best, None], epoch)
        return ring

    def scale(self, ring: Floats) -> float:
        """A ring's size over the model's."""
        return float(np.vdot(ring, self.spokes) / np.vdot(self.spokes, self.spokes))

    def correlate(self, patch: Pixels, part: tuple[slice, slice] = np.s_[:, :], every: int = 1) -> Floats:
        """(n / every, h, w) equation 2 for the units at each pixel of a part of the halved patch, as one product."""
        small = _halved(patch)
        small -= small.mean()
        across, down = (side // 2 for side in self._size)
        padded = cv2.copyMakeBorder(small, down, down, across, across, cv2.BORDER_REPLICATE)
        under = sliding_window_view(padded, small.shape)[:, :, *part].reshape(self._units.shape[1], -1)
        mean, square = (
            cv2.blur(power, self._size, borderType=cv2.BORDER_REPLICATE)[part] for power in (small, small**2)
        )
        maps: Floats = (self._units[::every] @ under).reshape(-1, *mean.shape)
        maps *= 1 / np.sqrt(len(under) * (square - mean**2 + _FLAT**2))
        return maps

    def start(self, patch: Pixels) -> Floats:
        """The model's ellipse, shifted and scaled to where its units correlate best on average."""
        maps, spokes = self.correlate(patch, every=_START_EVERY), self.spokes[::_START_EVERY]
        size, choices = np.array(maps.shape[:0:-1]), 2 * _START_REACH + 1
        first = size // 2 - _START_REACH
        corners = np.rint(first + _START_SCALES[:, None, None] * spokes / _STEP).astype(int).clip(0, size - choices)
        shifted = sliding_window_view(maps, (choices[1], choices[0]), axis=(1, 2))
        votes = shifted[np.arange(len(maps)), corners[..., 1], corners[..., 0]].mean(axis=1) + _eye_likeness(patch)
        scale, y, x = np.unravel_index(votes.argmax(), votes.shape)
        return np.asarray((first + np.array([x, y])) * _STEP + _START_SCALES[scale] * self.spokes)


def eye_centre(ring: Floats) -> Floats:
    """Section 4.2: the mean of the midpoints of opposite units, which is that of all units."""
    centre: Floats = ring.sum(axis=0) / len(ring)
    return centre


def look_up(maps: Floats, points: Floats) -> Floats:
    """(n, k) each of n units' correlation at its own (2, n, k) points, from the maps of `Units.correlate`."""
    count, height, width = maps.shape
    columns, rows = points.astype(np.float32, copy=False) * (1 / _STEP)
    rows.clip(1, height - 2, out=rows)
    rows += np.arange(0, count * height, height, dtype=np.float32)[:, None]
    return np.asarray(cv2.remap(maps.reshape(-1, width), columns, rows, cv2.INTER_CUBIC))


def _eye_likeness(patch: Pixels) -> Floats:
    """For each place where the ring may start: how dark, how detailed and how central it is. Any eye is all three."""
    small = _halved(patch)
    smooth = cv2.GaussianBlur(small, (0, 0), 2)
    dark = cv2.GaussianBlur(small, (0, 0), 6) - smooth
    detailed = cv2.GaussianBlur(np.abs(small - smooth), (0, 0), 6, sigmaY=3)
    (left, top), (rows, columns) = np.array(small.shape[::-1]) // 2 - _START_REACH, _REMOTENESS.shape
    cues = [cue[top : top + rows, left : left + columns] for cue in (dark, detailed)]
    return np.asarray(sum(0.5 * cue / (np.abs(cue).max() + _FLAT) for cue in cues) - _REMOTENESS)


@cache
def _folded_epoch(learning: Learning, epoch: int) -> tuple[Floats, Floats]:
    """An epoch's n moves are linear, so they fold into (n, 1) shares of old places and (n, n) of test points."""
    kernel = learning.kernel(epoch)
    kept_from = np.cumprod(1 - kernel[:, ::-1], axis=1)[:, ::-1]
    return kept_from[:, :1], kernel * np.column_stack([kept_from[:, 1:], np.ones(len(kernel))])


def _halved(patch: Pixels) -> Floats:
    return np.asarray(cv2.pyrDown(patch.astype(np.float32)))
