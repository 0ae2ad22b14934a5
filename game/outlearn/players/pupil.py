"""The player's pupil: its name and looks, and its best agent for each stage."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from outlearn import paths
from outlearn.damaged_files import json_version, set_aside
from outlearn.errors import UserError, explaining_os_errors, first_problem, refuse_newer
from outlearn.files import WRITING_REMEDY, read_bytes, write_atomically
from outlearn.levels import Stage
from outlearn.players.names import is_reserved

FORMAT_VERSION = 1
MAX_FILE_BYTES = 100_000
MAX_NAME_LENGTH = 14
WAIT_SECONDS = 5  # for another window to finish saving

ColorName = Literal["violet", "pink", "green", "coral", "blue", "snow"]
FaceName = Literal["cat", "robot", "owl", "bear", "sprout"]
COLOR_NAMES: tuple[ColorName, ...] = get_args(ColorName)
FACE_NAMES: tuple[FaceName, ...] = get_args(FaceName)

Stored = TypeVar("Stored", bound=BaseModel)


class Pupil(BaseModel):
    model_config = ConfigDict(frozen=True)

    version: int = FORMAT_VERSION
    name: Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH, pattern=r"^\P{Cc}*$")] = "Pip"
    color: ColorName = "violet"
    face: FaceName = "cat"

    def renamed(self, name: str) -> "Pupil":
        name = name.strip()
        if not (name and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
            raise UserError(f"A pupil's name has from 1 to {MAX_NAME_LENGTH} letters. Choose another.")
        if is_reserved(name) or name.casefold() == "you":
            raise UserError(f"{name!r} already stands for another player. Choose another name.")
        return self.model_copy(update={"name": name})


class PupilRecord(BaseModel):
    """How the pupil's agent for a stage did in its exam."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: int = FORMAT_VERSION
    model_file: Annotated[str, Field(pattern=r"^[\w-]*$")] = ""  # without its folder and suffix
    rules_version: int
    medals: int = Field(ge=0, le=4)
    ranks: Annotated[list[tuple[bool, float]], Field(min_length=1)]  # `Outcome.rank` of each round
    mean_score: float | None
    wins: dict[str, int]  # rounds finished ahead of each tier that it met
    steps: int  # of practice, its ancestors' included

    @property
    def finishes(self) -> int:
        return sum(success for success, _ in self.ranks)

    @property
    def model(self) -> Path:
        return pupil_folder() / f"{self.model_file}.onnx"


def pupil_folder() -> Path:
    return paths.home() / "pupil"


def load_pupil() -> Pupil:
    return _read(pupil_folder() / "pupil.json", Pupil) or Pupil()


def change_pupil(change: Callable[[Pupil], Pupil]) -> Pupil:
    """The change is made to what the file holds, which another window may have changed too."""
    with _locked():
        pupil = change(load_pupil())
        write_atomically(pupil_folder() / "pupil.json", pupil.model_dump_json(indent=2).encode())
    return pupil


def pupil_record(stage: Stage) -> PupilRecord | None:
    """Under changed rules its medals start afresh, as a person's do, and its agent stays."""
    record = _read(_record_path(stage), PupilRecord)
    if record and record.rules_version != stage.spec.rules_version:
        return record.model_copy(
            update={"medals": 0, "ranks": [(False, 0.0)], "mean_score": None, "wins": {}}
        )
    return record


def pupil_model(stage: Stage) -> Path | None:
    record = pupil_record(stage)
    return record.model if record and record.model.is_file() else None


def keep_if_better(stage: Stage, model: bytes, record: PupilRecord) -> bool:
    """The model comes before its record, and the old one leaves last, so a kill loses nothing."""
    path = _record_path(stage)
    with _locked():
        held = pupil_record(stage)
        if held and held.model.is_file() and not _is_better(record, held):
            return False
        name = f"{path.stem}-{hashlib.sha256(model).hexdigest()[:8]}"
        record = record.model_copy(
            update={"model_file": name, "medals": max(record.medals, held.medals if held else 0)}
        )
        write_atomically(record.model, model)
        write_atomically(path, record.model_dump_json().encode())
        if held and held.model != record.model:
            with suppress(OSError):  # Windows keeps a file that is open
                held.model.unlink()
    return True


def _is_better(new: PupilRecord, held: PupilRecord) -> bool:
    """By medals, and then by the rounds in which one beat the other."""
    margin = sum(
        (mine > theirs) - (mine < theirs) for mine, theirs in zip(new.ranks, held.ranks, strict=False)
    )
    return (new.medals, margin) > (held.medals, 0)


def _record_path(stage: Stage) -> Path:
    return pupil_folder() / ("-".join(filter(None, (stage.level, stage.name, stage.fingerprint))) + ".json")


def _read(path: Path, kind: type[Stored]) -> Stored | None:
    if not path.exists():
        return None
    content = read_bytes(path, MAX_FILE_BYTES)
    try:
        refuse_newer(path, json_version(content), FORMAT_VERSION)
        return kind.model_validate_json(content)
    except ValidationError as error:
        raise UserError(set_aside(path, first_problem(error))) from error


@contextmanager
def _locked() -> Iterator[None]:
    with explaining_os_errors(f"Cannot write in {pupil_folder()}", WRITING_REMEDY):
        pupil_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(pupil_folder() / ".lock", timeout=WAIT_SECONDS):
            yield
