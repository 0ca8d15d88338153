"""The default method: sum-to-one weights over all samples, on features that ignore light and crop jitter."""

import cv2
import numpy as np

from gazed.arrays import Floats, NamedArrays
from gazed.errors import CalibrationError
from gazed.estimators.estimator import Estimate, Fit
from gazed.estimators.features import WIDTH, describe, working_image
from gazed.eyes import Eyes
from gazed.rigs.landmarks import eye_span
from gazed.sample import Examples

VERSION = 1
_RIDGE = 0.003


def _features(eyes: Eyes) -> Floats:
    span = eye_span(eyes.landmarks) if len(eyes.landmarks) else np.array([1.0, 0, 0])
    yaw = 6 * span[2] / np.linalg.norm(span)
    return np.concatenate([*(describe(working_image(patch)) for patch in eyes.patches), [yaw]])


def _nuisances(patch: Floats) -> list[Floats]:
    image = working_image(patch)
    ramps = [np.linspace(-0.06, 0.06, WIDTH), np.linspace(-0.06, 0.06, len(image))[:, None]]
    changes = [0.15 * (cv2.GaussianBlur(image, (0, 0), 1) - image), *(image * ramp for ramp in ramps)]
    pairs = [
        (np.float32(np.maximum(image + change, 0)), np.float32(np.maximum(image - change, 0))) for change in changes
    ]
    pairs += [(working_image(patch, (x, y)), working_image(patch, (-x, -y))) for x, y in ((0.5, 0), (0, 0.5))]
    pairs.append((working_image(patch, zoom=1.02), working_image(patch, zoom=0.98)))
    return [(describe(more) - describe(less)) / 2 for more, less in pairs]


def fit(examples: Examples) -> Fit:
    features = np.array([_features(eyes) for eyes in examples.eyes])
    count, mean = len(features), features.mean(axis=0)
    centred = features - mean
    spread = np.sqrt((centred[:, :-1] ** 2).sum(axis=1).mean())
    if spread < 1e-6:
        raise CalibrationError("The eyes look the same at every target. Calibrate again, and follow the targets.")
    chosen = [examples.eyes[row] for row in np.unique(np.linspace(0, count - 1, 30).astype(int))]
    duals = []
    for eye, part in enumerate(np.split(centred[:, :-1], len(chosen[0].patches), axis=1)):
        noise = np.concatenate([_nuisances(eyes.patches[eye]) for eyes in chosen]).astype(float)
        noise *= 100 / spread / np.sqrt(len(chosen))
        duals.append(part - np.linalg.solve(noise @ noise.T + np.eye(len(noise)), noise @ part.T).T @ noise)
    dual = np.hstack(duals)
    dual = np.hstack([dual * count / (dual * centred[:, :-1]).sum(), centred[:, -1:]])
    system = np.ones((count + 1, count + 1))
    system[:-1, :-1], system[-1, -1] = dual @ centred.T + _RIDGE * np.eye(count), 0
    inverse = np.linalg.inv(system)
    weights = inverse[:, :-1] @ examples.targets_px
    left_out_px = examples.targets_px.copy()
    for group in np.unique(examples.groups):
        rows = np.flatnonzero(examples.groups == group)
        left_out_px[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], weights[rows])
    slope = dual.T @ weights[:-1]
    return Fit({"slope": slope, "offset": weights[-1] - mean @ slope}, left_out_px, np.zeros(count, dtype=bool))


class Manifold:
    def __init__(self, arrays: NamedArrays) -> None:
        self._slope, self._offset = arrays["slope"], arrays["offset"]

    def estimate(self, eyes: Eyes) -> Estimate:
        x_px, y_px = _features(eyes) @ self._slope + self._offset
        return Estimate(float(x_px), float(y_px))


load = Manifold
