"""The folder of demonstrations: what each file says about itself, read without unpacking it.

Nothing here imports NumPy or a level, so that a listing starts at once.
"""

import os
import struct
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from outlearn.errors import UserError, first_problem
from outlearn.paths import home
from outlearn.store.recordings_archive import damaged, unpack

FORMAT: Final = "outlearn-recording"
VERSION = 1
SUFFIX = ".npz"
SUMMARY_MEMBER = "summary.json"
PERSON = "person"  # who played, when it was not a model or a script
MAX_TICKS = 60_000
MAX_LABEL_LENGTH = 120

_HEAD_BYTES = 4096
_FIRST_MEMBER = struct.Struct("<14xII4xHH")  # a zip member's checksum, size, name length and extra length
_END_MARK, _END_BYTES = b"PK\x05\x06", 22

Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH, pattern=r"^\P{Cc}*$")]


class _Versioned(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal["outlearn-recording"]
    version: int = Field(ge=1)


class Summary(_Versioned):
    """All that a list of recordings shows."""

    version: int = Field(ge=1, le=VERSION)
    stage: Label
    seed: int = Field(ge=0, lt=2**64)
    rules_version: int
    player: Label
    helped: Label | None = None  # the model from which `player` took over for some of the ticks
    game_speed: float = Field(gt=0)
    recorded_at: AwareDatetime = Field(
        gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC)
    )
    ticks: int = Field(ge=1, le=MAX_TICKS)
    seconds: float
    success: bool
    score: float
    score_text: Label  # with its unit
    progress: float
    cause: Label

    @property
    def who(self) -> str:
        return f"{self.player} + {self.helped}" if self.helped else self.player

    @property
    def result(self) -> str:
        return "success" if self.success else self.cause.replace("_", " ")

    @property
    def local_time(self) -> str:
        return self.recorded_at.astimezone().isoformat(" ", "minutes")[:16]


class Entry(NamedTuple):
    file: str  # 10,000 Path objects would take longer to make than the files take to read
    summary: Summary

    @property
    def path(self) -> Path:
        return Path(self.file)


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)  # newest first
    damaged: dict[Path, str] = field(default_factory=dict)  # each with a line that names it and the cause


def demos_folder() -> Path:
    return home() / "demos"


def list_recordings(
    stage: str | None = None,
    player: str | None = None,
    success: bool | None = None,
    source: Path | None = None,
) -> Listing:
    """The recordings that pass every filter given, in the library or in `source`, a file or a folder.

    `stage` is a stage's id, or a level's name for all of its stages.
    """
    listing = Listing()
    for file in _files(source):
        try:
            summary = _peek(file) or parse_summary(Path(file), unpack(Path(file)))
        except UserError as error:
            listing.damaged[Path(file)] = str(error)
            continue
        if (
            stage in (None, summary.stage, summary.stage.partition("/")[0])
            and player in (None, summary.player)
            and success in (None, summary.success)
        ):
            listing.entries.append(Entry(file, summary))
    listing.entries.sort(key=lambda entry: (entry.summary.recorded_at.timestamp(), entry.file), reverse=True)
    return listing


def delete_recording(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot delete {path}: {error.strerror}. Check that the folder is writable."
        ) from error


def parse_summary(path: Path, members: dict[str, bytes]) -> Summary:
    if SUMMARY_MEMBER not in members:
        raise damaged(path, f"it has no {SUMMARY_MEMBER}")
    try:
        version = _Versioned.model_validate_json(members[SUMMARY_MEMBER]).version
        if version > VERSION:
            raise UserError(
                f"{path} is a version {version} recording, newer than this game. Upgrade Outlearn."
            )
        return Summary.model_validate_json(members[SUMMARY_MEMBER])
    except ValidationError as error:
        raise damaged(path, first_problem(error)) from error


def _files(source: Path | None) -> list[str]:
    if source and not source.is_dir():
        return [str(source)]
    return [
        f"{folder}{os.sep}{name}"
        for folder, _, names in os.walk(source or demos_folder())
        for name in names
        if name.lower().endswith(SUFFIX) and not name.startswith(".")
    ]


def _peek(file: str) -> Summary | None:
    """The summary of a whole file that begins with it, as ours do. Ten times as quick as opening the zip."""
    try:
        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
            head = stream.read(_HEAD_BYTES)
            stream.seek(-_END_BYTES, os.SEEK_END)
            is_whole = stream.read(len(_END_MARK)) == _END_MARK
        checksum, size, name_length, extra_length = _FIRST_MEMBER.unpack_from(head)
        start = _FIRST_MEMBER.size + name_length + extra_length
        text = head[start : start + size]
        return Summary.model_validate_json(text) if is_whole and zlib.crc32(text) == checksum else None
    except (OSError, struct.error, ValidationError):
        return None
