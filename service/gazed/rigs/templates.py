"""Pupil templates, and where they match best. Positions are x and y in the pixels of a patch."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from gazed.arrays import Floats, Pixels

_CLIMB_PX = 2
_DISTINCT = 0.88  # The least match of a pupil that stands out from its iris.
_GLINT = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


class Search:
    """The pixels within (2,) `reach_px` of a (2,) centre, and one more all round.

    Attributes:
        corner: (2,) the first pixel.
        across, down: each column's and each row's distance from the centre.
    """

    def __init__(self, centre: Floats, reach_px: Floats) -> None:
        self.corner, last = np.floor(centre - reach_px) - 1, np.ceil(centre + reach_px) + 1
        self.across, self.down = (np.arange(self.corner[axis], last[axis] + 1) - centre[axis] for axis in (0, 1))
        self._remoteness = (self.across / reach_px[0]) ** 2 + (self.down[:, None] / reach_px[1]) ** 2

    def best(self, matches: Floats, handicap: float = 0.0) -> tuple[Floats, float]:
        """The place of a peak in a map of correlations, to a fraction of a pixel, and its height.

        A peak at the limit of reach loses `handicap` from its square. That chooses among peaks, but moves none.
        """
        row, column = np.unravel_index((matches.clip(0) ** 2 - handicap * self._remoteness).argmax(), matches.shape)
        top, left = max(int(row) - _CLIMB_PX, 0), max(int(column) - _CLIMB_PX, 0)
        _, height, _, (x, y) = cv2.minMaxLoc(matches[top : row + _CLIMB_PX + 1, left : column + _CLIMB_PX + 1])
        x, y = x + left, y + top
        return self.corner + np.array([_summit(matches[y], x), _summit(matches[:, x], y)]), height


@dataclass(frozen=True, slots=True)
class Template:
    """The part of a picture round a pupil.

    Attributes:
        pupil: (2,) its centre in the picture.
        reach_px: how far the part extends from there: sideways, up and down.
    """

    picture: Floats
    pupil: Floats
    reach_px: tuple[float, float, float]

    @classmethod
    def cut(cls, patch: Pixels, pupil: Floats, iris_px: float) -> "Template":
        """A model eye's iris, of radius `iris_px`, with some of the white beside it."""
        return cls(patch.astype(np.float32), pupil, (1.8 * iris_px, iris_px, iris_px))

    @classmethod
    def drawn(cls, iris_px: float) -> "Template":
        """Anyone's iris: a dark disc, without the top that a lid hides."""
        half = int(2 * iris_px)
        radius = np.hypot(*np.ogrid[-half : half + 1, -half : half + 1])
        disc = 100 * np.clip((radius - iris_px) / 3 + 0.5, 0, 1).astype(np.float32)
        return cls(disc, np.full(2, half), (1.5 * iris_px, 0.4 * iris_px, 0.8 * iris_px))

    @classmethod
    def drawn_pupil(cls, radius_px: float) -> "Template":
        """A whole dark disc."""
        return replace(cls.drawn(radius_px), reach_px=(1.4 * radius_px,) * 3)

    def correlate(self, patch: Pixels, search: Search, scale: float = 1.0, narrowing: float = 1.0) -> Floats:
        """The resized template's normalised correlation, with its pupil on each pixel of the search."""
        width, (x, y), (left, top) = scale * narrowing, self.pupil.tolist(), search.corner.tolist()
        side, up, down = (max(round(r * s), 1) for r, s in zip(self.reach_px, (width, scale, scale), strict=True))
        to_picture = np.array([[1 / width, 0, x - side / width], [0, 1 / scale, y - up / scale]])
        template = _sample(self.picture, to_picture, (2 * side + 1, up + down + 1))
        to_patch = np.array([[1, 0, left - side], [0, 1, top - up]])
        under = _sample(patch, to_patch, (len(search.across) + 2 * side, len(search.down) + up + down))
        centred = np.subtract(under, cv2.mean(under)[0], dtype=np.float32)
        return np.asarray(cv2.matchTemplate(centred, template, cv2.TM_CCOEFF_NORMED))


def match_pupil(patch: Pixels, search: Search, radius_px: float) -> Floats:
    """The correlations of a pupil that is darker than its iris, with glints put out."""
    without_glints = np.asarray(cv2.morphologyEx(patch, cv2.MORPH_OPEN, _GLINT), np.uint8)
    return Template.drawn_pupil(radius_px).correlate(without_glints, search)


def centre_pupil(patch: Pixels, near: Floats, radius_px: float) -> tuple[Floats, float]:
    """The centre and match of such a pupil, within about its own radius of `near`."""
    search = Search(near, np.full(2, 1.2 * radius_px))
    return search.best(match_pupil(patch, search, radius_px))


def distinct_pupil(patch: Pixels, near: Floats, radii_px: Floats) -> tuple[Floats, float, float] | None:
    """The centre, match and radius of a pupil that stands out from its iris, as it does in infrared; else None."""
    best = max(((*centre_pupil(patch, near, radius), float(radius)) for radius in radii_px), key=lambda found: found[1])
    return best if best[1] > _DISTINCT else None


def _summit(values: Floats, index: int) -> float:
    """The top of the parabola through a value and its neighbours."""
    if not 0 < index < len(values) - 1:
        return index
    before, here, after = values[index - 1 : index + 2].tolist()
    return index + float(min(max((after - before) / max(2 * (2 * here - before - after), 1e-9), -0.5), 0.5))


def _sample(picture: Floats | Pixels, to_picture: Floats, size: tuple[int, int]) -> Floats:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(picture, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))
