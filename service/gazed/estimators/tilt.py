"""A head that tilts sideways. Its patches are cut upright and look the same, while gaze swings round the camera."""

from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats
from gazed.estimators.kernel import Kernel, Readout
from gazed.estimators.pose import ROLL

_CAMERA = (0.5, 0.0)  # In screen fractions. If it is elsewhere, the fit learns the rest from samples that tilt.
_TRUST = 0.8


@dataclass(frozen=True, slots=True)
class Tilt:
    """For each radian of roll, gaze moves by the (2, 2) `turn` times its offset from `camera_px`."""

    turn: Floats
    camera_px: Floats

    @classmethod
    def of(cls, kernel: Kernel, targets_px: Floats, screen_px: Floats) -> "Tilt":
        """A look to the screen's right goes to the picture's left, unless the camera mirrors; so with turns."""
        way = np.sign(np.cov(kernel.iris_shifts[0], targets_px[:, 0])[0, 1])
        return cls(_TRUST * way * np.array([[0, -1], [1, 0]]), screen_px * _CAMERA)

    def swings_px(self, targets_px: Floats, poses: Floats) -> Floats:
        """(n, 2) how much of each target is due to roll, for (n, TERMS) poses less their mean."""
        swings_px: Floats = poses[:, ROLL, None] * (targets_px - self.camera_px) @ self.turn.T
        return swings_px

    def added_to(self, readout: Readout) -> Readout:
        """Make a readout that was fitted without the swings give them again."""
        slopes, offsets = readout.slopes.copy(), readout.offsets.copy()
        slopes[:, 1 + ROLL] += self.turn @ slopes[:, 0]
        offsets[:, 1 + ROLL] += self.turn @ (offsets[:, 0] - self.camera_px)
        return Readout(slopes, offsets, readout.mean_pose)
