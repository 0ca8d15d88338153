import numpy as np
import pytest

from gazed.errors import InputError
from gazed.files.figures import plot_errors
from gazed.screen import Screen

SCREEN = Screen(1000, 500, 500, 250, 572.9)
TARGETS_PX = np.array([[100.0, 100], [900, 100], [500, 400]])


def test_the_error_plot_states_the_mean_of_the_estimates_that_exist(tmp_path):
    plot_errors(TARGETS_PX, TARGETS_PX + np.array([[10, 0], [0, 30], [np.nan, np.nan]]), SCREEN, tmp_path / "plot.svg")

    assert "Mean error 20.0 px (1.00°) over 2 estimates" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("name, advice", [("plot.xyz", r"\.png"), ("plot", r"\.png"), ("missing/plot.png", "folder")])
def test_a_plot_that_cannot_be_written_says_what_to_do(tmp_path, name, advice):
    with pytest.raises(InputError, match=advice):
        plot_errors(TARGETS_PX, TARGETS_PX, SCREEN, tmp_path / name)
