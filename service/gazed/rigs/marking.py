"""Marks a model eye's outline and pupil, which Betke and Kawai (1999, section 3.1) do by hand."""

from dataclasses import dataclass

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.errors import InputError
from gazed.eyes import PATCH_SIZE, WINDOW_SIZE, Eyes
from gazed.rigs.dark_region import find_pupil
from gazed.rigs.landmarks import INNER_CORNERS, OUTER_CORNERS
from gazed.rigs.templates import Search, Template, distinct_pupil

PATCH_MIDDLE = (np.array(PATCH_SIZE) - 1) / 2

IRIS_PER_EYE = 0.385
"""An iris's radius over half the eye's width."""

_FLATNESS = 0.7  # The ellipse's b over its a. Units nearer the lids hold some iris, and follow it up and down.
_A_RANGE_PX = (8, 64)  # The half widths, in a patch, that leave room for units.
_ANY_LOOK, _LOOK_AHEAD = 0.5, 2.0  # An iris's handicap at the edge of its search, if the look is unknown or ahead.


@dataclass(frozen=True, slots=True)
class Ellipse:
    """An eye's outline: its centre, half its width and half its height, in pixels."""

    x: float
    y: float
    a: float
    b: float

    @property
    def centre(self) -> Floats:
        return np.array([self.x, self.y])


@dataclass(frozen=True, slots=True)
class Marking:
    """A patch with its eye's outline and its (2,) pupil, in its own pixels.

    `match` is how well a dark disc fits the iris, up to 1. It is low on a shut eye.
    """

    patch: Pixels
    outline: Ellipse
    pupil: Floats
    match: float = 1.0


def mark(eyes: Eyes, ahead: bool = False) -> list[Marking]:
    """Mark each eye. `ahead` says that the person is known to look straight ahead."""
    marker = _mark_on_face if len(eyes.landmarks) else _mark_alone
    return [marker(eyes, eye, ahead) for eye in range(len(eyes.patches))]


def mark_with(eyes: Eyes, ellipse: Ellipse) -> list[Marking]:
    """Mark a look straight ahead, with a user's ellipse in frame pixels for the eye that it lies on."""
    markings = mark(eyes, ahead=True)
    centres = np.array([in_patch(eyes, eye, ellipse.centre) for eye in range(len(markings))])
    windows_away = np.abs((centres - PATCH_MIDDLE) / WINDOW_SIZE).max(axis=1)
    eye = int(windows_away.argmin())
    scale, found = float(np.hypot(*eyes.to_frame[eye, :, 0])), markings[eye]
    a, b = ellipse.a / scale, ellipse.b / scale
    if not (windows_away[eye] <= 0.5 and _A_RANGE_PX[0] <= a <= _A_RANGE_PX[1] and a / 10 <= b <= a):
        guess = (*eyes.in_frame(eye, found.pupil), scale * found.outline.a, scale * found.outline.b)
        raise InputError(
            "The ellipse fits no eye in the model picture. Give the pupil's x and y, half the eye's width and half its "
            f"height, in that picture's pixels. The nearest eye is at about {' '.join(f'{n:.0f}' for n in guess)}."
        )
    markings[eye] = Marking(found.patch, Ellipse(centres[eye, 0], centres[eye, 1], a, b), centres[eye])
    return markings


def _mark_on_face(eyes: Eyes, eye: int, ahead: bool) -> Marking:
    """The outline runs through the face mesh's eye corners."""
    corners = in_patch(eyes, eye, eyes.landmarks[[OUTER_CORNERS[eye], INNER_CORNERS[eye]], :2])
    centre, a = corners.mean(axis=0), float(np.clip(np.linalg.norm(corners[0] - corners[1]) / 2, *_A_RANGE_PX))
    radii_px, reach_px = IRIS_PER_EYE * a * np.array([0.85, 1, 1.15]), a * np.array([0.8, 0.35])
    pupil, match, _ = _find_iris(eyes.patches[eye], centre, reach_px, radii_px, _LOOK_AHEAD if ahead else _ANY_LOOK)
    return Marking(eyes.patches[eye], Ellipse(centre[0], centre[1], a, _FLATNESS * a), pupil, match)


def _mark_alone(eyes: Eyes, eye: int, ahead: bool) -> Marking:
    """With no face, the iris gives the outline's size and height. A look ahead also gives its x."""
    patch = eyes.patches[eye]
    if (spot := find_pupil(patch)) and (distinct := distinct_pupil(patch, np.array(spot), np.geomspace(4, 8, 4))):
        # A close-up's iris may be pale and of any size, but it lies round the pupil.
        pupil, match, pupil_px = distinct
        _, _, iris_px = _find_iris(patch, pupil, np.full(2, 2), np.geomspace(2 * pupil_px, 21, 6), 0)
    else:
        pupil, match, iris_px = _find_iris(patch, PATCH_MIDDLE, np.array([30, 20]), np.geomspace(11, 14, 3), _ANY_LOOK)
    x, a = (pupil if ahead else PATCH_MIDDLE)[0], iris_px / IRIS_PER_EYE
    return Marking(patch, Ellipse(x, pupil[1], a, _FLATNESS * a), pupil, match)


def _find_iris(
    patch: Pixels, centre: Floats, reach_px: Floats, radii_px: Floats, handicap: float
) -> tuple[Floats, float, float]:
    """The centre, match and radius of the best dark disc."""
    search = Search(centre, reach_px)
    matches = np.array([Template.drawn(radius).correlate(patch, search) for radius in radii_px])
    place, match = search.best(matches.max(axis=0), handicap)
    column, row = np.rint(place - search.corner).astype(int)
    return place, match, float(radii_px[matches[:, row, column].argmax()])


def in_patch(eyes: Eyes, eye: int, points: Floats) -> Floats:
    """Turn (..., 2) frame pixels into points of one eye's patch."""
    return np.asarray((points - eyes.to_frame[eye, :, 2]) @ np.linalg.inv(eyes.to_frame[eye, :, :2]).T)
