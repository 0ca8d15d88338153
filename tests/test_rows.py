import numpy as np
import pytest

from gazed.estimators.rows import Rows
from gazed.sample import Examples, Sample


def examples(*samples):
    return Examples.of(samples, np.array([1000.0, 1000.0]))


def test_a_few_frames_each_keep_a_row_and_targets_weigh_the_same():
    rows = Rows.of(examples(Sample((None,) * 3, 0, 0), Sample((None,), 1, 0)))

    assert rows.frames.tolist() == rows.row_of.tolist() == [0, 1, 2, 3]
    assert rows.weights == pytest.approx([1 / 6, 1 / 6, 1 / 6, 1 / 2])


def test_one_new_frame_survives_among_fifty_thousand():
    many = examples(*(Sample((None,) * 2000, n / 25, 0) for n in range(25)), Sample((None,), 0, 0, run=1))

    rows = Rows.of(many)

    assert len(rows.frames) <= 1600
    assert len(rows.firsts) <= 300
    assert rows.frames[rows.firsts[-1] :].tolist() == [50_000]
    assert rows.average(many.targets_px[rows.frames]) == pytest.approx(many.targets_px[rows.frames[rows.firsts]])


def test_of_too_many_clicks_the_latest_are_kept_and_the_rest_thinned():
    rows = Rows.of(examples(*(Sample((None,), n % 100 / 100, n // 100 / 100) for n in range(5000))))

    assert rows.frames.tolist() == [*range(4, 4800, 8), *range(4800, 5000)]
