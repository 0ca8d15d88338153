"""What a rig cuts out of a frame, and all that a calibration keeps of it."""

from dataclasses import dataclass

from gazed.arrays import Floats, Pixels

PATCH_SIZE = (144, 96)
"""Width and height of a stored patch: the window and a margin round it."""

WINDOW_SIZE = (90, 54)
"""The middle of a patch, which holds the eye. On a face the eye's corners span two thirds of its width."""

_LEFT, _TOP = ((patch - window) // 2 for patch, window in zip(PATCH_SIZE, WINDOW_SIZE, strict=True))


@dataclass(frozen=True, slots=True)
class Eyes:
    """The one or two eyes seen in a frame.

    Attributes:
        patches: (n, h, w) upright grey patches of `PATCH_SIZE`. On a face, the first is the eye on the picture's
            left, which is the person's right. For `crops`, they are `path` and then `path_right`.
        to_frame: (n, 2, 3) affine maps from patch pixels to frame pixels.
        landmarks: (k, 3) points of the face in frame pixels, z on the scale of x; (0, 3) when the rig sees no face.
        frame_size: width and height of the frame.
    """

    patches: Pixels
    to_frame: Floats
    landmarks: Floats
    frame_size: tuple[int, int]

    @property
    def windows(self) -> Pixels:
        """(n, h, w) the patches without their margin."""
        return self.patches[:, _TOP : _TOP + WINDOW_SIZE[1], _LEFT : _LEFT + WINDOW_SIZE[0]]

    def in_frame(self, eye: int, points: Floats) -> Floats:
        """Turn (..., 2) points of one eye's patch into frame pixels."""
        mapped: Floats = points @ self.to_frame[eye, :, :2].T + self.to_frame[eye, :, 2]
        return mapped
