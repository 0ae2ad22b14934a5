"""The training loop. Only step counts decide what is evaluated, so one seed always gives one best model."""

import math
import platform
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib import metadata
from threading import Event
from typing import Any

import torch

from outlearn.errors import UserError
from outlearn.files import tidy_away, write_atomically
from outlearn.players.card import ModelCard
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Ending, Measured, Point, Run, RunInfo
from outlearn.runs.starting import starting_lineage
from outlearn.scoring.judge import Judge
from outlearn.scoring.tester import Tester
from outlearn_training.export import Exporter, with_card
from outlearn_training.methods import make_method, method_class
from outlearn_training.progress import Progress
from outlearn_training.session.checkpoints import load_checkpoint, save_checkpoint
from outlearn_training.session.curves import Curves
from outlearn_training.session.long_rounds import advance_watched
from outlearn_training.session.milestones import keep_as_best, recorded_best
from outlearn_training.session.observer import Observer, Result
from outlearn_training.session.reports import ReportQueue

CHECKPOINT_SECONDS = 10.0
SNAPSHOT_SECONDS = 1.0  # between two versions of latest.onnx
POINT_SECONDS = 0.1  # between two points of the history, at first
POINT_SHARE = 0.004  # and later, as a share of the time so far, so that a long run's history stays small
# Training goes on while a model is tested. A goal ends it a fixed way further on, however soon the verdict
# comes: after one evaluation interval, or this many rounds or steps if those are fewer.
LEAD_ROUNDS, LEAD_STEPS = 16, 100_000
LAST_TEST_SHARE = 0.25  # the most of a time limit that is set aside for testing the last model
_LIBRARIES = (
    "outlearn",
    "numpy",
    "pymunk",
    "torch",
    "stable-baselines3",
    "sb3-contrib",
    "onnx",
    "onnxruntime",
)


def rehearse(config: TrainingConfig) -> None:
    """One tiny round and an export, since the first of each is several times slower than the next."""
    torch.set_num_threads(1)
    method = make_method(config.stage, config.with_outlearn(arenas=2))
    method.advance()
    Exporter(method.agent, config.stage).export(ModelCard.of(config.stage))


def _new_info(config: TrainingConfig) -> RunInfo:
    return RunInfo(
        **config.origin(starting_lineage(config)).origin_fields(),
        stage=config.stage.id,
        options=dict(config.stage.options),
        recipe=config.recipe,
        method=config.method_name,
        seed=config.outlearn.seed,
        created=time.time(),
        versions={"python": platform.python_version()}
        | {name: metadata.version(name) for name in _LIBRARIES},
    )


