import numpy as np
import pytest

from gazed.eyes import PATCH_SIZE
from gazed.rigs.patch import cut_patch, mapped, placement


@pytest.mark.parametrize("scale", [0.5, 1, 1.7, 2.6, 5])
def test_a_spot_lands_where_the_placement_says_to_a_fraction_of_a_pixel(scale):
    y, x = np.mgrid[:900, :1000]
    picture = np.round(255 * np.exp(-((x - 503.3) ** 2 + (y - 441.6) ** 2) / (8 * scale) ** 2)).astype(np.uint8)
    to_frame = placement(np.array([500.2, 445.7]), scale, angle=0.3)

    patch = cut_patch(picture, to_frame)

    centroid = (np.indices(patch.shape)[::-1] * patch).sum(axis=(1, 2)) / patch.sum()
    assert mapped(centroid, to_frame) == pytest.approx([503.3, 441.6], abs=0.03 * scale)


@pytest.mark.parametrize("scale", [1.9, 3, 6])
def test_stripes_finer_than_the_patch_turn_grey(scale):
    stripes = np.tile(np.array([0, 255], np.uint8), (900, 500))

    assert np.ptp(cut_patch(stripes, placement(np.array([500, 450]), scale))) < 90


@pytest.mark.parametrize("centre", [(0, 0), (-500, 20), (900, 900)])
def test_beyond_the_picture_its_border_repeats(centre):
    patch = cut_patch(np.full((40, 60, 3), 77, np.uint8), placement(np.array(centre), 3))

    assert patch.shape == PATCH_SIZE[::-1]
    assert (patch == 77).all()
