"""Run folders: where each training run keeps its settings, models and curves."""

import json
import re
import shutil
import time
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from outlearn import paths
from outlearn.damaged_files import json_version
from outlearn.errors import UserError, explaining_os_errors, first_problem, refuse_newer, unknown
from outlearn.files import once_free, read_bytes, write_atomically
from outlearn.levels import Stage, find_stage
from outlearn.levels.stage_files import save_stage_file
from outlearn.players.card import changes_between
from outlearn.players.names import STYLED, TIERS, is_reserved
from outlearn.players.origin import Lineage, Origin

if TYPE_CHECKING:
    from outlearn.runs.config import TrainingConfig

FORMAT_VERSION = 2
MAX_ID_LENGTH = 48
MAX_INFO_BYTES = 4 * 2**20
MAX_HISTORY_BYTES = 64 * 2**20
LOCK_WAIT_SECONDS = 0.5  # outlasts another process's look at `is_training`
# `--vs NAME` would mean a file, and Windows keeps the device names for itself.
_FILE_NAMES = re.compile(r".*\.(onnx|npz)|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)

Ending = Literal["goal", "max_steps", "max_seconds", "finished", "stopped", "crashed"]
ENDING_WORDS = {
    "goal": "reached its goal",
    "max_steps": "used all its steps",
    "max_seconds": "used all its time",
    "finished": "finished",
    "stopped": "was stopped",
    "crashed": "crashed",
    None: "was interrupted",
}


class Measured(BaseModel):
    """How one exported model did on the run's fixed evaluation seeds."""

    model_config = ConfigDict(allow_inf_nan=False)

    steps: int
    train_seconds: float
    episodes: int
    success_rate: float
    mean_reward: float
    mean_score: float | None
    mean_progress: float
    cut_short: bool = False  # stuck rounds were counted as failures before their time was up


class Point(BaseModel):
    """One line of a run's history: how practice was going, and an evaluation if one was made then."""

    steps: int
    train_seconds: float
    success_rate: float | None = None
    mean_reward: float | None = None
    mean_length: float | None = None
    reward_terms: dict[str, float] = Field(default_factory=dict)
    signal_rewards: dict[str, float] = Field(default_factory=dict)  # such as curiosity; not in mean_reward
    lessons: dict[str, int] = Field(default_factory=dict)
    elo: float | None = None  # in self-play, against its earlier selves
    evaluation: Measured | None = None


class RunInfo(Origin):
    version: int = FORMAT_VERSION
    stage: str
    options: dict[str, Any] = Field(default_factory=dict)
    recipe: str
    method: str
    seed: int
    created: float = Field(ge=0, lt=1e11)  # Unix time
    versions: dict[str, str] = Field(default_factory=dict)  # of Python and the libraries
    steps: int = 0
    train_seconds: float = 0.0
    ending: Ending | None = None  # None while it trains, and after a kill
    best: Measured | None = None
    milestones: list[Measured] = Field(default_factory=list)

    @property
    def local_time(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.created))


