"""The player's pupil: its name and looks, and its best agent for each stage."""

import hashlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field

from outlearn import paths
from outlearn.errors import UserError
from outlearn.files import tidy_away, write_atomically
from outlearn.json_files import JsonFile
from outlearn.levels import Stage
from outlearn.players.names import is_reserved

FORMAT_VERSION = 1
MAX_NAME_LENGTH = 14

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
    return _loaded(_pupil_file()) or Pupil()


def change_pupil(change: Callable[[Pupil], Pupil]) -> Pupil:
    """The change is made to what the file holds, which another window may have changed too."""
    if damage := _pupil_file().update(lambda stored: change(stored or Pupil())):
        raise UserError(damage)
    return load_pupil()


def pupil_record(stage: Stage) -> PupilRecord | None:
    return _under_present_rules(stage, _loaded(_record_file(stage)))


def pupil_model(stage: Stage) -> Path | None:
    record = pupil_record(stage)
    return record.model if record and record.model.is_file() else None


def keep_if_better(stage: Stage, model: bytes, record: PupilRecord) -> bool:
    """The model comes before its record, and the old one leaves last, so a kill loses nothing."""
    file, is_kept = _record_file(stage), False
    record = record.model_copy(
        update={"model_file": f"{file.path.stem}-{hashlib.sha256(model).hexdigest()[:8]}"}
    )
    replaced: set[Path] = set()

    def choose(stored: PupilRecord | None) -> PupilRecord:
        nonlocal is_kept
        held = _under_present_rules(stage, stored)
        if stored and held and held.model.is_file() and not _is_better(record, held):
            return stored
        write_atomically(record.model, model)
        is_kept = True
        if held:
            replaced.add(held.model)
        return record.model_copy(update={"medals": max(record.medals, held.medals if held else 0)})

    file.update(choose)
    tidy_away(replaced - {record.model})
    return is_kept


def _under_present_rules(stage: Stage, record: PupilRecord | None) -> PupilRecord | None:
    """Under changed rules its medals start afresh, as a person's do, and its agent stays."""
    if record and record.rules_version != stage.spec.rules_version:
        return record.model_copy(
            update={"medals": 0, "ranks": [(False, 0.0)], "mean_score": None, "wins": {}}
        )
    return record


def _is_better(new: PupilRecord, held: PupilRecord) -> bool:
    """By medals, and then by the rounds in which one beat the other."""
    margin = sum(
        (mine > theirs) - (mine < theirs) for mine, theirs in zip(new.ranks, held.ranks, strict=False)
    )
    return (new.medals, margin) > (held.medals, 0)


def _pupil_file() -> JsonFile[Pupil]:
    return JsonFile(pupil_folder() / "pupil.json", Pupil, FORMAT_VERSION, "The pupil's name and looks")


def _record_file(stage: Stage) -> JsonFile[PupilRecord]:
    version = stage.fingerprint
    if stage.is_simple:  # an edit of what it observes or does needs another agent, and may yet be undone
        version = f"{zlib.crc32(repr((stage.spec.observations, stage.spec.action_names)).encode()):08x}"
    name = "-".join(filter(None, (stage.level, stage.name, version)))
    return JsonFile(pupil_folder() / f"{name}.json", PupilRecord, FORMAT_VERSION, "The pupil's medals")


def _loaded(file: JsonFile[Stored]) -> Stored | None:
    stored, problem = file.load()
    if problem:
        raise UserError(problem)
    return stored
