"""Calibration runs: collecting their samples and fitting them, by the rules that keep wrong data out."""

import asyncio
import logging
from collections.abc import Sequence

from gazed.errors import CalibrationError, ConflictError
from gazed.estimators import MethodName
from gazed.model.fitting import fit_model
from gazed.model.model import Model
from gazed.screen import Screen
from gazed.sources import clock
from gazed.station.collector import Collector
from gazed.station.looks import SampleLook
from gazed.station.sampler import Sampler, check_looks
from gazed.station.seat import Seat
from gazed.station.tracker import Tracker
from gazed.store import Store
from gazed.store.models import ModelRow
from gazed.store.profiles import Profile
from gazed.store.runs import Run
from gazed.store.samples import NewSample, SampleRow

log = logging.getLogger(__name__)
IDLE_S = 600.0


class Calibration:
    """`screen` is the station's, which new profiles take."""

    def __init__(self, store: Store, tracker: Tracker, seat: Seat, collector: Collector, screen: Screen | None) -> None:
        self._store, self._tracker, self._seat, self._screen = store, tracker, seat, screen
        self._collector, self._sampler = collector, Sampler(tracker, collector)
        self._fitting = asyncio.Lock()

    async def start(self, name: str, *, extend: bool = False) -> Run:
        async with self._seat.changing:
            await self._seat.take(name)
            self._collector.abandon()
            return await asyncio.to_thread(self._start, name, extend)

    async def cancel(self, name: str) -> None:
        """Discard the run in progress. No model changes."""
        async with self._seat.changing:
            if self._seat.person == name:
                self._collector.abandon()
            run = await asyncio.to_thread(self._store.runs.latest, name)
            if run and not run.fitted:
                await asyncio.to_thread(self._store.runs.delete, run)

    async def add_looks(self, name: str, looks: Sequence[SampleLook]) -> list[SampleRow]:
        """Collect the frames of some looks, and store all of them or none."""
        profile = await asyncio.to_thread(self._store.profiles.find, name)
        screen = profile.screen if profile else self._screen
        check_looks(looks, screen)
        async with self._seat.changing:
            await self._seat.take(name)
            view = self._tracker.view
        samples = await self._sampler.take(looks, screen)
        async with self._seat.changing:
            if view != self._tracker.view:
                raise ConflictError("The source changed while the sample was taken. Record the target again.")
            return await asyncio.to_thread(self.store_samples, name, samples)

    def store_samples(self, name: str, samples: Sequence[NewSample]) -> list[SampleRow]:
        """Add to the run in progress, or start one if the last is fitted, idle or from another setup. Blocks."""
        with self._store.database.transaction():
            profile = self._store.profiles.ensure(name, self._screen, clock.now())
            run = self._store.runs.latest(name)
            if not (run and self._is_open(run, profile)):
                run = self._store.runs.start(name, self._setup(profile), clock.now())
            return self._store.samples.add(run, samples, clock.now())

    async def fit(self, name: str, method: MethodName = "manifold", *, earlier: bool = False) -> ModelRow:
        """Fit the latest run, and activate the model. A failure changes nothing."""
        turn, view = self._seat.turn, self._tracker.view
        async with self._fitting:
            run, sample_ids, model = await asyncio.to_thread(self._fit, name, method, earlier)
        async with self._seat.changing:
            if view != self._tracker.view or (turn != self._seat.turn and self._seat.person != name):
                raise ConflictError(f"Someone else, or another source, took over during the fit. Fit {name!r} again.")
            row = await asyncio.to_thread(self._keep, run, sample_ids, model)
            await self._seat.activate(row, model)
        return row

    def _setup(self, profile: Profile) -> str:
        return f"{self._tracker.view} screen {profile.screen_number}"

    def _start(self, name: str, extend: bool) -> Run:
        with self._store.database.transaction():
            profile = self._store.profiles.ensure(name, self._screen, clock.now())
            inherited, sitting = self._to_extend(profile) if extend else ([], None)
            return self._store.runs.start(name, self._setup(profile), clock.now(), inherited, sitting)

    def _to_extend(self, profile: Profile) -> tuple[list[int], int | None]:
        """The samples to begin with, and their sitting if the person is still in it."""
        active, last = self._seat.active, self._store.runs.latest(profile.name)
        if active and not (last and self._is_open(last, profile)):
            # The active model may be an older one, an upload, or fitted on earlier sittings too.
            ids = self._store.models.sample_ids(active.row.id)
        else:
            last = self._latest_run(profile)
            ids = [row.id for row in self._store.samples.for_fit(last)] if last else []
        if last is None or _is_idle(last) or (active and active.row.parent):
            return ids, None
        return ids, last.sitting if {row.id for row in self._store.samples.for_fit(last)} <= set(ids) else None

    def _is_open(self, run: Run, profile: Profile) -> bool:
        return not run.fitted and run.setup == self._setup(profile) and not _is_idle(run)

    def _latest_run(self, profile: Profile) -> Run | None:
        run = self._store.runs.latest(profile.name)
        if run and run.setup != self._setup(profile):
            raise ConflictError(
                f"The last calibration of {profile.name!r} was made with another source, rig or screen. "
                "Switch back to those, or start a new calibration."
            )
        return run

    def _fit(self, name: str, method: MethodName, earlier: bool) -> tuple[Run, list[int], Model]:
        profile = self._store.profiles.get(name)
        run = self._latest_run(profile)
        rows = self._store.samples.for_fit(run, earlier=earlier) if run else []
        if not run or not rows:
            raise CalibrationError(
                f"The latest calibration of {name!r} has no samples. Post 9 targets, then fit again."
            )
        samples = self._store.samples.load([row.id for row in rows])
        simulated = any(row.simulated for row in rows)
        model = fit_model(samples, method, self._tracker.rig, profile.screen, simulated=simulated)
        error = model.info.error
        if not error.beats_guessing:
            log.warning("The calibration of %r is no better than guessing, and is not used.", name)
            raise CalibrationError(
                f"The fit is no better than guessing: it errs by {error.mean:.0%} of the screen's diagonal, and "
                f"guessing by {error.guessing:.0%}. Start a new calibration, and look at each target while it is shown."
            )
        return run, [sample.id for sample in samples], model

    def _keep(self, run: Run, sample_ids: list[int], model: Model) -> ModelRow:
        with self._store.database.transaction():
            if self._setup(self._store.profiles.get(run.profile)) != run.setup:
                raise ConflictError("The profile's screen changed during the fit. Calibrate again on the new screen.")
            self._store.runs.mark_fitted(run)
            return self._store.models.add(model, sample_ids, run.profile, self._tracker.source.identity, clock.now())


def _is_idle(run: Run) -> bool:
    return abs(clock.now() - run.touched_t) > IDLE_S
