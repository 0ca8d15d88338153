"""The screen that a person looks at."""

import math
from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats


@dataclass(frozen=True, slots=True)
class Screen:
    """A screen's pixels and, for errors in degrees, its size and the eye's distance from it."""

    width_px: int
    height_px: int
    width_mm: float | None = None
    height_mm: float | None = None
    distance_mm: float | None = None

    @property
    def size_px(self) -> Floats:
        return np.array([self.width_px, self.height_px], dtype=float)

    @property
    def mm_per_px(self) -> Floats | None:
        """(2,) a pixel's width and height; None unless the geometry is complete."""
        if self.width_mm and self.height_mm and self.distance_mm:
            return np.array([self.width_mm, self.height_mm]) / self.size_px
        return None

    def mean_error_deg(self, errors_px: Floats) -> float | None:
        """The angle of (n, 2) errors as Tan et al. (2002, section 4.1) define it: atan(mean error / distance)."""
        if self.mm_per_px is None or self.distance_mm is None:
            return None
        mean_mm = np.linalg.norm(errors_px * self.mm_per_px, axis=-1).mean()
        return math.degrees(math.atan(mean_mm / self.distance_mm))
