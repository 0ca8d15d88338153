"""A model eye finds the centre and pupil of a trial eye: Betke and Kawai (1999), sections 2 and 4.3."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazed.arrays import Floats, Pixels
from gazed.rigs.marking import IRIS_PER_EYE, Marking
from gazed.rigs.templates import Search, Template, centre_pupil, distinct_pupil, match_pupil
from gazed.rigs.units import Units, eye_centre

_NARROWINGS = (1, 5 / 6, 2 / 3)  # The templates' widths, from the eye's centre to a look all the way to one side.
_ALL_THE_WAY = 0.7  # The pupil's offset in such a look, in eye radii.
_PUPIL_REACH = np.array([1.0, 0.3])  # How far from the eye's centre a pupil is looked for, in eye radii.
_HANDICAP = 0.8  # That of a pupil at the limit of that reach.
_DRAWN_SHARE = 0.6  # The drawn iris's part in the match; the model's own has the rest.
_PUPIL_SIZES = np.array([0.24, 0.3, 0.38, 0.46])  # In iris radii.


@dataclass(frozen=True, slots=True)
class Sighting:
    """An eye as found in a patch, in its pixels. `offset` is from `eye_centre` to `pupil`, in eye radii."""

    ring: Floats
    eye_centre: Floats
    pupil: Floats
    offset: Floats
    match: float


class ModelEye:
    """The units and pupil templates of one marked eye."""

    def __init__(self, marking: Marking) -> None:
        self.marking = marking
        self.units = Units(marking.patch, marking.outline)
        iris_px = IRIS_PER_EYE * marking.outline.a
        self._templates = Template.cut(marking.patch, marking.pupil, iris_px), Template.drawn(iris_px)
        distinct = distinct_pupil(marking.patch, marking.pupil, iris_px * _PUPIL_SIZES)
        self._pupil_px = distinct[2] if distinct else None

    @cached_property
    def resting_height(self) -> float:
        """The offset's y in the model's own picture."""
        return float(self.find(self.marking.patch).offset[1])

    def find(self, patch: Pixels, start: Floats | None = None) -> Sighting:
        return self.find_within(patch, self.units.learn(patch, start))

    def find_within(self, patch: Pixels, ring: Floats) -> Sighting:
        """Look for the pupil inside a ring, with templates that narrow with their distance from its centre."""
        centre, scale = eye_centre(ring), self.units.scale(ring)
        radius_px = scale * self.marking.outline.a
        # A pupil that stands out is seldom mistaken, so it is looked for beyond a ring that may have missed it.
        search = Search(centre, _PUPIL_REACH * radius_px * (2 if self._pupil_px else 1))

        matches = np.zeros((len(search.down), len(search.across)))
        stops = np.linspace(0, _ALL_THE_WAY * radius_px, len(_NARROWINGS))
        for narrowing, at_stops in zip(_NARROWINGS, np.eye(len(stops)), strict=True):
            own, drawn = (template.correlate(patch, search, scale, narrowing) for template in self._templates)
            matches += np.interp(np.abs(search.across), stops, at_stops) * (own + _DRAWN_SHARE * (drawn - own))

        if self._pupil_px is None:
            pupil, match = search.best(matches, _HANDICAP)
        else:  # Lids hide the iris's top and bottom, so a pupil that stands out tells the height better.
            pupil, match = search.best((matches + 3 * match_pupil(patch, search, self._pupil_px)) / 4, _HANDICAP / 4)
            pupil, _ = centre_pupil(patch, pupil, self._pupil_px)
        return Sighting(ring, centre, pupil, (pupil - centre) / radius_px, match)