@dataclass(frozen=True)
class Run:
    id: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", unicodedata.normalize("NFC", self.id))
        if not re.fullmatch(r"\w([\w .-]*[\w-])?", self.id) or len(self.id) > MAX_ID_LENGTH:
            raise UserError(
                f"{self.id!r} cannot be a run id. "
                f"Use up to {MAX_ID_LENGTH} letters and digits, with spaces, dots or dashes between them."
            )
        if self.has_reserved_id and not self.exists():  # a stored run opens, whatever it is called
            raise reserved_id(self)

    @classmethod
    def holding(cls, model: Path) -> "Run | None":
        """The run among whose files this model lies."""
        path, runs = model.absolute(), runs_folder()
        run_id = path.relative_to(runs).parts[0] if runs in path.parents else ""
        return cls(run_id) if is_run(run_id) else None

    @property
    def has_reserved_id(self) -> bool:
        return is_reserved(self.id) or _FILE_NAMES.fullmatch(self.id) is not None

    @property
    def as_model(self) -> str:
        """What stands for its best model, wherever a model is named."""
        return str(self.best_model) if self.has_reserved_id or self.id in STYLED else self.id

    @property
    def folder(self) -> Path:
        return runs_folder() / self.id

    @property
    def config_path(self) -> Path:
        return self.folder / "configuration.yaml"

    @property
    def stage_file_path(self) -> Path:
        return self.folder / "board.toml"

    @property
    def history_path(self) -> Path:
        return self.folder / "history.jsonl"

    @property
    def best_model(self) -> Path:
        return self.folder / "best.onnx"

    @property
    def latest_model(self) -> Path:
        return self.folder / "latest.onnx"

    def milestone_model(self, steps: int) -> Path:
        return self.folder / "milestones" / f"{steps:010d}.onnx"

    def checkpoint(self, steps: int) -> Path:
        return self.folder / "checkpoints" / f"{steps:016d}.pt"

    def checkpoints(self) -> list[Path]:
        """Newest first."""
        return sorted(self.folder.glob("checkpoints/*.pt"), reverse=True)

    def exists(self) -> bool:
        return (self.folder / "run.json").is_file()

    def is_taken(self) -> bool:
        """Whether there is anything here to lose. A trainer killed as it began leaves only its config."""
        return any(path not in (self.config_path, self.stage_file_path) for path in self.folder.glob("[!.]*"))

    def info(self) -> RunInfo:
        path = self.folder / "run.json"
        content = read_bytes(path, MAX_INFO_BYTES)
        try:
            refuse_newer(path, json_version(content), FORMAT_VERSION)
            info = RunInfo.model_validate_json(content)
        except ValidationError as error:
            raise UserError(f"{path} is damaged ({first_problem(error)}). Delete the run.") from error
        return self._from_version_1(info) if info.version == 1 else info

    def known_origin(self) -> Origin | None:
        """None where the record is damaged, which must not keep the run's models from playing."""
        try:
            return self.info()
        except UserError:
            return None

    def save_info(self, info: RunInfo) -> None:
        write_atomically(self.folder / "run.json", json.dumps(info.model_dump(), indent=1).encode())

    def stage(self) -> Stage:
        """A simple level has its code only if the person has opened it, and the run's models still fit it."""
        info = self.info()
        stored = find_stage(info.stage, **info.options)
        if stored.is_simple:
            with suppress(UserError):
                if not changes_between(stored, opened := find_stage(info.stage)):
                    return opened
        return stored

    def config(self) -> "TrainingConfig":
        from outlearn.runs.config import load_config  # playing a run's model needs none of this

        return load_config(self.stage(), self.config_path)

    def save_config(self, config: "TrainingConfig") -> None:
        write_atomically(self.config_path, config.to_yaml().encode())
        save_stage_file(config.stage, self.stage_file_path)

    def history(self) -> list[Point]:
        if not self.history_path.exists():
            return []
        points = []
        for line in read_bytes(self.history_path, MAX_HISTORY_BYTES).splitlines():
            with suppress(ValidationError):  # a kill can cut the last line short
                points.append(Point.model_validate_json(line))
        return points

    def status(self) -> str:
        return "training" if self.is_training() else ENDING_WORDS[self.info().ending].removeprefix("was ")

    def is_training(self) -> bool:
        lock = self._lock()
        try:
            if not Path(lock.lock_file).exists():  # looking must not create one
                return False
            with lock.acquire(timeout=0):
                return False
        except OSError as error:
            return isinstance(error, Timeout)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Sole use of this id. The system frees the lock when its process dies."""
        lock = self._lock()
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout as error:
            raise UserError(f"The run {self.id!r} is training now. Stop it, or choose another id.") from error
        except OSError as error:
            raise UserError(
                f"Cannot write in {runs_folder()}: {error.strerror}. Set OUTLEARN_HOME to a writable folder."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def rename(self, new_id: str) -> "Run":
        renamed = Run(new_id)
        only_case_differs = renamed.id.casefold() == self.id.casefold()
        with self.locked(), nullcontext() if only_case_differs else renamed.locked():
            if renamed.folder.exists() and not renamed.folder.samefile(self.folder):
                raise UserError(f"There is already a run called {new_id!r}. Choose another name.")
            self._move(renamed.folder)
        return renamed

    def move_aside(self) -> "Run":
        """Free this id, whose lock the caller holds, and keep the run under another."""
        aside = unused_run(f"{self.id[: MAX_ID_LENGTH - 10]}-old")
        self._move(aside.folder)
        return aside

    def delete(self) -> None:
        doomed = runs_folder() / f".deleted-{uuid.uuid4().hex}"
        with self.locked():
            self._move(doomed)  # first, so that a kill cannot leave half a run
        shutil.rmtree(doomed, ignore_errors=True)

    def _from_version_1(self, info: RunInfo) -> RunInfo:
        """That record held no origin. The run's config tells its physics, and something of its lineage."""
        from outlearn.runs.config import load_config

        try:
            config = load_config(find_stage(info.stage, **info.options), self.config_path)
        except UserError:
            return info
        parent, settings = config.behavior.init_path, config.outlearn
        lineage = Lineage(
            started_from=parent and Path(parent).name,
            shipped_ancestor=parent if parent in (*TIERS, *config.stage.extra_opponents) else None,
            complete=not (parent or settings.demos or settings.method == "clone"),
        )
        return info.model_copy(update={"version": FORMAT_VERSION, **config.origin(lineage).origin_fields()})

    def _move(self, target: Path) -> None:
        with explaining_os_errors(f"Cannot move {self.folder}", "Check that it is not in use."):
            once_free(self.folder.rename, target)

    def _lock(self) -> FileLock:
        # Outside the run's folder, which Windows could not move with an open file in it.
        return FileLock(runs_folder() / ".locks" / f"{self.id.casefold()}.lock")


