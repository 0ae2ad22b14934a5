"""The folder of demonstrations: what each file says about itself, read without unpacking it.

Nothing here imports NumPy or a level, so that a listing starts at once.
"""

import os
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from outlearn.errors import UserError, first_problem
from outlearn.paths import home
from outlearn.recordings.archive import Obstacle, RecordingError, damaged, unpack
from outlearn.recordings.version_1 import added_fields

FORMAT: Final = "outlearn-recording"
VERSION = 2
SUFFIX = ".npz"
SUMMARY_MEMBER, SETUP_MEMBER = "summary.json", "setup.json"
PERSON = "person"  # who played, when it was not a model or a script
MAX_TICKS = 60_000
MAX_LABEL_LENGTH = 120
MAX_SETUP_BYTES = 2_000_000
MAX_SETTINGS = 32

_HEAD_BYTES = 4096
_MEMBER = struct.Struct("<14xII4xHH")  # a zip member's checksum, size, name length and extra length
_END_MARK, _END_BYTES = b"PK\x05\x06", 22
_START_MARK = b"PK\x03\x04"

Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH, pattern=r"^\P{Cc}*$")]
Course = tuple[str, str]  # a stage's id and its fingerprint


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
    recorded_at: AwareDatetime
    ticks: int = Field(ge=1, le=MAX_TICKS)
    seconds: float
    success: bool
    score: float
    score_text: Label  # with its unit
    progress: float
    cause: Label
    # What differed from the stage's own physics at the start, and what a spectator changed later.
    physics: dict[Label, float] = Field(default_factory=dict, max_length=MAX_SETTINGS)
    retuned: tuple[Label, ...] = Field(default=(), max_length=MAX_SETTINGS)
    # The name and the geometry of a user's own board.
    board: Label = ""
    fingerprint: Label = ""

    @property
    def course(self) -> Course:
        return self.stage, self.fingerprint

    @property
    def physics_text(self) -> str:
        """Empty for the stage's own physics."""
        parts = [f"{name}={value:g}" for name, value in self.physics.items()]
        parts += [f"{name} changed midway" for name in self.retuned]
        return ", ".join(parts)

    @property
    def who(self) -> str:
        return f"{self.player} + {self.helped}" if self.helped else self.player

    @property
    def result(self) -> str:
        return "success" if self.success else self.cause.replace("_", " ")

    @property
    def local_moment(self) -> datetime:
        try:
            return self.recorded_at.astimezone()
        except (OSError, OverflowError, ValueError):  # Windows has no time zones before 1970
            return self.recorded_at

    @property
    def local_time(self) -> str:
        return self.local_moment.isoformat(" ", "minutes")[:16]


class Entry(NamedTuple):
    file: str  # 10,000 Path objects would take longer to make than the files take to read
    summary: Summary

    @property
    def path(self) -> Path:
        return Path(self.file)


class Skipped(NamedTuple):
    status: Obstacle
    message: str  # names the file and the cause
    summary: Summary | None = None  # if that much can still be read


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)  # newest first
    skipped: dict[Path, Skipped] = field(default_factory=dict)
    unopened: list[str] = field(default_factory=list)  # files with another suffix

    @property
    def damaged(self) -> dict[Path, str]:
        return {path: each.message for path, each in self.skipped.items() if each.status == "damaged"}


def demos_folder() -> Path:
    return home() / "demos"


def list_recordings(
    stage: str | None = None,
    player: str | None = None,
    success: bool | None = None,
    source: Path | None = None,
) -> Listing:
    """The recordings that pass every filter given, in the library or in `source`, a file or a folder.

    `stage` is a stage's id, or a level's name for all of its stages. A file with no summary to filter by is
    always among the skipped.
    """

    def passes(summary: Summary) -> bool:
        return (
            stage in (None, summary.stage, summary.stage.partition("/")[0])
            and player in (None, summary.player)
            and success in (None, summary.success)
        )

    listing = Listing()
    for file in _files(source):
        if not file.lower().endswith(SUFFIX) and file != str(source):
            listing.unopened.append(file)
            continue
        try:
            summary = _peek(file) or open_recording(Path(file))[0]
        except RecordingError as error:
            remains = _remaining_summary(file)
            if remains is None or passes(remains):
                listing.skipped[Path(file)] = Skipped(error.status, str(error), remains)
            continue
        if passes(summary):
            listing.entries.append(Entry(file, summary))
    listing.entries.sort(key=lambda entry: (entry.summary.recorded_at.timestamp(), entry.file), reverse=True)
    return listing


