"""From samples to a model."""

from collections.abc import Callable, Sequence

import numpy as np

from gazed.arrays import NamedArrays
from gazed.errors import CalibrationError
from gazed.estimators import MethodName, method_named
from gazed.estimators.estimator import Fit
from gazed.model.error import left_out_error, scored_rows
from gazed.model.model import FittedOn, Model, ModelInfo, SetAside
from gazed.rigs.rig import RigSettings
from gazed.sample import Examples, Sample
from gazed.screen import ANY_SCREEN, Screen

MIN_TARGETS = 4
_MIN_BREADTH = 0.02
"""Targets that spread less than this across their main line, as a share of along it, count as a line."""


def fit_examples(samples: Sequence[Sample], method: MethodName, screen: Screen | None) -> tuple[Examples, Fit]:
    """Check that the samples can be learned from, and run a method on them."""
    examples = Examples.of(samples, (screen or ANY_SCREEN).size_px)
    targets = len(np.unique(examples.groups))
    if targets < MIN_TARGETS:
        raise CalibrationError(
            f"A fit needs at least {MIN_TARGETS} different targets, and there are {targets}. "
            "Record 9 or more, spread over the screen, then fit again."
        )
    along, across = np.linalg.svd(examples.targets_px - examples.targets_px.mean(axis=0), compute_uv=False)
    if across <= _MIN_BREADTH * along:
        raise CalibrationError(
            "The targets are collinear: they lie in one line. Add targets above, below and beside it, then fit again."
        )
    if len({len(eyes.patches) for eyes in examples.eyes}) > 1:
        raise CalibrationError("Some samples have one eye and some have two. Give the same number for all of them.")
    return examples, method_named(method).fit(examples)


def fit_model(
    samples: Sequence[Sample], method: MethodName, rig: RigSettings, screen: Screen | None, *, simulated: bool = False
) -> Model:
    examples, fit = fit_examples(samples, method, screen)
    error = left_out_error(examples, fit, screen)
    misses_px = np.linalg.norm((fit.left_out_px - examples.targets_px)[scored_rows(fit)], axis=1)
    frames_kept = np.bincount(examples.samples, weights=~fit.set_aside)
    info = ModelInfo(
        method=method,
        version=method_named(method).VERSION,
        rig=rig,
        screen=screen,
        eye_count=len(examples.eyes[0].patches),
        frame_sizes=sorted({eyes.frame_size for eyes in examples.eyes}),
        simulated=simulated,
        fitted_on=FittedOn(
            samples=len(samples),
            frames=len(examples.eyes),
            targets=len(np.unique(examples.groups)),
            sittings=len(np.unique(examples.runs)),
        ),
        error=error,
        radius90=float(np.quantile(misses_px, 0.9)) / (screen or ANY_SCREEN).diagonal_px,
        set_aside=[SetAside(id=s.id, x=s.x, y=s.y) for s, kept in zip(samples, frames_kept, strict=True) if not kept],
    )
    return Model(info, fit.arrays)


def restore_model(info: ModelInfo, arrays: NamedArrays, samples: Callable[[], Sequence[Sample]]) -> Model:
    """A saved model, refitted from its samples if its method has changed since."""
    if info.version == method_named(info.method).VERSION:
        return Model(info, arrays)
    return fit_model(samples(), info.method, info.rig, info.screen, simulated=info.simulated).shifted(*info.offset)
