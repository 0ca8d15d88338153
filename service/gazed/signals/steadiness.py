"""Whether the eye rested during a few frames, judged with no model."""

from collections.abc import Sequence

import numpy as np

from gazed.eyes import Eyes


def is_steady(eyes: Sequence[Eyes]) -> bool:
    """True when no step between consecutive frames stands out from the rest."""
    if len(eyes) < 3:
        return True
    small = np.array([frame.windows[:, ::3, ::3].ravel() for frame in eyes], dtype=float)
    steps = np.linalg.norm(np.diff(small, axis=0), axis=1)
    return bool(steps.max() <= 2.5 * np.median(steps) + 0.01 * np.linalg.norm(small[0]))