def course_names(summaries: Iterable[Summary]) -> dict[Course, str]:
    """A stage goes by its id, and a user's board by its name in the first summary that has it.

    Boards that share a name get the start of their fingerprints too.
    """
    names: dict[Course, str] = {}
    for summary in summaries:
        names.setdefault(summary.course, summary.board or summary.stage)
    uses = Counter(names.values())
    return {
        (stage, fingerprint): f"{name} ({fingerprint[:4]})" if fingerprint and uses[name] > 1 else name
        for (stage, fingerprint), name in names.items()
    }


def delete_recording(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot delete {path}: {error.strerror}. Check that the folder is writable."
        ) from error


def open_recording(path: Path) -> tuple[Summary, dict[str, bytes]]:
    """A file's summary and all its members, or a RecordingError that says what kind of file it is."""
    try:
        members = unpack(path)
    except RecordingError as error:
        if error.status == "damaged":
            _check_origin(path)
        raise
    try:
        if SUMMARY_MEMBER not in members:
            _check_names(path, members)
        _check_version(path, members[SUMMARY_MEMBER])
        if not _names_format(members[SUMMARY_MEMBER]):
            _check_names(path, members)
        summary = Summary.model_validate_json(members[SUMMARY_MEMBER])
        if len(members[SETUP_MEMBER]) > MAX_SETUP_BYTES:
            raise damaged(path, f"{SETUP_MEMBER} is over {MAX_SETUP_BYTES:,} bytes")
        if summary.version == 1:
            summary = summary.model_copy(update=added_fields(summary.stage, members[SETUP_MEMBER]))
    except KeyError as error:
        raise damaged(path, f"it has no {error}") from error
    except ValidationError as error:
        raise damaged(path, first_problem(error)) from error
    return summary, members


def _check_origin(path: Path) -> None:
    """A file that we cannot unpack is not damaged if it is a newer release's, or another program's."""
    with suppress(OSError), path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        with suppress(struct.error):
            _check_version(path, _member(head, 0)[0])
        if _names_format(head):
            return
        try:
            names = zipfile.ZipFile(stream).namelist()
        except (zipfile.BadZipFile, OverflowError, RuntimeError, ValueError):
            # Cut short, so that only its first member's name is left to go by.
            first_name = head[_MEMBER.size :]
            if head.startswith(_START_MARK) and not SUMMARY_MEMBER.encode().startswith(first_name[:4]):
                _check_names(path, [])
        else:
            _check_names(path, names)


def _check_version(path: Path, summary_text: bytes) -> None:
    with suppress(ValidationError):
        if (version := _Versioned.model_validate_json(summary_text).version) > VERSION:
            message = f"{path} is a version {version} recording, newer than this game. Upgrade Outlearn."
            raise RecordingError(message, "newer")


def _check_names(path: Path, names: Iterable[str]) -> None:
    if not {SETUP_MEMBER, "in_control.npy"}.issubset(names):
        raise RecordingError(f"{path} is not an Outlearn recording. Use one that the game saved.", "foreign")


def _names_format(text: bytes) -> bool:
    return FORMAT.encode() in text


def _files(source: Path | None) -> list[str]:
    if source and not source.is_dir():
        return [str(source)]
    return [
        f"{folder}{os.sep}{name}"
        for folder, _, names in os.walk(source or demos_folder())
        for name in names
        if not name.startswith(".")
    ]


def _peek(file: str) -> Summary | None:
    """The summary of a whole file that begins with it, as ours do. Ten times as quick as opening the zip."""
    try:
        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
            head = stream.read(_HEAD_BYTES)
            stream.seek(-_END_BYTES, os.SEEK_END)
            is_whole = stream.read(len(_END_MARK)) == _END_MARK
        text, checksum, end = _member(head, 0)
        if not is_whole or zlib.crc32(text) != checksum:
            return None
        summary = Summary.model_validate_json(text)
        if summary.version > 1:
            return summary
        packed, checksum, _ = _member(head, end)
        setup = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, MAX_SETUP_BYTES)
        if zlib.crc32(setup) != checksum:
            return None
        return summary.model_copy(update=added_fields(summary.stage, setup))
    except (OSError, struct.error, zlib.error, ValidationError):
        return None


def _remaining_summary(file: str) -> Summary | None:
    """What a damaged file's head still says, if its checksum vouches for it."""
    with suppress(OSError, struct.error, ValidationError), Path(file).open("rb") as stream:
        text, checksum, _ = _member(stream.read(_HEAD_BYTES), 0)
        if zlib.crc32(text) == checksum:
            return Summary.model_validate_json(text)
    return None


def _member(head: bytes, offset: int) -> tuple[bytes, int, int]:
    """The bytes of the zip member at `offset` as they are stored, its checksum, and where it ends."""
    checksum, size, name_length, extra_length = _MEMBER.unpack_from(head, offset)
    start = offset + _MEMBER.size + name_length + extra_length
    return head[start : start + size], checksum, start + size
