"""The pupil's offset from the eye's centre (Betke and Kawai 1999), mapped to the screen by an affine fit."""

from dataclasses import astuple

import numpy as np

from gazed.arrays import Floats, NamedArrays
from gazed.estimators.estimator import Estimate, Fit
from gazed.eyes import Eyes
from gazed.rigs.marking import Ellipse, Marking, mark
from gazed.rigs.model_eye import ModelEye
from gazed.sample import Examples

VERSION = 1

_MOST_FRAMES = 600  # Six numbers need no more, and each frame takes milliseconds.
_MODEL_CANDIDATES = 10


class OffsetMap:
    """Model eyes, and the (3, 2) map from their mean offset and a constant to screen pixels."""

    def __init__(self, models: list[ModelEye], to_screen: Floats) -> None:
        self._models, self._to_screen = models, to_screen

    def estimate(self, eyes: Eyes) -> Estimate:
        x_px, y_px = _features(self._models, eyes) @ self._to_screen
        return Estimate(float(x_px), float(y_px))


def fit(examples: Examples) -> Fit:
    markings = _straightest_look(examples)
    models = [ModelEye(marking) for marking in markings]
    rows = np.unique(np.linspace(0, len(examples.eyes) - 1, _MOST_FRAMES).round().astype(int))
    features = np.array([_features(models, examples.eyes[row]) for row in rows])
    targets_px, groups = examples.targets_px[rows], examples.groups[rows]

    left_out_px = np.full(examples.targets_px.shape, np.nan)
    for group in np.unique(groups):
        out = groups == group
        left_out_px[rows[out]] = features[out] @ np.linalg.lstsq(features[~out], targets_px[~out])[0]
    arrays: NamedArrays = {
        "patches": np.array([marking.patch for marking in markings]),
        "outlines": np.array([astuple(marking.outline) for marking in markings]),
        "pupils": np.array([marking.pupil for marking in markings]),
        "to_screen": np.linalg.lstsq(features, targets_px)[0],
    }
    return Fit(arrays, left_out_px, np.zeros(len(left_out_px), dtype=bool))


def load(arrays: NamedArrays) -> OffsetMap:
    marked = zip(arrays["patches"], arrays["outlines"], arrays["pupils"], strict=True)
    models = [ModelEye(Marking(patch, Ellipse(*outline), pupil)) for patch, outline, pupil in marked]
    return OffsetMap(models, arrays["to_screen"])


def _straightest_look(examples: Examples) -> list[Marking]:
    """The clearest frame of the target nearest to the middle of them all."""
    nearest = np.linalg.norm(examples.targets_px - examples.targets_px.mean(axis=0), axis=1).argmin()
    rows = np.flatnonzero(examples.groups == examples.groups[nearest])[-_MODEL_CANDIDATES:]
    return max((mark(examples.eyes[row]) for row in rows), key=lambda markings: sum(one.match for one in markings))


def _features(models: list[ModelEye], eyes: Eyes) -> Floats:
    offsets = [model.find(patch).offset for model, patch in zip(models, eyes.patches, strict=True)]
    return np.append(np.mean(offsets, axis=0), 1.0)
