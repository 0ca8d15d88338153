"""How alike two rows are, for each screen axis. It is linear in the eyes' features, so a fit folds into one matrix."""

from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats
from gazed.estimators.nuisance import discount
from gazed.estimators.pose import PITCH, TERMS, YAW

# Each of these is a variance, where the eyes' appearance has 1.
_VIEW_SHARES = np.array([0.55, 0.45], dtype=np.float32)
_IRIS_SHIFT = 0.1
_POSE_ALONE = np.zeros((2, TERMS))
_POSE_ALONE[0, YAW], _POSE_ALONE[1, PITCH] = 6.0**2, 1.0
_POSE_WITH_EYES = 2.5**2

_TINY = 1e-20  # Pictures with no iris have no shift to scale by.
_TOGETHER = 0.85
"""The correlation between the eyes: they go up and down alike, and sideways against each other's mirror image."""


@dataclass(frozen=True, slots=True)
class Readout:
    """A fitted map from features to gaze, whose every coefficient changes linearly with the head's pose.

    Attributes:
        slopes: (2, 1 + TERMS, all features) for x and y: at the mean pose, and for each term of the pose.
        offsets: (2, 1 + TERMS) likewise.
        mean_pose: (TERMS,).
    """

    slopes: Floats
    offsets: Floats
    mean_pose: Floats

    def gaze_px(self, deviations: Floats, pose: Floats) -> Floats:
        """(2,) from one frame's features less their mean, and its pose."""
        terms = self.slopes @ deviations.ravel() + self.offsets
        gaze_px: Floats = terms[:, 0] + terms[:, 1:] @ (pose - self.mean_pose)
        return gaze_px


class Kernel:
    """The kernel of n rows.

    Args:
        deviations: (n, eyes, VIEWS, LENGTH) features less their mean.
        poses: (n, TERMS).
        weights: (n,) each row's share in a mean.
        tangents: from `nuisance.tangents`.
        relevance: (VIEWS, LENGTH) each feature's scale.

    Attributes:
        matrices: (2, n, n) for x and for y.
        iris_shifts: (2, n) how far the irises have gone right, and down, in the picture; in no unit.
    """

    def __init__(
        self, deviations: Floats, poses: Floats, weights: Floats, tangents: tuple[Floats, Floats], relevance: Floats
    ) -> None:
        self.mean_pose = weights @ poses
        self._poses = poses - self.mean_pose
        self._duals, self.iris_shifts = _duals(deviations * relevance, weights, *(t * relevance for t in tangents))
        self._duals *= np.tile(relevance.ravel(), deviations.shape[1])
        gains = 1 + _POSE_WITH_EYES * self._poses @ self._poses.T
        alone = self._poses * _POSE_ALONE[:, None] @ self._poses.T
        self.matrices: Floats = self._duals @ deviations.reshape(len(poses), -1).T * gains + alone

    def readout(self, weights: Floats, offset: Floats) -> Readout:
        """Fold kriging's (2, n) weights and (2,) offset."""
        gains = np.vstack([np.ones(len(self._poses)), _POSE_WITH_EYES * self._poses.T])
        slopes = (gains * weights[:, None]).astype(np.float32) @ self._duals
        return Readout(slopes, np.column_stack([offset, weights @ self._poses * _POSE_ALONE]), self.mean_pose)


def _duals(deviations: Floats, weights: Floats, iris: Floats, nuisances: Floats) -> tuple[Floats, Floats]:
    """(2, n, all features) vectors whose product with deviations is their likeness to each row; `iris_shifts`."""
    spread = float(weights @ np.vecdot(deviations, deviations).sum(axis=1).mean(axis=1))
    rows, iris = np.split(discount(np.concatenate([deviations, iris]), nuisances, spread), [-2])
    rows *= (_VIEW_SHARES / (weights @ np.vecdot(rows, deviations).sum(axis=1)))[:, None]
    shifts = np.vecdot(iris[:, None], deviations).sum(axis=2)
    iris *= (_VIEW_SHARES / np.sqrt(weights @ shifts**2 + _TINY))[:, None, :, None]

    flat, iris = deviations.reshape(len(rows), -1), iris.reshape(2, -1)
    count, eyes = rows.shape[:2]
    same, other = np.eye(eyes), _TOGETHER * (1 - np.eye(eyes))
    mixes = np.array([same - other, same + other], dtype=np.float32)
    duals = (mixes[:, None] @ rows.reshape(count, eyes, -1)).reshape(2, *flat.shape)
    duals /= (np.vecdot(duals, flat) @ weights)[:, None, None]
    # How far the irises have moved needs no labels, and is nearly linear in gaze: a prior for sparse samples.
    shifts = iris @ flat.T
    for dual, direction, shift in zip(duals, iris, shifts, strict=True):
        dual += np.outer(_IRIS_SHIFT * shift / (weights @ shift**2 + _TINY), direction)
    return duals, shifts
