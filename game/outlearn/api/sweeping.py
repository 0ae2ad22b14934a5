"""Crosses settings with seeds, on all cores. A folder keeps what is done, so a sweep goes on after a kill."""

import hashlib
import json
import math
import os
import re
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from outlearn.api.names import StageName, named_stage
from outlearn.api.training import carry_out, check_training_extra, plan_training
from outlearn.damaged_files import json_version
from outlearn.errors import DivergedError, UserError, explaining_os_errors, first_problem, refuse_newer
from outlearn.files import WRITING_REMEDY, read_bytes, write_atomically
from outlearn.levels import Stage, is_known_everywhere
from outlearn.levels.portable import PortableStage
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Run
from outlearn.runs.models import against, load_file
from outlearn.scoring.comparison import Group, Trial, conclusions
from outlearn.scoring.evaluation import evaluate, play_seeds
from outlearn.scoring.tables import write_table
from outlearn.worker import Worker

VERSION = 1
RECORD, TABLE, PLOT = "sweep.json", "results.csv", "curves.png"
MAX_RUNS, MAX_COMBINATIONS, MAX_RECORD_BYTES = 1000, 100, 64 * 2**20
CURVE_POINTS = 100
UNFINISHED = (None, "stopped", "crashed")


@dataclass(frozen=True)
class Comparison:
    """What a sweep found."""

    groups: list[Group]
    """One for each combination, with its `settings`, `runs`, `success_rate` and `success_interval`."""
    conclusions: list[str]
    """Sentences on which differences are more than the noise between seeds."""
    table: Path
    plot: Path


class _Record(BaseModel):
    version: int = VERSION
    name: str = Field(pattern=r"^\w[\w-]{0,23}$")  # with which its runs' ids begin
    token: str  # keeps those apart from other sweeps'
    trials: dict[str, Trial] = Field(default_factory=dict)  # by run id


@dataclass(frozen=True)
class _Job:
    run_id: str
    arguments: dict[str, Any]  # of `plan_training`
    episodes: int


def sweep(
    stage: StageName,
    vary: Mapping[str, Sequence[float]],
    *,
    out: str | os.PathLike[str],
    seeds: int = 3,
    settings: Mapping[str, float] | None = None,
    episodes: int = 100,
    jobs: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
    **training: Any,
) -> Comparison:
    """Train every combination in `vary` on seeds 0 to `seeds` - 1, and test each model on fresh rounds.

    `vary` gives values for names that `settings` could take, as in `{"learning_rate": [1e-3, 3e-3]}`. Any
    further argument, such as `max_steps` or `config`, is passed to `train`. The folder `out` gets results.csv
    and curves.png. Runs that it has finished before are not trained again. `jobs` is by default every core.
    """
    chosen, folder, fixed = named_stage(stage), Path(out).absolute(), dict(settings or {})
    combinations = _combinations(vary, fixed, seeds)
    play_seeds(0, episodes)
    if not is_known_everywhere(chosen):
        raise UserError(
            f"Only this process knows {chosen.id}, and a sweep needs several. Call train instead."
        )
    for name in training.keys() & {"seed", "run_id", "resume", "force"}:
        raise UserError(f"A sweep chooses each run's {name} itself. Leave it out.")
    configs = [plan_training(chosen, settings=fixed | each, **training).config for each in combinations]
    check_training_extra()
    with _locked(folder):
        record = _read_record(folder)
        planned = [
            [
                _Job(
                    _run_id(record, config, episodes, seed),
                    {**training, "settings": fixed | each, "seed": seed},
                    episodes,
                )
                for seed in range(seeds)
            ]
            for each, config in zip(combinations, configs, strict=True)
        ]
        # Seed after seed, so that a sweep that is cut short has something for every combination.
        every_job = {job.run_id: job for row in zip(*planned, strict=True) for job in row}
        waiting = [job for job in every_job.values() if job.run_id not in record.trials]
        done = len(every_job) - len(waiting)
        _save(folder, record)
        progress(done, len(every_job))
        with closing(_train_all(chosen, waiting, jobs)) as trials:
            for trial in trials:
                record.trials[trial.run_id], done = trial, done + 1
                _save(folder, record)
                progress(done, len(every_job))
        groups = [
            Group(each, [record.trials[job.run_id] for job in row])
            for each, row in zip(combinations, planned, strict=True)
        ]
        _write_results(chosen, groups, folder)
    return Comparison(groups, conclusions(groups), folder / TABLE, folder / PLOT)


