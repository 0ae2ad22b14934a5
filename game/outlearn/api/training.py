"""Training a run, and reading one."""

import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from outlearn.api.names import ModelName, StageName, named_stage
from outlearn.errors import UserError
from outlearn.runs import training_extra
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Ending, Measured, Point, Run, find_run
from outlearn.runs.limits import check_model_size
from outlearn.runs.models import lasting_name
from outlearn.runs.resuming import check_claim, latest_run, resumed_config
from outlearn.runs.starting import new_config

if TYPE_CHECKING:
    from outlearn_training.session import Observer, Result

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@dataclass(frozen=True)
class TrainedRun:
    """A run, as it stood when it was read. It can be given wherever a model is named."""

    id: str
    stage: str
    model: Path
    """Its best model, as an ONNX file."""
    steps: int
    train_seconds: float
    ending: Ending | None
    """Such as "goal" or "max_steps". None while it trains, and after a kill."""
    best: Measured | None
    """How that model did in the tests that chose it."""
    history: list[Point] = field(repr=False)
    """How practice went, oldest first. A point has an `evaluation` where a model was tested."""

    def __fspath__(self) -> str:
        return str(self.model)


def load_run(run_id: str) -> TrainedRun:
    """Any run that `outlearn runs` lists, however it was trained."""
    run = find_run(run_id)
    info = run.info()
    return TrainedRun(
        run.id,
        info.stage,
        run.best_model,
        info.steps,
        info.train_seconds,
        info.ending,
        info.best,
        run.history(),
    )


def train(
    stage: StageName,
    *,
    config: str | os.PathLike[str] | None = None,
    settings: Mapping[str, float] | None = None,
    seed: int | None = None,
    max_steps: int | None = None,
    run_id: str | None = None,
    max_seconds: float | None = None,
    method: str | None = None,
    demos: bool = False,
    aids: Sequence[str] = (),
    init: ModelName | None = None,
    vs: ModelName | None = None,
    resume: bool = False,
    force: bool = False,
) -> TrainedRun:
    """Train an agent in this process, as `outlearn train` does with the options of the same names.

    `stage` is an id such as "sorter/20", the path of a level's file, or a `SimpleLevel` class. `config` is a
    YAML file or a recipe's name, and by default the stage's own recipe. `settings` are what `--set` takes,
    such as `{"learning_rate": 1e-3}`. `aids` are what `--with` takes, such as `["memory"]`. The seed is
    the config's, which is 0 unless it says otherwise.

    Ctrl+C saves the run, and then raises KeyboardInterrupt.
    """
    plan = plan_training(
        stage,
        config=config,
        settings=settings,
        seed=seed,
        max_steps=max_steps,
        run_id=run_id,
        max_seconds=max_seconds,
        method=method,
        demos=demos,
        aids=aids,
        init=init,
        vs=vs,
        resume=resume,
        force=force,
    )
    result = carry_out(plan)
    if result.ending == "stopped":
        raise KeyboardInterrupt
    return load_run(result.run.id)


@dataclass(frozen=True)
class TrainingPlan:
    config: TrainingConfig
    run: Run | None = None  # None gets a name of its own
    resume: bool = False
    force: bool = False


def plan_training(
    stage: StageName,
    *,
    config: str | os.PathLike[str] | None = None,
    settings: Mapping[str, float] | None = None,
    run_id: str | None = None,
    demos: bool = False,
    init: ModelName | None = None,
    vs: ModelName | None = None,
    resume: bool = False,
    force: bool = False,
    **overrides: Any,
) -> TrainingPlan:
    """Checks the arguments of `train`, and writes nothing."""
    run, chosen = None if run_id is None else Run(run_id), named_stage(stage)
    source = None if config is None else os.fspath(config)
    overrides |= {
        "demos": demos or None,
        "init_path": init.id if isinstance(init, TrainedRun) else init and os.fspath(init),
        "opponent": vs and lasting_name(os.fspath(vs), chosen),
        "parameters": settings,
    }
    if resume:
        run = run or latest_run(chosen)
        check_claim(run, resume=resume, force=force)
        planned = resumed_config(run, chosen, source, **overrides)
    else:
        planned = new_config(chosen, source, **overrides)
    check_model_size(planned)
    return TrainingPlan(planned, run, resume, force)


def carry_out(
    plan: TrainingPlan,
    observer: "Observer | None" = None,
    stop: threading.Event | None = None,
    **options: Any,
) -> "Result":
    """`options` are further ones of the trainer's own `train`."""
    check_training_extra()
    from outlearn_training import session

    stop = stop or threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    with _stopped_by_signals(stop) if is_main else nullcontext(), session.own_globals():
        return session.train(
            plan.config,
            plan.run,
            resume=plan.resume,
            force=plan.force,
            observer=observer,
            stop=stop,
            **options,
        )


def check_training_extra() -> None:
    if not training_extra.is_installed():
        raise UserError(f"Training needs the training extra. {training_extra.install_advice()}")


@contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """The first signal ends training after the present round. A second Ctrl+C ends it at once."""

    def handle(number: int, frame: FrameType | None) -> None:
        if stop.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        stop.set()

    # A signal that is ignored, as under nohup, stays so.
    wanted = [
        number
        for number in _STOP_SIGNALS
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
    ]
    before = {number: signal.signal(number, handle) for number in wanted}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
