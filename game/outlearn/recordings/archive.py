"""A recording's container: a zip of JSON and .npy members, opened within fixed limits."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from outlearn.errors import UserError
from outlearn.files import read_bytes

MAX_FILE_BYTES = MAX_UNPACKED_BYTES = 64_000_000
MAX_MEMBERS = 256
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)

# Why a file cannot be used. Only a damaged one is of no use to anybody.
Obstacle = Literal["damaged", "newer", "unplayable", "foreign", "unreadable"]


class RecordingError(UserError):
    def __init__(self, message: str, status: Obstacle = "damaged") -> None:
        super().__init__(message)
        self.status = status


def damaged(path: Path | str, cause: object) -> RecordingError:
    return RecordingError(
        f"{path} is damaged, or is not an Outlearn recording ({_one_line(cause)}). Delete or replace it."
    )


def unplayable(path: Path, cause: object) -> RecordingError:
    reason = _one_line(cause).partition(". ")[0]  # the cause's own remedy is for someone who typed it
    message = f"{path} is whole, but this release cannot play it ({reason}). Upgrade Outlearn."
    return RecordingError(message, "unplayable")


def pack(members: Mapping[str, bytes]) -> bytes:
    """The first member stays uncompressed, so that it can be read straight from the file's head."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for index, (name, member) in enumerate(members.items()):
            compression = zipfile.ZIP_DEFLATED if index else zipfile.ZIP_STORED
            # A ZipInfo has a fixed date. The clock's may lie outside the years that a zip can hold.
            archive.writestr(zipfile.ZipInfo(name), member, compression)
    return content.getvalue()


def unpack(path: Path) -> dict[str, bytes]:
    try:
        content = read_bytes(path, MAX_FILE_BYTES)
    except UserError as error:
        status: Obstacle = "unreadable" if isinstance(error.__cause__, OSError) else "damaged"
        raise RecordingError(str(error), status) from error
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_limits(path, archive)
            # A read with a size inflates no more than that, whatever the member really holds.
            return {each.filename: archive.open(each).read(each.file_size) for each in archive.infolist()}
    except UserError:
        raise
    except ZIP_ERRORS as error:
        raise damaged(path, error) from error


def check_limits(path: Path | str, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise damaged(path, f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
    if len(members) > MAX_MEMBERS:
        raise damaged(path, f"it has more than {MAX_MEMBERS} members")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise damaged(path, "it is not compressed with deflate")


def _one_line(cause: object) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(cause)[:200])