class TrainingSession:
    """Making one writes nothing, so a config that the method refuses leaves no run behind."""

    curves: Curves

    def __init__(
        self, config: TrainingConfig, run: Run, observer: Observer, tester: Tester, resume: bool, began: float
    ) -> None:
        torch.set_num_threads(1)
        self.config, self.run, self.observer, self.began = config, run, observer, began
        self.info = run.info() if resume else _new_info(config)
        checkpoint = load_checkpoint(run) if resume else None
        self.earlier_seconds: float = checkpoint["train_seconds"] if checkpoint else 0.0
        self.seconds = 0.0  # of training in this sitting
        method_class(config)  # imports it, before the clock starts
        with self._timed():
            self.method = make_method(
                config.stage, config.with_behavior(init_path=None) if checkpoint else config
            )
            if checkpoint:
                self.method.load_state_dict(checkpoint["method"])
        self.info.lineage = self.info.lineage.with_demonstrations(self.method.demonstrations)
        self.exporter = Exporter(self.method.agent, config.stage)
        self.card_settings = config.card_settings()
        self.judge = Judge(config, tester)
        self.reports = ReportQueue(self.judge, tester, self.info.best)
        self.goal_steps = math.inf  # of the model that has met the goal
        self.progress = Progress()
        self.is_tested = resume and any(p.evaluation and p.steps == self.method.steps for p in run.history())
        self.first_steps = self.summarised_steps = self.point_steps = self.method.steps
        self.ready_at = self.checkpointed_at = self.snapshot_at = self.point_at = time.monotonic()

    def train(self, stop: Event) -> Result:
        tidy_away(self.run.folder.rglob(".*.partial"))
        self.run.save_config(self.config)
        self._record(None)
        if self.info.best:  # a kill may have left best.onnx one model ahead of the record
            write_atomically(self.run.best_model, recorded_best(self.run, self.info.best))
        self.observer.started(self.run)
        with closing(Curves(self.run, self.method.steps)) as self.curves:
            try:
                self._begin_test(may_end_run=False)
                ending = self._limit_reached()  # a kill may have come just before the end
                while ending is None:
                    ending = "stopped" if stop.is_set() else self._round(stop)
                ending = self._finish(ending)
            except Exception:
                with suppress(Exception):  # the first error is the one to tell
                    self._report()
                with suppress(UserError):
                    self.run.save_info(self.info.model_copy(update={"ending": "crashed"}))
                self.exporter.export(self._card(0))  # refuses a diverged network, the likeliest cause
                raise
        assert self.info.best
        return Result(self.run, self.info.steps, self.info.train_seconds, self.waited, ending, self.info.best)

    def _round(self, stop: Event) -> Ending | None:
        config, method = self.config, self.method
        before = method.steps
        with self._timed():
            progress = advance_watched(method, partial(self._report_mid_round, stop))
        self.is_tested = False
        if progress is None:
            self.observer.noted("The last update was cut short. A smaller buffer_size makes updates quicker.")
            return "stopped" if stop.is_set() else "max_seconds"
        self.progress = progress
        if self.progress.note:
            self.observer.noted(self.progress.note)

        def passed(interval: int) -> bool:
            return method.steps // interval > before // interval

        if passed(config.behavior.summary_freq):
            self._summarise()
        now = time.monotonic()
        if self.judge.is_due(before, method.steps) and self.goal_steps == math.inf:
            self._begin_test(may_end_run=not method.warming_up)
        elif now - self.point_at > max(POINT_SECONDS, POINT_SHARE * self.train_seconds):
            self.reports.add(self._new_point())
        if now - self.snapshot_at > SNAPSHOT_SECONDS:
            self._snapshot()
        if passed(config.behavior.checkpoint_interval) or now - self.checkpointed_at > CHECKPOINT_SECONDS:
            self._checkpoint()

        lead = min(config.evaluation_interval, LEAD_ROUNDS * (method.steps - before), LEAD_STEPS)
        self._report(waiting_up_to=method.steps - lead)
        if self.goal_steps <= method.steps - lead:
            return "goal"
        return self._limit_reached() or ("max_seconds" if self._is_out_of_time() else None)

    def _report_mid_round(self, stop: Event, round_seconds: float) -> bool:
        """Returns whether the round may go on."""
        self._report()
        point = self._point(self.method.steps_played, self.seconds + round_seconds)
        self.observer.progressed(point, self._seconds_left())
        return not (stop.is_set() or self._is_out_of_time())

    def _is_out_of_time(self) -> bool:
        limit = self.config.outlearn.max_seconds or math.inf
        return self.waited + min(self.reports.test_seconds, LAST_TEST_SHARE * limit) >= limit

    def _limit_reached(self) -> Ending | None:
        if self.method.finished:
            return "finished"
        return "max_steps" if self.method.steps >= self.config.behavior.max_steps else None

    def _finish(self, ending: Ending) -> Ending:
        self._checkpoint()
        self._summarise()
        if self.goal_steps == math.inf:
            self._begin_test(may_end_run=not self.method.warming_up)
        elif self.point_steps < self.method.steps:
            self.reports.add(self._new_point())
        self._report()
        ending = "goal" if self.goal_steps < math.inf else ending
        if self.info.best and ending in ("max_steps", "finished"):  # after any other, no one wants to wait
            model = recorded_best(self.run, self.info.best)
            self._keep(model, self.judge.settle(model, self.info.best))
        self._record(ending)
        return ending

    @property
    def train_seconds(self) -> float:
        return self.earlier_seconds + self.seconds

    @property
    def waited(self) -> float:
        return time.monotonic() - self.began

    @contextmanager
    def _timed(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - began

    def _card(self, steps: int, **measured: Any) -> ModelCard:
        facts = self.info.model_dump(include={"method", "recipe", "seed"})
        facts |= self.info.origin_fields()
        return ModelCard.of(
            self.config.stage,
            steps=steps,
            network=self.config.network,
            settings=self.card_settings,
            **facts,
            **measured,
        )

    def _snapshot(self) -> bytes:
        model = self.exporter.export(self._card(self.method.steps))
        with suppress(UserError):  # it is only for watching, and another follows in a second
            write_atomically(self.run.latest_model, model)
        self.snapshot_at = time.monotonic()
        return model

    def _begin_test(self, may_end_run: bool) -> None:
        if not self.is_tested:
            self.is_tested = True
            self.reports.add_test(self._new_point(), self._snapshot(), may_end_run)

    def _report(self, waiting_up_to: float = math.inf) -> None:
        for report in self.reports.take(waiting_up_to):
            if measured := report.point.evaluation:
                self.curves.add_evaluation(measured)
                if report.best_model:
                    self._keep(report.best_model, measured)
                if report.ends_run:
                    self.goal_steps = measured.steps
            self.curves.add_point(report.point)
            self.observer.progressed(report.point, self._seconds_left())

    def _keep(self, model: bytes, measured: Measured) -> None:
        card = self._card(**measured.model_dump(include={"steps", "episodes", "success_rate", "mean_score"}))
        keep_as_best(self.run, self.info, with_card(model, card), measured)

    def _summarise(self) -> None:
        if self.method.steps > self.summarised_steps:
            self.summarised_steps = self.method.steps
            self.curves.add_summary(self.method.steps, self.progress)

    def _new_point(self) -> Point:
        self.point_at, self.point_steps = time.monotonic(), self.method.steps
        return self._point(self.method.steps, self.seconds)

    def _point(self, steps: int, seconds: float) -> Point:
        practice = {name: value for name, value in vars(self.progress).items() if name in Point.model_fields}
        return Point(steps=steps, train_seconds=self.earlier_seconds + seconds, **practice)

    def _seconds_left(self) -> float | None:
        estimates = []
        if limit := self.config.outlearn.max_seconds:
            estimates.append(limit - self.waited)
        steps = self.method.steps_played
        if steps > self.first_steps:
            seconds_a_step = (time.monotonic() - self.ready_at) / (steps - self.first_steps)
            estimates.append((self.config.behavior.max_steps - steps) * seconds_a_step)
        return max(min(estimates), 0.0) if estimates else None

    def _checkpoint(self) -> None:
        self._snapshot()  # refuses a diverged network, which must not replace a sound checkpoint
        self._report()  # a resumed run has only the verdicts and the curves that were written by now
        self.curves.flush()
        content = {"method": self.method.state_dict(), "train_seconds": self.train_seconds}
        save_checkpoint(self.run, self.method.steps, content, self.config.behavior.keep_checkpoints)
        self.checkpointed_at = time.monotonic()
        self._record(None)

    def _record(self, ending: Ending | None) -> None:
        self.info.steps = self.method.steps
        self.info.train_seconds = self.train_seconds
        self.info.ending = ending
        self.run.save_info(self.info)
