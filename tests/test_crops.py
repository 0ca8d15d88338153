import cv2
import numpy as np
import pytest

from gazed.eyes import WINDOW_SIZE
from gazed.frame import Frame
from gazed.rigs.crops import CropsRig


def test_a_crop_of_the_windows_size_is_the_window():
    left, right = np.random.default_rng(0).integers(0, 256, (2, *WINDOW_SIZE[::-1]), dtype=np.uint8)

    assert (CropsRig().find(Frame(left, image_right=right)).windows == [left, right]).all()


@pytest.mark.parametrize("size", [(60, 36), (74, 74), (640, 200), (30, 50)])
def test_a_disc_stays_round_and_in_the_middle(size):
    crop = np.zeros((size[1], size[0], 3), np.uint8)
    cv2.circle(crop, (size[0] - 1, size[1] - 1), min(size) // 2, (255, 255, 255), -1, cv2.LINE_AA, shift=1)

    (window,) = CropsRig().follow(Frame(crop)).windows

    rows, columns = np.nonzero(window > 127)
    assert (columns.mean(), rows.mean()) == pytest.approx((np.array(WINDOW_SIZE) - 1) / 2, abs=1)
    assert columns.std() == pytest.approx(rows.std(), rel=0.05)
