"""What a person is led through: calibrating, validating and correcting drift."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from gazed_client.api import Api, Json
from gazed_client.errors import GazedError, ignoring
from gazed_client.run import Run
from gazed_client.stored import Models
from gazed_client.targets import CENTRE, Draw, Point, Target, calibration_points, checked, validation_points

_REACTION_S = 0.8
_MOST_SHOWN_AGAIN = 5
_METHODS = ("manifold", "tan2002", "pupil")


class Procedures:
    """The part of `Tracker` that shows targets. Throughout, `delay_s` is the time that the eye gets to reach one."""

    def __init__(self, api: Api) -> None:
        self.models = Models(api)
        self._api = api

    def calibrate(
        self,
        profile: str,
        draw: Draw,
        targets: int | Sequence[Point] | Literal["moving"] | None = None,
        *,
        earlier: bool = False,
        head: bool = False,
        method: str = "manifold",
        delay_s: float = _REACTION_S,
    ) -> Json:
        """Show targets, fit, and give the new active model. On any exception, this person's old model stays.

        Args:
            targets: how many (9, or 3 with `earlier`), or where; or `moving`, for one to follow for 20 seconds.
            earlier: fit on this person's earlier sittings too, so that 1 to 5 targets are enough.
            head: add a step in which they hold a target for 6 seconds while they turn and nod their head.
        """
        usual = 3 if earlier else 9
        points = (
            None
            if isinstance(targets, str) and targets == "moving"
            else calibration_points(usual if targets is None else targets)
        )
        # The service would say both only after the last target.
        if points and len(points) < 5 and not earlier:
            raise GazedError("bad_input", "Fewer than 5 targets need `earlier=True`, and an earlier calibration.")
        if method not in _METHODS:
            raise GazedError("bad_input", f"The method is one of {', '.join(_METHODS)}, not {method!r}.")
        before = self.models.list(profile)
        run = Run(self._api, profile, method, earlier=earlier)
        with self._undone_on_failure(run, profile, before):
            if points:
                run.show_targets(points, draw, delay_s)
            else:
                run.show_moving_target(draw)
            if head:
                run.show_head_target(draw)
            model = run.fit()
            return self._repeat_doubtful(model, draw, delay_s) if points else model

    def validate(
        self,
        draw: Draw,
        targets: Sequence[Point] | None = None,
        *,
        delay_s: float = _REACTION_S,
        duration_s: float = 1.0,
    ) -> Json:
        """Measure the active model's accuracy, precision and data loss, on five fresh targets or on those given."""
        points = validation_points() if targets is None else checked(targets)
        validation: Json = self._api.call("POST", "/v1/validations", {})
        for done, (x, y) in enumerate(points):
            draw(Target(x, y, "validate", done / len(points)))
            look = {"x": x, "y": y, "delay_s": delay_s, "duration_s": duration_s}
            validation = self._api.call("POST", f"/v1/validations/{validation['id']}/targets", look)
        return validation

    def correct_drift(self, draw: Draw, target: Point = CENTRE, *, delay_s: float = _REACTION_S) -> Json:
        """Shift the active model so that one target is hit. To undo, activate the new model's `parent`."""
        ((x, y),) = checked([target])
        draw(Target(x, y, "drift", 0.0))
        model: Json = self._api.call("POST", "/v1/drift", {"x": x, "y": y, "delay_s": delay_s})
        return model

    def _repeat_doubtful(self, model: Json, draw: Draw, delay_s: float) -> Json:
        """Show once more the targets that the fit set aside. If that gives no model, the first one stands."""
        if points := list(dict.fromkeys((sample["x"], sample["y"]) for sample in model["set_aside"])):
            run = Run.extending(self._api, model)
            with ignoring("no_eyes", "fit_failed"):
                run.show_targets(points[:_MOST_SHOWN_AGAIN], draw, delay_s, again=True)
                return run.fit()
            run.cancel()
        return model

    @contextmanager
    def _undone_on_failure(self, run: Run, profile: str, before: list[Json]) -> Iterator[None]:
        try:
            yield
        except BaseException:
            with suppress(GazedError):  # The first failure is the one to report.
                run.cancel()
                made = [
                    model for model in self.models.list(profile) if model["id"] not in [old["id"] for old in before]
                ]
                if any(model["active"] for model in made):
                    for old in filter(lambda model: model["active"], before):
                        self.models.activate(old["id"])
                for model in made:
                    self.models.delete(model["id"])
            raise
