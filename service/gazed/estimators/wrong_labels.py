"""Find samples whose person looked elsewhere, or had not yet arrived."""

from itertools import combinations

import numpy as np

from gazed.arrays import Flags, Floats, Integers
from gazed.estimators.kriging import Kriging

_MOST_WRONG = 1 / 4
_FEWEST_LOOKS = 6  # With fewer, any of them could be the wrong one.
_PAIRS_UP_TO = 30  # Among few looks, two wrong ones can hide each other.
_NOISE, _FREE_OFFSET = 0.04, 100.0
_PRICE = 1.0  # The gain in log likelihood that makes a look suspect.
# In root mean square distances of the targets from their centre:
_FAR, _USEFUL = 0.45, 0.4


def krige_without_wrong(
    kernels: Floats, targets: Floats, groups: Integers, looks: Integers, samples: Integers
) -> tuple[Kriging, Flags]:
    """A fit to n rows, and the (n,) rows that it sets aside.

    A sample is set aside when its look is suspect, the rest put it far from its target, and the rest agree well
    among themselves. The last keeps labels that are all wrong from being pruned until they seem right.
    """
    suspect = _suspects(kernels, targets, looks)
    kriging = Kriging(kernels, targets, groups, ~suspect)
    if not suspect.any():
        return kriging, suspect
    shares = 1 / np.bincount(looks)[looks]
    breadth = np.sqrt(np.cov(targets.T, aweights=shares, ddof=0).trace())
    misses = np.linalg.norm(kriging.left_out - targets, axis=1) / breadth
    sample_misses = np.bincount(samples, misses)[samples] / np.bincount(samples)[samples]
    wrong = suspect & (sample_misses > _FAR) & (np.average(misses, weights=shares * ~suspect) < _USEFUL)
    return kriging if (wrong == suspect).all() else Kriging(kernels, targets, groups, ~wrong), wrong


def _suspects(kernels: Floats, targets: Floats, looks: Integers) -> Flags:
    """Drop looks, one or two at a time, while that makes the rest likelier under a Gaussian process."""
    members = looks == np.arange(looks.max() + 1)[:, None]
    means = members / members.sum(axis=1, keepdims=True)
    count, labels = len(means), (means @ targets).T
    labels = (labels - labels.mean(axis=1, keepdims=True)) / (labels.std(axis=1, keepdims=True) + 1e-9)
    # Squared, a kernel keeps little but its main directions, those of gaze. So it cannot bend to fit a wrong label.
    centred = means - means.mean(axis=0)
    stiff = np.linalg.matrix_power(centred @ kernels @ centred.T, 2)
    stiff *= count / np.trace(stiff, axis1=1, axis2=2)[:, None, None]
    precision = np.linalg.inv(stiff + _NOISE * np.eye(count) + _FREE_OFFSET)

    kept = np.ones(count, dtype=bool)
    room = int(_MOST_WRONG * count) if count >= _FEWEST_LOOKS else 0
    while room > 0:
        sizes = (1, 2) if count <= _PAIRS_UP_TO and room > 1 else (1,)
        choices = (_best_to_drop(precision, labels, kept, size) for size in sizes)
        gain, dropped = max(choices, key=lambda choice: choice[0])
        if gain <= 0:
            break
        columns = precision[:, :, dropped]
        precision -= columns @ np.linalg.solve(columns[:, dropped], columns.swapaxes(1, 2))
        kept[dropped], room = False, room - len(dropped)
    return ~kept[looks]


def _best_to_drop(precision: Floats, labels: Floats, kept: Flags, size: int) -> tuple[float, Integers]:
    """The `size` looks whose loss gains most log likelihood, and that gain. The labels' scale is fitted each time."""
    sets = np.array(list(combinations(np.flatnonzero(kept), size)))
    weights = np.vecdot(precision, labels[:, None])
    blocks, parts = precision[:, sets[:, :, None], sets[:, None]], weights[:, sets]
    misfit = float(np.vdot(weights, labels))
    rest = misfit - np.vecdot(parts, np.linalg.solve(blocks, parts[..., None])[..., 0]).sum(axis=0)
    before, after = kept.sum() - 1, kept.sum() - 1 - size
    gains = before * (np.log(misfit / 2 / before) + 1) - after * (np.log(np.maximum(rest, 1e-9) / 2 / after) + 1)
    gains -= np.linalg.slogdet(blocks).logabsdet.sum(axis=0) / 2 + size * _PRICE
    return float(gains.max()), sets[gains.argmax()]
