"""Which parts of one person's eyes tell of gaze. The rim of their glasses, or a crease, changes for other reasons."""

import numpy as np

from gazed.arrays import Floats
from gazed.estimators.features import neighbourhood_means

_TINY = 1e-20


def relevance(deviations: Floats, targets_px: Floats, weights: Floats) -> Floats:
    """(VIEWS, LENGTH) the share of the features' variance, round each cell, that is linear in the target.

    It is pooled over both eyes and all directions, so that it cannot adapt to single labels.

    Args:
        deviations: (n, eyes, VIEWS, LENGTH) features less their mean.
        targets_px: (n, 2).
        weights: (n,) each row's share in a mean.
    """
    roots = np.sqrt(weights)[:, None]
    axes = np.linalg.qr(roots * (targets_px - weights @ targets_px))[0]
    explained = np.tensordot((roots * axes).T.astype(np.float32), deviations, 1) ** 2
    total = np.einsum("n,nevl,nevl->vl", weights, deviations, deviations)
    shares: Floats = (neighbourhood_means(explained.sum(axis=(0, 1))) + _TINY) / (neighbourhood_means(total) + _TINY)
    return shares
