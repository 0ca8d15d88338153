"""Ordinary kriging: weights over all samples that sum to one. Each screen axis has its own kernel."""

import numpy as np

from gazed.arrays import Flags, Floats, Integers

_RIDGE = 0.004
_DOUBT = 0.014
_DOUBT_FROM_ROWS, _DOUBT_FROM_MISS = 20, 1.7  # The miss is in median misses.


class Kriging:
    """The fit to the `used` of n rows.

    Args:
        kernels: (2, n, n) the likeness of the rows, for x and for y; about 1 on the diagonal.
        targets: (n, 2).
        groups: (n,) rows that are left out together.

    Attributes:
        weights, offset: (2, n) and (2,). An estimate is its kernel row times the weights, plus the offset.
        left_out: (n, 2) each row's estimate with its group left out; an unused row's is the fit's own.
    """

    def __init__(self, kernels: Floats, targets: Floats, groups: Integers, used: Flags) -> None:
        rows = np.flatnonzero(used)
        count = len(rows)
        system = np.ones((2, count + 1, count + 1))
        system[:, :-1, :-1], system[:, -1, -1] = kernels[:, rows[:, None], rows], 0
        diagonal, ridge = np.arange(count), np.full(count, _RIDGE)
        _, group_of, sizes = np.unique(groups[rows], return_inverse=True, return_counts=True)
        for _ in range(3 if count > _DOUBT_FROM_ROWS else 1):
            system[:, diagonal, diagonal] = kernels[:, rows, rows] + ridge
            inverse = np.linalg.inv(system)
            solution = np.vecdot(inverse[:, :, :-1], targets[rows].T[:, None])
            # The residuals with a row left out, and with its group, both come in closed form from the inverse.
            row_misses = solution[:, :-1] / inverse[:, diagonal, diagonal]
            misses = row_misses.copy()
            for group in np.flatnonzero(sizes > 1):
                part = np.flatnonzero(group_of == group)
                misses[:, part] = np.linalg.solve(inverse[:, part[:, None], part], solution[:, part, None])[..., 0]
            # A row that the others estimate badly, such as a half-shut eye, gets less say in the next round.
            usual = np.median(np.bincount(group_of, np.hypot(*misses)) / sizes) + 1e-9
            ridge = _RIDGE + _DOUBT * np.maximum(np.hypot(*row_misses) / usual - _DOUBT_FROM_MISS, 0) ** 2

        self.weights, self.offset = np.zeros((2, len(used))), solution[:, -1]
        self.weights[:, rows] = solution[:, :-1]
        self.left_out = np.vecdot(kernels, self.weights[:, None]).T + self.offset
        self.left_out[rows] = targets[rows] - misses.T
