import numpy as np
import pytest

from gazed.estimators.hulls import peripheral


def test_a_grid_loses_its_two_outer_rings_with_their_edges_and_repeats():
    grid = np.array([(x, y) for x in range(7) for y in range(6)] * 2, dtype=float)

    inner = grid[~peripheral(grid * 91.3)]

    assert sorted(map(tuple, inner)) == sorted([(x, y) for x in (2, 3, 4) for y in (2, 3)] * 2)


@pytest.mark.parametrize("columns, rows", [(0, 0), (1, 1), (5, 1), (2, 2), (3, 3), (6, 3)])
def test_small_and_flat_grids_are_all_periphery(columns, rows):
    grid = np.array([(x, y) for x in range(columns) for y in range(rows)], dtype=float).reshape(-1, 2)

    assert peripheral(grid).tolist() == [True] * len(grid)
