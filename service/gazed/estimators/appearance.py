"""Features of eyes, lined up with one person's mean eyes and taken relative to them."""

from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats
from gazed.estimators.features import LENGTH, VIEWS, XS, YS, Blur, bell, describe, view_centres

_BLUR = Blur(1.5)
_ROUND_THE_IRIS = ((1 - np.exp(-0.5 * ((XS / 9.75) ** 2 + (YS[:, None] / 5.25) ** 2) ** 2)) * bell(16, 8)).ravel()
_TRUST, _MOST_SHIFT = 0.85, 2.0
_BATCH = 4  # Frames at a time, so that the work stays in the processor's cache.


@dataclass(frozen=True, slots=True)
class Appearance:
    """One person's mean eyes.

    Attributes:
        filters: (eyes, 3, pixels) measure an image against the mean image: its shift in x and y, and its contrast.
        mean: (eyes, VIEWS, LENGTH) the mean features, as unit vectors.
    """

    filters: Floats
    mean: Floats

    @classmethod
    def learn(cls, images: Floats, weights: Floats) -> tuple["Appearance", Floats]:
        """From (n, eyes, HEIGHT, WIDTH) working images with (n,) weights. Also gives their `features`."""
        filters = np.array([_filters(mean) for mean in np.tensordot(weights, images, 1)], dtype=np.float32)
        features = np.empty((*images.shape[:2], VIEWS, LENGTH), dtype=np.float32)
        for start in range(0, len(images), _BATCH):
            batch = images[start : start + _BATCH]
            features[start : start + _BATCH] = describe(batch, _centres(batch, filters))
        mean = np.tensordot(weights, features, 1)
        appearance = cls(filters, mean / np.linalg.norm(mean, axis=-1, keepdims=True))
        return appearance, appearance._rescale(features)

    def centres(self, images: Floats) -> Floats:
        """The `view_centres` of (..., eyes, HEIGHT, WIDTH) images, with most of the rig's jitter taken out."""
        return _centres(images, self.filters)

    def features(self, images: Floats, centres: Floats) -> Floats:
        """(..., eyes, VIEWS, LENGTH) each is `mean` plus a deviation at right angles to it."""
        return self._rescale(describe(images, centres))

    def _rescale(self, features: Floats) -> Floats:
        """At unit length, clutter such as a reflection would shrink the rest, and gaze with it."""
        features /= np.maximum(np.vecdot(features, self.mean), 0.1)[..., None]
        return features


def _filters(mean_image: Floats) -> Floats:
    """One step of Lucas and Kanade's least squares on what surrounds the iris, with terms for the light."""
    mean = _BLUR(mean_image)
    down, across = np.gradient(mean)
    terms = np.reshape([-across, -down, mean, *np.meshgrid(XS, YS), np.ones_like(mean)], (6, -1)).astype(float)
    weighted = terms * _ROUND_THE_IRIS
    solver = np.linalg.solve(weighted @ terms.T + 1e-6 * np.eye(6), weighted)[:3].reshape(3, *mean.shape)
    filters: Floats = _BLUR.down.T @ solver @ _BLUR.across.T
    return filters.reshape(3, -1)


def _centres(images: Floats, filters: Floats) -> Floats:
    amounts = (filters @ images.reshape(*images.shape[:-2], -1, 1))[..., 0]
    shifts = amounts[..., :2] / np.maximum(amounts[..., 2:], 0.3)
    return view_centres(images, _TRUST * np.minimum(np.maximum(shifts, -_MOST_SHIFT), _MOST_SHIFT))
