"""How far to trust an estimate. A frame's novelty is the share of its features that no blend of samples rebuilds."""

import math
from dataclasses import dataclass

import numpy as np

from gazed.arrays import Flags, Floats, Integers

# Error in use over left-out error, by the number of looks: the denser they are, the more leaving one out flatters.
_LOOKS, _IN_USE = (5, 9, 25, 50), (0.5, 0.88, 1.15, 1.45)
_FRAMES_A_LOOK, _MORE_IN_USE = (1, 5), (1.0, 1.22)  # It flatters more when each look has several frames, too.
_RADIUS90 = 1.75  # In expected errors, much as for a round Gaussian.
_FLOOR = 0.2  # Of the left-out frames' novelty. A frame just like a sample still errs, as no eye holds quite still.
_STRANGER = 0.14  # Other people's eyes are more novel than this; the same eyes on another day seldom are.
_STRANGER_TO_OWN = 3.0
_LEAST_NOVELTY = 1e-4


@dataclass(frozen=True, slots=True)
class Confidence:
    """What the frames that were left out of a fit say about new ones.

    Attributes:
        basis: (eyes, k, VIEWS × LENGTH) orthonormal rows that span typical samples.
        error_px, floor: () the error to expect is `error_px` times the square root of novelty plus `floor`.
        unfamiliar: () the novelty above which an image is not of this person's open eyes.
    """

    basis: Floats
    error_px: Floats
    floor: Floats
    unfamiliar: Floats

    @classmethod
    def learn(
        cls, features: Floats, groups: Integers, misses_px: Floats, kept: Flags, typical: Integers, looks: int
    ) -> "Confidence":
        """From n frames' (n, eyes, VIEWS, LENGTH) features, groups and left-out errors.

        `kept` flags the frames that were not set aside, and `typical` gives k of those for the basis to span.
        """
        by_eye = features.reshape(*features.shape[:2], -1).swapaxes(0, 1)
        basis = np.linalg.qr(by_eye[:, typical].swapaxes(1, 2))[0]
        inside, energy = by_eye @ basis, np.vecdot(by_eye, by_eye)
        rebuilt = np.vecdot(inside, inside)
        for group in np.unique(groups[typical]):
            others = np.linalg.qr(inside[:, typical[groups[typical] != group]].swapaxes(1, 2))[0]
            rebuilt[:, groups == group] = ((inside[:, groups == group] @ others) ** 2).sum(axis=2)
        novelty = np.maximum(1 - (rebuilt / energy).mean(axis=0), _LEAST_NOVELTY)
        floor = _FLOOR * np.median(novelty[kept])
        in_use = np.interp(looks, _LOOKS, _IN_USE) * np.interp(len(groups) / looks, _FRAMES_A_LOOK, _MORE_IN_USE)
        error_px = in_use * misses_px[kept].mean() / np.sqrt(novelty[kept] + floor).mean()
        unfamiliar = max(_STRANGER, _STRANGER_TO_OWN * np.median(novelty[kept]))
        return cls(basis.swapaxes(1, 2).copy(), np.array(error_px), np.array(floor), np.array(unfamiliar))

    def judge(self, features: Floats) -> tuple[float, float, bool]:
        """For one frame: the expected error, the 90 % radius, and whether it is unfamiliar."""
        by_eye = features.reshape(len(features), -1)
        inside = (self.basis @ by_eye[..., None])[..., 0]
        rebuilt = (np.vecdot(inside, inside) / np.vecdot(by_eye, by_eye)).tolist()
        novelty = 1 - sum(rebuilt) / len(rebuilt)
        error_px = float(self.error_px) * math.sqrt(max(novelty + float(self.floor), 0))
        return error_px, _RADIUS90 * error_px, novelty > float(self.unfamiliar)
