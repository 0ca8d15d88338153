"""The targets that Tan, Kriegman and Ahuja (2002, section 4.1) leave out of their second figure of merit."""

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from gazed.arrays import Flags, Floats

_ON_EDGE_PX = 1e-3


def peripheral(targets_px: Floats) -> Flags:
    """(n,) which of the (n, 2) targets lie on their convex hull, or on the hull of those left. Edges count."""
    outer = np.zeros(len(targets_px), dtype=bool)
    for _ in range(2):
        outer[~outer] = _on_hull(targets_px[~outer])
    return outer


def _on_hull(points: Floats) -> Flags:
    try:
        edges = ConvexHull(points).equations
    except (QhullError, ValueError):  # Too few points, or all in one line: none has others all round it.
        return np.ones(len(points), dtype=bool)
    return np.asarray((points @ edges[:, :2].T + edges[:, 2]).max(axis=1) > -_ON_EDGE_PX)
