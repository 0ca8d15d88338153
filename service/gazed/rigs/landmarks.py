"""The points of a face that `Eyes.landmarks` holds, and their rows in it.

Pairs are in the order of `Eyes.patches`: first the eye on the picture's left, which is the person's right.
"""

import numpy as np

from gazed.arrays import Floats

MESH_POINTS = (33, 263, 133, 362, 160, 159, 158, 387, 386, 385, 144, 145, 153, 373, 374, 380, 168, 1, 10, 152, 234, 454)
"""Each row's number in MediaPipe's face mesh."""

OUTER_CORNERS = np.array([0, 1])
INNER_CORNERS = np.array([2, 3])
UPPER_LIDS = np.array([[4, 5, 6], [7, 8, 9]])
"""Three points for each eye, from outer to inner. The mesh's lids close only part of the way in a blink."""
LOWER_LIDS = np.array([[10, 11, 12], [13, 14, 15]])
NOSE_BRIDGE, NOSE_TIP, FOREHEAD, CHIN = 16, 17, 18, 19
CHEEKS = np.array([20, 21])


def eye_centres(landmarks: Floats) -> Floats:
    """(2, 3) the middle of each eye's corners."""
    centres: Floats = (landmarks[OUTER_CORNERS] + landmarks[INNER_CORNERS]) / 2
    return centres


def eye_span(landmarks: Floats) -> Floats:
    """(3,) from one outer eye corner to the other, rightwards in the picture. About 90 mm on an adult."""
    span: Floats = landmarks[OUTER_CORNERS[1]] - landmarks[OUTER_CORNERS[0]]
    return span
