import numpy as np
import pytest

from gazed.estimators.pose import calibrated_range, head_pose
from gazed.frame import Frame
from gazed.rigs.webcam import WebcamRig
from portrait import scene


def pose(x=320, y=220, zoom=2, **options):
    return head_pose(WebcamRig().find(Frame(scene((x, y, zoom), **options))))


def test_a_pose_is_the_same_at_twice_the_resolution():
    assert pose(800.5, 300.5, 4, size=(1280, 960)) == pytest.approx(pose(400, 150), abs=0.015)


@pytest.mark.parametrize(
    ("change", "moved"),
    [
        ({"x": 335, "y": 230, "zoom": 2.1, "angle_deg": 4}, False),
        ({"x": 370}, True),
        ({"y": 170}, True),
        ({"zoom": 2.5}, True),
        ({"angle_deg": 15}, True),
    ],
)
def test_the_range_allows_for_sitting_normally_and_no_more(change, moved):
    (least, most), now = calibrated_range(np.array([pose()])), pose(**change)

    assert ((now < least) | (now > most)).any() == moved
