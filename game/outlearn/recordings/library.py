"""The folder of demonstrations: what each file says about itself, read without unpacking it.

Nothing here imports NumPy or a level, so that a listing starts at once.
"""

import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, BinaryIO, Final, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from outlearn.damaged_files import json_version
from outlearn.errors import NewerFormatError, first_problem, refuse_newer
from outlearn.paths import home
from outlearn.recordings import archive
from outlearn.recordings.archive import Obstacle, RecordingError, damaged
from outlearn.recordings.version_1 import added_fields

FORMAT: Final = "outlearn-recording"
VERSION = 2
SUFFIX = ".npz"
SUMMARY_MEMBER, SETUP_MEMBER = "summary.json", "setup.json"
MAX_TICKS = 60_000
MAX_LABEL_LENGTH = 120
MAX_SETUP_BYTES = 2_000_000
MAX_SETTINGS = 32

_HEAD_BYTES = 4096
_FIRST_NAME_BYTES = 64  # a zip names its first member within so many
# The summary lies in the file as text, after its name. JSON holds none of a zip's control characters.
_SUMMARY_TEXT = re.compile(rb"summary\.json(\{[^\x00-\x08]*\})")

Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH, pattern=r"^\P{Cc}*$")]
Course = tuple[str, str]  # a stage's id and its fingerprint


class Summary(BaseModel):
    """All that a list of recordings shows."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal["outlearn-recording"]
    version: int = Field(ge=1, le=VERSION)
    stage: Label
    seed: int = Field(ge=0, lt=2**64)
    rules_version: int
    player: Label
    helped: Label | None = None  # the model from which `player` took over for some of the ticks
    opponent: Label = ""  # in a duel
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
            summary = _quick_summary(file) or open_recording(Path(file))[0]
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


def open_recording(path: Path) -> tuple[Summary, dict[str, bytes]]:
    """A file's summary and all its members, or a RecordingError that says what kind of file it is."""
    try:
        members = archive.unpack(path)
    except RecordingError as error:
        if error.status == "damaged":
            _check_origin(path)
        raise
    if _names_format(text := members.get(SUMMARY_MEMBER, b"")):
        _check_version(path, text)
    else:
        _check_names(path, members)
    try:
        summary = Summary.model_validate_json(members[SUMMARY_MEMBER])
        if len(members[SETUP_MEMBER]) > MAX_SETUP_BYTES:
            raise damaged(path, f"{SETUP_MEMBER} is over {MAX_SETUP_BYTES:,} bytes")
        if summary.version == 1:
            summary = _from_version_1(summary, members[SETUP_MEMBER])
        return summary, members
    except KeyError as error:
        raise damaged(path, f"it has no {error}") from error
    except ValidationError as error:
        raise damaged(path, first_problem(error)) from error


def _from_version_1(summary: Summary, setup_text: bytes) -> Summary:
    return summary.model_copy(update=added_fields(summary.stage, setup_text))


def _quick_summary(file: str) -> Summary | None:
    """Of a whole file that begins with it, as ours do. Opening each zip would double a listing's time."""
    with suppress(OSError, KeyError, *archive.ZIP_ERRORS), open(file, "rb", buffering=0) as stream:  # noqa: PTH123
        summary = _leading_summary(stream)
        if summary and summary.version == 1:
            opened = zipfile.ZipFile(stream)
            archive.check_limits(file, opened)
            return _from_version_1(summary, opened.open(SETUP_MEMBER).read(MAX_SETUP_BYTES))
        if zipfile.is_zipfile(stream):
            return summary
    return None


def _remaining_summary(file: str) -> Summary | None:
    with suppress(OSError, ValidationError), Path(file).open("rb") as stream:
        return _leading_summary(stream)
    return None


def _leading_summary(stream: BinaryIO) -> Summary | None:
    """If its checksum stands before it. This works for a file that is cut short, which zipfile refuses."""
    head = stream.read(_HEAD_BYTES)
    text = _summary_text(head)
    is_intact = zlib.crc32(text).to_bytes(4, "little") in head[:_FIRST_NAME_BYTES]
    return Summary.model_validate_json(text) if is_intact else None


def _summary_text(head: bytes) -> bytes:
    found = _SUMMARY_TEXT.search(head)
    return found[1] if found else b""


def _check_origin(path: Path) -> None:
    """A file that we cannot unpack is not damaged if it is a newer release's, or another program's."""
    with suppress(OSError), path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        if _names_format(head):
            _check_version(path, _summary_text(head))
            return
        try:
            names = zipfile.ZipFile(stream).namelist()
        except archive.ZIP_ERRORS:
            # Cut short, so that only its first member's name is left to go by.
            is_zip = head.startswith(b"PK") and len(head) >= _FIRST_NAME_BYTES
            if is_zip and SUMMARY_MEMBER.encode() not in head[:_FIRST_NAME_BYTES]:
                _check_names(path, [])
        else:
            _check_names(path, names)


def _check_version(path: Path, summary_text: bytes) -> None:
    try:
        with suppress(ValidationError):
            refuse_newer(path, json_version(summary_text), VERSION)
    except NewerFormatError as error:
        raise RecordingError(str(error), "newer") from error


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
