"""A head that tilts sideways, or comes nearer. Its patches are cut upright and to one size, so they look the same.

Meanwhile gaze swings round the camera, or towards it.
"""

from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats
from gazed.estimators.kernel import Kernel, Readout
from gazed.estimators.pose import ROLL, SIZE, TERMS

_CAMERA = (0.5, 0.0)  # In screen fractions. If it is elsewhere, the fit learns the rest from samples that move.
_TRUST_ROLL, _TRUST_SIZE = 0.8, 0.6


@dataclass(frozen=True, slots=True)
class Swing:
    """For a unit of each pose term, gaze moves by its (TERMS, 2, 2) `rates` times its offset from `camera_px`."""

    rates: Floats
    camera_px: Floats

    @classmethod
    def of(cls, kernel: Kernel, targets_px: Floats, screen_px: Floats) -> "Swing":
        """A look to the screen's right goes to the picture's left, unless the camera mirrors; so with turns."""
        way = np.sign(np.cov(kernel.iris_shifts[0], targets_px[:, 0])[0, 1])
        rates = np.zeros((TERMS, 2, 2))
        rates[ROLL], rates[SIZE] = _TRUST_ROLL * way * np.array([[0, -1], [1, 0]]), -_TRUST_SIZE * np.eye(2)
        return cls(rates, screen_px * _CAMERA)

    def swings_px(self, targets_px: Floats, poses: Floats) -> Floats:
        """(n, 2) how much of each target is due to the head, for (n, TERMS) poses less their mean."""
        swings_px: Floats = np.einsum("nt,tij,nj->ni", poses, self.rates, targets_px - self.camera_px)
        return swings_px

    def added_to(self, readout: Readout) -> Readout:
        """Make a readout that was fitted without the swings give them again."""
        slopes, offsets = readout.slopes.copy(), readout.offsets.copy()
        slopes[:, 1:] += (self.rates @ slopes[:, 0]).swapaxes(0, 1)
        offsets[:, 1:] += (self.rates @ (offsets[:, 0] - self.camera_px)).T
        return Readout(slopes, offsets, readout.mean_pose)