def _combinations(
    vary: Mapping[str, Sequence[float]], fixed: Mapping[str, float], seeds: int
) -> list[dict[str, float]]:
    for name, values in vary.items():
        if name in fixed:
            raise UserError(f"{name} is both set and varied. Keep one of the two.")
        if not len(values) or len(set(values)) < len(values):
            raise UserError(f"{name} needs one or more values to take, each given once.")
    count = math.prod(map(len, vary.values()))
    if count > MAX_COMBINATIONS or not 1 <= count * seeds <= MAX_RUNS:
        raise UserError(
            f"That is {count:,} combinations on {seeds:,} seeds. "
            f"A sweep takes up to {MAX_COMBINATIONS} combinations, and from 1 to {MAX_RUNS:,} runs."
        )
    return [dict(zip(vary, map(float, values), strict=True)) for values in product(*vary.values())]


def _run_id(record: _Record, config: TrainingConfig, episodes: int, seed: int) -> str:
    """It changes with whatever would change the result, so an old result is never taken for a new one."""
    facts = record.token, config.stage.id, config.stage.options, config.flat_settings(), episodes
    digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:8]
    return Run(f"{record.name}-{digest}-{seed}").id


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if not (folder / RECORD).exists():
        for name in (name for name in (TABLE, PLOT) if (folder / name).exists()):
            raise UserError(f"{folder} has a {name} that no sweep wrote. Choose another folder.")
    lock = FileLock(folder / ".sweep.lock")
    with explaining_os_errors(f"Cannot write in {folder}", WRITING_REMEDY):
        try:
            lock.acquire(timeout=0)
        except Timeout as error:
            raise UserError(f"Another sweep is using {folder}. Stop it, or choose another folder.") from error
    try:
        yield
    finally:
        lock.release()


def _read_record(folder: Path) -> _Record:
    path = folder / RECORD
    if not path.exists():
        return _Record(
            name=re.sub(r"[\W_]+", "-", folder.name)[:24].strip("-") or "sweep", token=uuid.uuid4().hex
        )
    content = read_bytes(path, MAX_RECORD_BYTES)
    try:
        refuse_newer(path, json_version(content), VERSION)
        return _Record.model_validate_json(content)
    except ValidationError as error:
        raise UserError(f"{path} is damaged ({first_problem(error)}). Choose another folder.") from error


def _save(folder: Path, record: _Record) -> None:
    write_atomically(folder / RECORD, record.model_dump_json().encode())


def _train_all(stage: Stage, jobs: Sequence[_Job], processes: int | None) -> Generator[Trial, None, None]:
    """Each process loads torch once, and then trains one run after another."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [Worker("trains") for _ in range(max(min(processes or cores, len(jobs)), 1))]
    portable, cores_are_full = PortableStage.of(stage), 2 * len(workers) > cores
    waiting, running = deque(jobs), dict[Future[Trial], Worker]()

    def hand_out(worker: Worker) -> None:
        if waiting:
            trial = threads.submit(worker.call, _train_and_test, portable, waiting.popleft(), cores_are_full)
            running[trial] = worker

    with ThreadPoolExecutor(len(workers)) as threads, ExitStack() as stack:
        for worker in workers:
            stack.callback(worker.close)
            hand_out(worker)
        while running:
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                yield finished.result()
                hand_out(running.pop(finished))


def _train_and_test(portable: PortableStage, job: _Job, tests_in_process: bool) -> Trial:
    stage, run, problem = portable.open(), Run(job.run_id), ""
    plan = plan_training(stage, run_id=run.id, **job.arguments)
    config = plan.config
    if not run.exists() or run.info().ending in UNFINISHED:
        try:
            carry_out(replace(plan, resume=run.exists()), tests_in_process=tests_in_process)
        except DivergedError:
            problem = "diverged"  # which is a result too
    info = run.info()
    if info.ending == "stopped":
        raise UserError(f"The run {run.id!r} was stopped. The same sweep goes on from there.")
    player = load_file(run.id, against(config.stage, *config.test_opponents), run.best_model)
    played = evaluate(player, play_seeds(0, job.episodes), player.physics)
    points = [
        (point.steps, point.success_rate, point.mean_reward)
        for point in run.history()
        if point.success_rate is not None and point.mean_reward is not None
    ]
    return Trial(
        run_id=run.id,
        ending=problem or str(info.ending),
        curve=points[::-1][:: len(points) // CURVE_POINTS + 1][::-1],
        **info.model_dump(include={"seed", "steps", "train_seconds"}),
        **{name: getattr(played, name) for name in ("episodes", "success_rate", "mean_reward", "mean_score")},
    )


def _write_results(stage: Stage, groups: Sequence[Group], folder: Path) -> None:
    from outlearn.scoring.plots import plot_sweep  # Matplotlib is slow to import

    rows = [
        # A setting may have the name of a result.
        {
            (f"{name} (setting)" if name in Trial.model_fields else name): value
            for name, value in group.settings.items()
        }
        | trial.model_dump(exclude={"curve"})
        for group in groups
        for trial in group.trials
    ]
    write_table(rows, folder / TABLE, exact=list(rows[0])[: len(groups[0].settings)])
    plot_sweep(stage.id, groups, folder / PLOT)
