"""The default method: sum-to-one weights over all samples, on features that ignore light and crop jitter.

It departs from Tan, Kriegman and Ahuja (2002); `docs/estimator.md` says how and why.
"""

from dataclasses import asdict

import numpy as np

from gazed.arrays import Floats, NamedArrays
from gazed.errors import CalibrationError
from gazed.estimators.appearance import Appearance
from gazed.estimators.confidence import Confidence
from gazed.estimators.estimator import Estimate, Fit
from gazed.estimators.features import HEIGHT, LENGTH, VIEWS, WIDTH, working_images
from gazed.estimators.kernel import Kernel, Readout
from gazed.estimators.nuisance import tangents
from gazed.estimators.pose import TERMS, calibrated_range, head_pose
from gazed.estimators.relevance import relevance
from gazed.estimators.rows import Rows
from gazed.estimators.swing import Swing
from gazed.estimators.wrong_labels import krige_without_wrong
from gazed.eyes import Eyes
from gazed.sample import Examples

VERSION = 5
_TYPICAL_FRAMES = 18


def fit(examples: Examples) -> Fit:
    rows = Rows.of(examples)
    eyes = [examples.eyes[frame] for frame in rows.frames]
    images, poses = np.array([working_images(frame) for frame in eyes]), np.array([head_pose(frame) for frame in eyes])
    appearance, features = Appearance.learn(images, rows.frame_weights)
    deviations = rows.average(features) - appearance.mean
    if np.vecdot(deviations, deviations).mean() < 1e-8:
        raise CalibrationError("The eyes look the same at every target. Calibrate again, and follow the targets.")

    firsts, row_poses = rows.frames[rows.firsts], rows.average(poses)
    changes = tangents(appearance, images[rows.typical(_TYPICAL_FRAMES)])
    targets_px = rows.average(examples.targets_px[rows.frames])
    kernel = Kernel(deviations, row_poses, rows.weights, changes, relevance(deviations, targets_px, rows.weights))
    swing = Swing.of(kernel, targets_px, examples.screen_px)
    swings_px = swing.swings_px(targets_px, row_poses - kernel.mean_pose)
    kriging, wrong = krige_without_wrong(
        kernel.matrices, targets_px - swings_px, examples.groups[firsts], rows.looks, examples.samples[firsts]
    )
    readout = swing.added_to(kernel.readout(kriging.weights, kriging.offset))

    # A row's mean is less noisy than its frames, so each frame adds its own distance from that mean.
    fitted_px = np.array([readout.gaze_px(f - appearance.mean, pose) for f, pose in zip(features, poses, strict=True)])
    left_out_px = np.full_like(examples.targets_px, np.nan)
    left_out_px[rows.frames] = fitted_px + (kriging.left_out + swings_px - rows.average(fitted_px))[rows.row_of]
    set_aside = np.isin(examples.samples, examples.samples[rows.frames[wrong[rows.row_of]]])

    kept = ~set_aside[rows.frames]
    misses_px = np.linalg.norm(left_out_px - examples.targets_px, axis=1)[rows.frames]
    typical, looks = rows.typical(_TYPICAL_FRAMES, ~wrong), int(rows.looks[-1]) + 1
    confidence = Confidence.learn(features, examples.groups[rows.frames], misses_px, kept, typical, looks)
    arrays = asdict(appearance) | asdict(readout) | asdict(confidence) | {"pose_range": calibrated_range(poses[kept])}
    return Fit(arrays, left_out_px, set_aside)


class Manifold:
    def __init__(self, arrays: NamedArrays) -> None:
        eyes, spanning = arrays["mean"].size // (VIEWS * LENGTH), arrays["basis"].shape[1:2]

        def checked(name: str, *shape: int) -> Floats:
            if arrays[name].shape != shape or arrays[name].dtype.kind != "f" or not np.isfinite(arrays[name]).all():
                raise ValueError(f"The array {name} does not belong to a manifold model.")
            return arrays[name]

        self._appearance = Appearance(checked("filters", eyes, 3, HEIGHT * WIDTH), checked("mean", eyes, VIEWS, LENGTH))
        self._readout = Readout(
            checked("slopes", 2, 1 + TERMS, eyes * VIEWS * LENGTH),
            checked("offsets", 2, 1 + TERMS),
            checked("mean_pose", TERMS),
        )
        self._confidence = Confidence(
            checked("basis", eyes, *spanning, VIEWS * LENGTH),
            checked("error_px"),
            checked("floor"),
            checked("unfamiliar"),
        )
        self._least_pose, self._most_pose = checked("pose_range", 2, TERMS)

    def estimate(self, eyes: Eyes) -> Estimate:
        images, pose = working_images(eyes), head_pose(eyes)
        features = self._appearance.features(images, self._appearance.centres(images))
        x_px, y_px = self._readout.gaze_px(features - self._appearance.mean, pose).tolist()
        head_moved = bool(((pose < self._least_pose) | (pose > self._most_pose)).any())
        return Estimate(x_px, y_px, *self._confidence.judge(features), head_moved)


load = Manifold
