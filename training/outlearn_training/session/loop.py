"""The training loop. Only step counts decide what is evaluated, so one seed always gives one best model."""

import math
import platform
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from threading import Event
from typing import Any, Protocol

import torch
import torch._dynamo  # the first optimiser would import it, on the training clock

from outlearn.errors import UserError, explaining_os_errors
from outlearn.files import write_atomically
from outlearn.players.card import ModelCard
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Ending, Measured, Point, Run, RunInfo
from outlearn.runs.limits import check_memory, check_model_size
from outlearn.runs.resuming import claimed
from outlearn.runs.starting import inheriting, load_parent, starting_lineage
from outlearn_training.export import Exporter, stored_network, with_card
from outlearn_training.methods import make_method, method_class
from outlearn_training.progress import Progress
from outlearn_training.session.checkpoints import load_checkpoint, save_checkpoint
from outlearn_training.session.curves import Curves
from outlearn_training.session.judge import Judge
from outlearn_training.session.long_rounds import advance_watched
from outlearn_training.session.milestones import keep_as_best, recorded_best

CHECKPOINT_SECONDS = 10.0
SNAPSHOT_SECONDS = 2.0  # between two versions of latest.onnx
POINT_SECONDS = 0.1  # between two points of the history, at first
POINT_SHARE = 0.004  # and later, as a share of the time so far, so that a long run's history stays small
_LIBRARIES = ("outlearn", "numpy", "pymunk", "torch", "stable-baselines3", "onnx", "onnxruntime")


@dataclass(frozen=True)
class Result:
    run: Run
    steps: int
    train_seconds: float
    ending: Ending
    best: Measured

    @property
    def model(self) -> Path:
        return self.run.best_model


class Observer(Protocol):
    """Hears how training goes. A subclass need only override what it wants to hear."""

    def started(self, run: Run) -> None:
        return

    def progressed(self, point: Point, seconds_left: float | None) -> None:
        """`seconds_left` is by the wall clock, until a limit. The goal may come sooner."""
        return

    def noted(self, text: str) -> None:
        return


class _Silent(Observer):
    pass


def train(
    config: TrainingConfig,
    run: Run | None = None,
    *,
    resume: bool = False,
    force: bool = False,
    observer: Observer | None = None,
    stop: Event | None = None,
) -> Result:
    """Train until the goal, a limit, or `stop` is set. With no `run`, a new one is named after the stage."""
    torch.set_num_threads(1)
    observer = observer or _Silent()
    if config.behavior.init_path and not resume:
        config = _with_parent(config, config.behavior.init_path, observer)
    check_model_size(config)
    check_memory(config)
    with claimed(config.stage, run, resume=resume, force=force) as run:
        session = TrainingSession(config, run, observer, resume)
        if run.is_taken() and not resume:  # only now that nothing can refuse the new run
            observer.noted(f"The earlier {run.id} is now called {run.move_aside().id}.")
        try:
            with explaining_os_errors(f"Cannot write in {run.folder}", "Make room, then use --resume."):
                return session.train(stop or Event())
        except MemoryError as error:
            raise UserError(
                "Training ran out of memory. Lower buffer_size, or close other programs."
            ) from error


