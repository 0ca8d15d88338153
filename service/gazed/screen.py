"""The screen that a person looks at."""

import math
from dataclasses import asdict, dataclass

import numpy as np

from gazed.arrays import Floats
from gazed.errors import InputError


@dataclass(frozen=True, slots=True)
class Screen:
    """A screen's pixels and, for errors in degrees, its size and the eye's distance from it."""

    width_px: int
    height_px: int
    width_mm: float | None = None
    height_mm: float | None = None
    distance_mm: float | None = None

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value is not None and not 1 <= value <= 100_000:
                raise InputError(f"A screen's {name} must be from 1 to 100,000, not {value}. Check its unit.")

    @property
    def size_px(self) -> Floats:
        return np.array([self.width_px, self.height_px], dtype=float)

    @property
    def diagonal_px(self) -> float:
        return math.hypot(self.width_px, self.height_px)

    def has_shape_of(self, other: "Screen") -> bool:
        return same_shape((self.width_px, self.height_px), (other.width_px, other.height_px))

    def is_another(self, other: "Screen") -> bool:
        """Whether these are two screens, and not one at two resolutions or distances."""
        resized = self.width_mm and other.width_mm and not math.isclose(self.width_mm, other.width_mm, rel_tol=0.1)
        return bool(resized) or not self.has_shape_of(other)

    @property
    def mm_per_px(self) -> Floats | None:
        """(2,) a pixel's width and height; None unless the geometry is complete."""
        if self.width_mm and self.height_mm and self.distance_mm:
            return np.array([self.width_mm / self.width_px, self.height_mm / self.height_px])
        return None

    def mean_error_deg(self, errors_px: Floats, weights: Floats | None = None) -> float | None:
        """The angle of (n, 2) errors as Tan et al. (2002, section 4.1) define it: atan(mean error / distance)."""
        if self.mm_per_px is None or self.distance_mm is None:
            return None
        mean_mm = np.average(np.linalg.norm(errors_px * self.mm_per_px, axis=-1), weights=weights)
        return math.degrees(math.atan(mean_mm / self.distance_mm))


ANY_SCREEN = Screen(1920, 1080)
"""Stands in for an unknown screen wherever a calculation needs pixels. They are never reported."""


def same_shape(size: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether two (width, height) pairs can be the same screen or camera view at two resolutions."""
    return math.isclose(size[0] / size[1], other[0] / other[1], rel_tol=0.02)
