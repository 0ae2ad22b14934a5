"""Begins a run. Torch is loaded only once nothing else can refuse it, while the tester gets ready."""

import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Event

import numpy as np

from outlearn.errors import UserError, explaining_os_errors
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Run
from outlearn.runs.limits import check_memory, check_model_size
from outlearn.runs.models import against
from outlearn.runs.resuming import claimed
from outlearn.runs.starting import inheriting, load_parent
from outlearn.scoring.judge import prepared_tester
from outlearn_training.session.loading import loading_torch
from outlearn_training.session.observer import Observer, Result


def train(
    config: TrainingConfig,
    run: Run | None = None,
    *,
    resume: bool = False,
    force: bool = False,
    observer: Observer | None = None,
    stop: Event | None = None,
    began: float | None = None,
    tests_in_process: bool = False,
) -> Result:
    """Train until the goal, a limit, or `stop` is set. With no `run`, a new one is named after the stage.

    The time limit counts from `began`, by `time.monotonic`, or else from now.
    """
    began = began or time.monotonic()
    observer = observer or Observer()
    if config.behavior.init_path and not resume:
        config = _with_parent(config, config.behavior.init_path, observer)
    # An opponent that cannot play is refused before torch loads.
    against(config.stage, *config.fixed_opponents, *config.outlearn.test_opponents)
    check_model_size(config)
    check_memory(config)
    with (
        claimed(config.stage, run, resume=resume, force=force) as run,
        prepared_tester(config, in_process=tests_in_process) as tester,
    ):
        observer.loading()
        with loading_torch():
            from outlearn_training.session.loop import TrainingSession
        session = TrainingSession(config, run, observer, tester, resume, began)
        if run.is_taken() and not resume:  # only now that nothing can refuse the new run
            observer.noted(f"The earlier {run.id} is now called {run.move_aside().id}.")
        try:
            with explaining_os_errors(f"Cannot write in {run.folder}", "Make room, then use --resume."):
                return session.train(stop or Event())
        except MemoryError as error:
            raise UserError(
                "Training ran out of memory. Lower buffer_size, or close other programs."
            ) from error


@contextmanager
def own_globals() -> Iterator[None]:
    """Training seeds Python's and NumPy's generators, and holds torch to one thread. This undoes that."""
    torch = sys.modules.get("torch")
    states, threads = (random.getstate(), np.random.get_state()), torch and torch.get_num_threads()
    try:
        with torch.random.fork_rng([]) if torch else nullcontext():
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        if torch:
            torch.set_num_threads(threads)


def warm_up(config: TrainingConfig) -> None:
    """Load and run once all that a run like this will need, and keep nothing."""
    with loading_torch():
        from outlearn_training.session.loop import rehearse
    rehearse(config)


def _with_parent(config: TrainingConfig, parent: str, observer: Observer) -> TrainingConfig:
    network = load_parent(parent, config.stage).card.network
    if network is None:
        from outlearn_training.export import stored_network

        network = stored_network(parent, config.stage)
    inherited = inheriting(config, network)
    for note in inherited.notes[len(config.notes) :]:
        observer.noted(note)
    return inherited
