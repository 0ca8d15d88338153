"""An immutable fit, and the gaze that it gives."""

from pydantic import BaseModel, ConfigDict

from gazed.arrays import NamedArrays
from gazed.errors import InputError
from gazed.estimators import MethodName, method_named
from gazed.eyes import Eyes
from gazed.gaze import Gaze
from gazed.model.error import ModelError
from gazed.rigs.rig import RigSettings
from gazed.screen import ANY_SCREEN, Screen, same_shape


class FittedOn(BaseModel):
    samples: int
    frames: int
    targets: int
    sittings: int


class SetAside(BaseModel):
    """A sample whose target looks wrong."""

    id: int
    x: float
    y: float


class ModelInfo(BaseModel):
    """All of a model but its arrays and samples.

    Attributes:
        version: of the method, when it was fitted.
        eye_count, frame_sizes: what its samples looked like.
        offset: drift correction, in screen fractions, added to each estimate.
        radius90: the distance that held nine in ten left-out frames, in fractions of the diagonal.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    method: MethodName
    version: int
    rig: RigSettings
    screen: Screen | None
    eye_count: int
    frame_sizes: list[tuple[int, int]]
    simulated: bool
    fitted_on: FittedOn
    error: ModelError
    radius90: float
    set_aside: list[SetAside]
    offset: tuple[float, float] = (0.0, 0.0)


class Model:
    def __init__(self, info: ModelInfo, arrays: NamedArrays) -> None:
        self.info = info
        self.arrays = arrays
        self._estimator = method_named(info.method).load(arrays)
        self._fitted_for = info.screen or ANY_SCREEN

    def shifted(self, dx: float, dy: float) -> "Model":
        """The same fit, with every estimate moved by these screen fractions."""
        x, y = self.info.offset
        return Model(self.info.model_copy(update={"offset": (x + dx, y + dy)}), self.arrays)

    def gaze(self, t: float, eyes: Eyes, screen: Screen | None, *, still: bool = False) -> Gaze:
        """Gaze for open eyes, with pixels on `screen`. Unlike a video's frame, a doubtful still stays valid."""
        info, fitted_for = self.info, self._fitted_for
        if len(eyes.patches) != info.eye_count:
            raise InputError(
                f"The model was fitted on {info.eye_count} eye crop(s) a frame, and this frame has "
                f"{len(eyes.patches)}. Give `path_right` for both the samples and the images, or for neither."
            )
        if not still and not self._knows_view(eyes.frame_size):
            return Gaze(t, "camera_changed")
        estimate = self._estimator.estimate(eyes)
        if estimate.unfamiliar and not still:
            return Gaze(t, "unfamiliar")
        x = float(estimate.x_px) / fitted_for.width_px + info.offset[0]
        y = float(estimate.y_px) / fitted_for.height_px + info.offset[1]
        head_moved = bool(estimate.head_moved)
        if screen is None:
            return Gaze(t, None, x, y, head_moved=head_moved)
        error = float(estimate.error_px) / fitted_for.diagonal_px if estimate.error_px else info.error.mean
        radius = float(estimate.radius90_px) / fitted_for.diagonal_px if estimate.radius90_px else info.radius90
        diagonal_px = screen.diagonal_px
        x_px, y_px = x * screen.width_px, y * screen.height_px
        return Gaze(t, None, x, y, x_px, y_px, error * diagonal_px, radius * diagonal_px, head_moved)

    def _knows_view(self, frame_size: tuple[int, int]) -> bool:
        """Patches follow a change of resolution. A picture of another shape is another view, and they don't."""
        return self.info.rig.name == "crops" or any(same_shape(frame_size, size) for size in self.info.frame_sizes)
