"""Reading with a size limit, and writing so that a kill or a full disk loses nothing."""

import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from outlearn.errors import UserError, explaining_os_errors

WRITING_REMEDY = "Check that the folder is writable and has room."


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    with explaining_os_errors(f"Cannot read {path}", "Check the path."), path.open("rb") as file:
        content = file.read(limit_bytes + 1)
    if len(content) > limit_bytes:
        raise UserError(f"{path} is over the limit of {limit_bytes:,} bytes. Use a smaller file.")
    return content


def read_text(path: Path, limit_bytes: int) -> str:
    try:
        return read_bytes(path, limit_bytes).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def delete_file(path: Path) -> None:
    with explaining_os_errors(f"Cannot delete {path}", "Check that the folder is writable."):
        path.unlink(missing_ok=True)


def check_not_an_input(output: Path, inputs: Iterable[Path | None]) -> None:
    for path in inputs:
        with suppress(OSError):  # a file that does not exist is in no danger
            if path and output.samefile(path):
                raise UserError(
                    f"Saving {output} would replace {path}, which is an input. Choose another name."
                )


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first of `stem`, `stem-2` and so on that is free."""
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(path for name in names if not (path := folder / f"{name}{suffix}").exists())


def write_atomically(path: Path, content: bytes) -> None:
    """Afterwards `path` holds either what it held before or all of `content`."""
    target = Path(os.path.realpath(path))  # a link stays a link
    partial = target.parent / f".{uuid.uuid4().hex}.partial"
    try:
        if target.exists() and not target.is_file():
            raise UserError(f"Cannot write {path}: it is not an ordinary file. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise UserError(f"Cannot write {path}: {error.strerror}. {WRITING_REMEDY}") from error
