"""Methods that learn gaze from calibration samples."""

from importlib import import_module
from typing import Literal, cast

from gazed.estimators.estimator import Method

MethodName = Literal["manifold", "tan2002", "pupil"]


def method_named(name: MethodName) -> Method:
    """Import a method on demand, so that the default does not wait for the others' libraries."""
    return cast(Method, import_module(f"gazed.estimators.{name}"))