def _with_parent(config: TrainingConfig, parent: str, observer: Observer) -> TrainingConfig:
    network = load_parent(parent, config.stage).card.network or stored_network(parent, config.stage)
    inherited = inheriting(config, network)
    for note in inherited.notes[len(config.notes) :]:
        observer.noted(note)
    return inherited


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

    def __init__(self, config: TrainingConfig, run: Run, observer: Observer, resume: bool) -> None:
        self.config, self.run, self.observer = config, run, observer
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
        self.judge = Judge(config)
        self.progress = Progress()
        self.is_evaluated = resume and any(
            p.evaluation and p.steps == self.method.steps for p in run.history()
        )
        self.first_steps = self.summarised_steps = self.method.steps
        self.began = self.checkpointed_at = self.snapshot_at = self.point_at = time.monotonic()

    def train(self, stop: Event) -> Result:
        for half_written in self.run.folder.rglob(".*.partial"):
            half_written.unlink()
        self.run.save_config(self.config)
        self._record(None)
        if self.info.best:  # a kill may have left best.onnx one model ahead of the record
            write_atomically(self.run.best_model, recorded_best(self.run, self.info.best))
        self.observer.started(self.run)
        with closing(Curves(self.run, self.method.steps)) as self.curves:
            try:
                if measured := self._evaluate():
                    self._add_point(measured)
                ending = self._limit_reached()  # a kill may have come just before the end
                while ending is None:
                    ending = "stopped" if stop.is_set() else self._round(stop)
                ending = self._finish(ending)
            except Exception:
                with suppress(UserError):
                    self.run.save_info(self.info.model_copy(update={"ending": "crashed"}))
                self.exporter.export(self._card(0))  # refuses a diverged network, the likeliest cause
                raise
        assert self.info.best
        return Result(self.run, self.info.steps, self.info.train_seconds, ending, self.info.best)

    def _round(self, stop: Event) -> Ending | None:
        config, method = self.config, self.method
        before = method.steps
        with self._timed():
            progress = advance_watched(method, partial(self._report_mid_round, stop))
        self.is_evaluated = False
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
        measured = self._evaluate() if self.judge.is_due(before, method.steps) else None
        now = time.monotonic()
        if now - self.snapshot_at > SNAPSHOT_SECONDS:
            self._snapshot()
        if measured or now - self.point_at > max(POINT_SECONDS, POINT_SHARE * self.train_seconds):
            self._add_point(measured)
        if passed(config.behavior.checkpoint_interval) or now - self.checkpointed_at > CHECKPOINT_SECONDS:
            self._checkpoint()

        if measured and self._is_goal(measured):
            return "goal"
        return self._limit_reached() or ("max_seconds" if self._is_out_of_time(self.seconds) else None)

    def _report_mid_round(self, stop: Event, round_seconds: float) -> bool:
        """Returns whether the round may go on."""
        steps, seconds = self.method.steps_played, self.seconds + round_seconds
        self.observer.progressed(self._point(steps, seconds), self._seconds_left(steps, seconds))
        return not (stop.is_set() or self._is_out_of_time(seconds))

    def _is_out_of_time(self, seconds: float) -> bool:
        return seconds >= (self.config.outlearn.max_seconds or math.inf)

    def _is_goal(self, measured: Measured) -> bool:
        return self.judge.meets_goal(measured) and not self.method.warming_up

    def _limit_reached(self) -> Ending | None:
        if self.method.finished:
            return "finished"
        return "max_steps" if self.method.steps >= self.config.behavior.max_steps else None

    def _finish(self, ending: Ending) -> Ending:
        self._checkpoint()
        self._summarise()
        if measured := self._evaluate():
            self._add_point(measured)
            ending = "goal" if self._is_goal(measured) else ending
        if self.info.best and ending != "stopped":  # whoever stopped it is waiting
            model = recorded_best(self.run, self.info.best)
            self._keep(model, self.judge.settle(model, self.info.best))
        self._record(ending)
        return ending

    @property
    def train_seconds(self) -> float:
        return self.earlier_seconds + self.seconds

    @contextmanager
    def _timed(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - began

    def _card(self, steps: int, **measured: Any) -> ModelCard:
        facts = self.info.model_dump(include={"method", "recipe", "seed"})
        facts |= self.info.origin_fields()
        return ModelCard.of(self.config.stage, steps=steps, network=self.config.network, **facts, **measured)

    def _snapshot(self) -> bytes:
        model = self.exporter.export(self._card(self.method.steps))
        write_atomically(self.run.latest_model, model)
        self.snapshot_at = time.monotonic()
        return model

    def _evaluate(self) -> Measured | None:
        """None if the present model has been evaluated already."""
        if self.is_evaluated:
            return None
        self.is_evaluated = True
        model = self._snapshot()
        measured = self.judge.measure(model, self.method.steps, self.train_seconds, self.info.best)
        self.curves.add_evaluation(measured)
        if self.judge.is_better(measured, self.info.best):
            self._keep(model, measured)
        return measured

    def _keep(self, model: bytes, measured: Measured) -> None:
        card = self._card(**measured.model_dump(include={"steps", "episodes", "success_rate", "mean_score"}))
        keep_as_best(self.run, self.info, with_card(model, card), measured)

    def _summarise(self) -> None:
        if self.method.steps > self.summarised_steps:
            self.summarised_steps = self.method.steps
            self.curves.add_summary(self.method.steps, self.progress)

    def _add_point(self, measured: Measured | None) -> None:
        point = self._point(self.method.steps, self.seconds, measured)
        self.curves.add_point(point)
        self.point_at = time.monotonic()
        self.observer.progressed(point, self._seconds_left(self.method.steps, self.seconds))

    def _point(self, steps: int, seconds: float, measured: Measured | None = None) -> Point:
        practice = {name: value for name, value in vars(self.progress).items() if name in Point.model_fields}
        return Point(
            steps=steps, train_seconds=self.earlier_seconds + seconds, evaluation=measured, **practice
        )

    def _seconds_left(self, steps: int, seconds: float) -> float | None:
        if steps == self.first_steps:
            return None
        done = self.config.share_done(steps, seconds, self.first_steps)
        return (time.monotonic() - self.began) * (1 - done) / done

    def _checkpoint(self) -> None:
        self._snapshot()  # refuses a diverged network, which must not replace a sound checkpoint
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
