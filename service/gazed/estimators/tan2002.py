"""Tan, Kriegman and Ahuja (2002), "Appearance-based Eye Gaze Estimation", section 3.3, to the letter."""

import numpy as np
from scipy.spatial import Delaunay, QhullError

from gazed.arrays import Floats, Integers, NamedArrays
from gazed.errors import CalibrationError
from gazed.estimators.estimator import Estimate, Fit
from gazed.eyes import Eyes
from gazed.sample import Examples

VERSION = 1

_RIDGE = 0.01  # Of the local Gram matrix's mean diagonal.
_LEFT_OUT_POINTS = 1_000_000  # Each left-out group needs a new triangulation; together they hold at most this many.


def appearance(eyes: Eyes) -> Floats:
    """(d,) the raw grey crops as one point, from 0 to 1."""
    return eyes.windows.ravel().astype(np.float32) / 255


def choose_neighbourhood(distances: Floats, triangles: Integers) -> Integers:
    """Step 1: going down the samples by distance, the first three that form a triangle, and all adjacent to them.

    Args:
        distances: (n,) from the test image to each sample, or anything in the same order.
        triangles: (m, 3) the Delaunay triangulation of the samples' targets.
    """
    ranks = distances.argsort().argsort()
    first = triangles[np.lexsort(np.sort(ranks[triangles]).T)[0]]
    return np.unique(triangles[np.isin(triangles, first).any(axis=1)])


def interpolate_gaze(eye: Floats, neighbours: Floats, targets_px: Floats) -> Floats:
    """Steps 2 and 3: the weights that best rebuild the image, summing to one, also blend the targets.

    Args:
        eye: (d,) the test image.
        neighbours: (k, d) calibration images near it on the manifold.
        targets_px: (k, 2) where each one looked.

    Returns:
        (2,) gaze in screen pixels. It may lie off the screen.
    """
    differences = neighbours - eye
    gram = (differences @ differences.T).astype(float)
    ridge = _RIDGE * gram.diagonal().mean() or 1.0
    weights = np.linalg.solve(gram + ridge * np.eye(len(gram)), np.ones(len(gram)))
    return np.asarray(weights @ targets_px / weights.sum())


class Manifold:
    """(n, d) eye images, their (n, 2) targets in pixels, and the (m, 3) triangles that join the targets."""

    def __init__(self, images: Floats, targets_px: Floats, triangles: Integers) -> None:
        self._mean = images.mean(axis=0)
        self._images, self._targets_px, self._triangles = images - self._mean, targets_px, triangles
        self._squares = np.einsum("nd,nd->n", self._images, self._images)

    def estimate(self, eyes: Eyes) -> Estimate:
        x_px, y_px = self.query(eyes, self._triangles)
        return Estimate(float(x_px), float(y_px))

    def query(self, eyes: Eyes, triangles: Integers) -> Floats:
        """(2,) gaze in pixels, from those samples alone that `triangles` names."""
        eye = appearance(eyes) - self._mean
        chosen = choose_neighbourhood(self._squares - 2 * (self._images @ eye), triangles)
        return interpolate_gaze(eye, self._images[chosen], self._targets_px[chosen])


def fit(examples: Examples) -> Fit:
    """Each group's frames merge into one point of the manifold. Above 1,000 groups, only some are left out in turn."""
    groups = [np.flatnonzero(examples.groups == group) for group in np.unique(examples.groups)]
    images = np.array([np.mean([appearance(examples.eyes[row]) for row in rows], axis=0) for rows in groups])
    targets_px = np.array([examples.targets_px[rows].mean(axis=0) for rows in groups])
    triangles = _triangulate(targets_px)
    if triangles is None:
        raise CalibrationError("The targets lie in one line. Add some on either side of it, then fit again.")

    manifold = Manifold(images, targets_px, triangles)
    count = len(groups)
    left_out_px = np.full(examples.targets_px.shape, np.nan)
    for group in np.random.default_rng(0).permutation(count)[: _LEFT_OUT_POINTS // count]:
        others = np.delete(np.arange(count), group)
        if (without := _triangulate(targets_px[others])) is not None:
            left_out_px[groups[group]] = [manifold.query(examples.eyes[row], others[without]) for row in groups[group]]
    arrays: NamedArrays = {"images": images, "targets_px": targets_px, "triangles": triangles}
    return Fit(arrays, left_out_px, np.zeros(len(left_out_px), dtype=bool))


def load(arrays: NamedArrays) -> Manifold:
    return Manifold(arrays["images"], arrays["targets_px"], arrays["triangles"])


def _triangulate(targets_px: Floats) -> Integers | None:
    """None for targets in one line."""
    try:
        return np.asarray(Delaunay(targets_px).simplices)
    except QhullError:
        return None
