from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import Delaunay

from gazed.errors import CalibrationError
from gazed.estimators import tan2002
from gazed.eyes import PATCH_SIZE, Eyes
from gazed.frame import Frame
from gazed.rigs.infrared import InfraredRig
from gazed.sample import Examples, Sample
from gazed.simulator.eye import DEMO_SCREEN, SimulatedEye

SCREEN_PX = DEMO_SCREEN.size_px


def noise_eyes(random):
    patches = random.integers(0, 256, (1, *PATCH_SIZE[::-1]), dtype=np.uint8)
    return Eyes(patches, np.eye(2, 3)[None], np.empty((0, 3)), PATCH_SIZE)


def examples_of(eyes, targets):
    return Examples.of([Sample((one,), x, y) for one, (x, y) in zip(eyes, targets, strict=True)], SCREEN_PX)


def section_3_3(test, samples, targets_px):
    """The paper's three steps as slowly and plainly as they are written."""
    x, *images = (eyes.windows.ravel() / 255 for eyes in (test, *samples))
    triangles = [set(triangle) for triangle in Delaunay(targets_px).simplices]
    ranked = sorted(range(len(images)), key=lambda i: np.linalg.norm(x - images[i]))
    three = next(
        {ranked[nearest], ranked[middle], ranked[newest]}
        for newest in range(len(ranked))
        for middle in range(newest)
        for nearest in range(middle)
        if {ranked[nearest], ranked[middle], ranked[newest]} in triangles
    )
    edges = [set(edge) for triangle in triangles for edge in combinations(triangle, 2)]
    chosen = [i for i in ranked if i in three or any({i, corner} in edges for corner in three)]

    # Least squares under the constraint, by a Lagrange multiplier.
    k = len(chosen)
    system = np.ones((k + 1, k + 1))
    system[:k, :k] = [[(x - images[i]) @ (x - images[j]) for j in chosen] for i in chosen]
    system[:k, :k] += 0.01 * np.trace(system[:k, :k]) / k * np.eye(k)
    system[k, k] = 0
    weights = np.linalg.solve(system, [0] * k + [1])[:k]
    return sum(weight * targets_px[i] for weight, i in zip(weights, chosen, strict=True))


@pytest.fixture(scope="module", params=["simulated", "noise"])
def forty(request):
    """On noise the nearest images lie far apart on the screen, so the topology decides."""
    random = np.random.default_rng(1)
    targets = random.random((40, 2))
    if request.param == "noise":
        return examples_of([noise_eyes(random) for _ in targets], targets)
    eye, rig = SimulatedEye(), InfraredRig()
    return examples_of([rig.find(Frame(eye.draw(x, y))) for x, y in targets], targets)


def test_estimates_equal_a_brute_force_transcription_of_the_paper(forty):
    samples, targets_px = forty.eyes[:30], forty.targets_px[:30]
    estimator = tan2002.load(tan2002.fit(examples_of(samples, targets_px / SCREEN_PX)).arrays)

    for test in forty.eyes[30:]:
        estimate = estimator.estimate(test)
        assert [estimate.x_px, estimate.y_px] == pytest.approx(section_3_3(test, samples, targets_px), abs=0.05)


def test_a_left_out_estimate_uses_a_triangulation_without_that_target(forty):
    left_out_px = tan2002.fit(forty).left_out_px

    for row, test in enumerate(forty.eyes):
        others = forty.eyes[:row] + forty.eyes[row + 1 :]
        expected = section_3_3(test, others, np.delete(forty.targets_px, row, axis=0))
        assert left_out_px[row] == pytest.approx(expected, abs=0.05)


def test_repeats_of_a_target_merge_and_are_left_out_together(forty):
    twice = examples_of(forty.eyes * 2, np.tile(forty.targets_px / SCREEN_PX, (2, 1)))

    fit = tan2002.fit(twice)

    assert len(fit.arrays["images"]) == 40
    assert fit.left_out_px[:40] == pytest.approx(tan2002.fit(forty).left_out_px, abs=0.05)


def test_an_image_halfway_between_two_samples_looks_halfway_between_their_targets():
    neighbours = np.random.default_rng(0).random((3, 400))
    targets_px = np.array([[100.0, 100.0], [300.0, 100.0], [200.0, 300.0]])

    gaze_px = tan2002.interpolate_gaze(neighbours[:2].mean(axis=0), neighbours, targets_px)

    assert gaze_px == pytest.approx([200.0, 100.0], abs=2.0)


def test_identical_images_look_at_the_middle_of_their_targets():
    assert tan2002.interpolate_gaze(np.ones(9), np.ones((2, 9)), np.eye(2)) == pytest.approx([0.5, 0.5])


def test_targets_in_one_line_are_refused(forty):
    with pytest.raises(CalibrationError, match="one line"):
        tan2002.fit(examples_of(forty.eyes[:5], [(step / 4, step / 4) for step in range(5)]))


def test_the_only_target_off_a_line_has_no_left_out_estimate(forty):
    fit = tan2002.fit(examples_of(forty.eyes[:4], [(0, 0), (0.5, 0), (1, 0), (0.5, 1)]))

    assert np.isnan(fit.left_out_px[:, 0]).tolist() == [False, False, False, True]


def test_past_the_budget_only_some_groups_are_left_out_but_all_are_kept(forty, monkeypatch):
    monkeypatch.setattr(tan2002, "_LEFT_OUT_POINTS", 400)

    fit = tan2002.fit(forty)

    assert np.isfinite(fit.left_out_px[:, 0]).sum() == 10
    assert len(fit.arrays["images"]) == 40