def runs_folder() -> Path:
    return paths.home() / "runs"


def reserved_id(run: Run) -> UserError:
    return UserError(f"{run.id!r} cannot be a run id. That name is reserved. Choose another.")


def list_runs() -> list[Run]:
    """Every run, the most recently trained first. `Run.info` refuses one that is damaged."""
    changed = {}
    for path in runs_folder().glob("*/run.json"):
        with suppress(OSError, UserError):
            changed[Run(path.parent.name)] = path.stat().st_mtime
    return sorted(changed, key=changed.__getitem__, reverse=True)


def runs_for(stage: Stage) -> list[Run]:
    """The runs with a model that was trained on this stage, or on another that shares its policy."""
    found = []
    for run in list_runs():
        with suppress(UserError):
            info = run.info()
            is_candidate = run.best_model.is_file() and info.stage.startswith(f"{stage.level}/")
            if is_candidate and stage.is_simple:
                if info.stage == stage.id and not changes_between(
                    find_stage(info.stage, **info.options), stage
                ):
                    found.append(run)
            elif is_candidate and (info.stage == stage.id or run.stage().policy == stage.policy):
                found.append(run)
    return found


def is_run(run_id: str) -> bool:
    try:
        return Run(run_id).exists()
    except UserError:
        return False


def find_run(run_id: str) -> Run:
    if is_run(run_id):
        return Run(run_id)
    if known := [run.id for run in list_runs()]:
        raise unknown("run", run_id, known)
    raise UserError(f"Unknown run {run_id!r}. There are none yet: make one with `outlearn train STAGE`.")


def passing_run(stem: str) -> Run:
    """For a run that is deleted when it ends. Two windows never pick the same one."""
    return Run(f"{stem}-{uuid.uuid4().hex[:8]}")


def unused_run(stem: str) -> Run:
    """The first of `stem-1`, `stem-2` and so on that is free."""
    stem = re.sub(r"\W+", "-", stem).strip("-")[: MAX_ID_LENGTH - 6]
    candidates = (Run(f"{stem}-{number}") for number in count(1))
    return next(run for run in candidates if not run.folder.exists() and not run.is_training())
