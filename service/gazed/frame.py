"""One picture from a source."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazed.arrays import Pixels


@dataclass(frozen=True, slots=True)
class Frame:
    """A picture and when it was taken.

    Attributes:
        image: (h, w) grey or (h, w, 3) BGR.
        t: seconds at capture.
        image_right: for the `crops` rig, the second eye.
    """

    image: Pixels
    t: float = 0.0
    image_right: Pixels | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self.image.shape[1], self.image.shape[0]


def grey(image: Pixels) -> Pixels:
    """The (h, w) brightness of a grey or BGR image."""
    return image if image.ndim == 2 else np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
