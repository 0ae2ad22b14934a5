"""Reading with a size limit, and writing so that a kill or a full disk loses nothing."""

import os
import sys
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from outlearn.errors import UserError, explaining_os_errors

WRITING_REMEDY = "Check that the folder is writable and has room."
# Windows refuses to replace, move or delete a file while anyone has it open, as an antivirus often does.
RETRY_PAUSES = (0.002, 0.01, 0.03, 0.1, 0.3, 0.6, 1.0) if sys.platform == "win32" else ()  # in seconds

Answer = TypeVar("Answer")


def once_free(operation: Callable[..., Answer], *arguments: Any) -> Answer:
    """Tries again for a moment, if the file may only be in use."""
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            return operation(*arguments)
        time.sleep(pause)
    return operation(*arguments)


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    with (
        explaining_os_errors(f"Cannot read {path}", "Check the path."),
        once_free(lambda: path.open("rb")) as file,
    ):
        # Asking for the whole limit is slow on Windows, and keeps the file from its writer meanwhile.
        size = os.fstat(file.fileno()).st_size or limit_bytes  # a pipe has none
        content = file.read(min(size, limit_bytes) + 1)
    if len(content) > limit_bytes:
        raise UserError(f"{path} is over the limit of {limit_bytes:,} bytes. Use a smaller file.")
    return content


def read_text(path: Path, limit_bytes: int) -> str:
    try:
        return read_bytes(path, limit_bytes).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def delete_file(path: Path) -> None:
    with (
        explaining_os_errors(f"Cannot delete {path}", "Check that the folder is writable."),
        suppress(FileNotFoundError),
    ):
        once_free(path.unlink)


def tidy_away(paths: Iterable[Path]) -> None:
    """Deletes files that nothing needs. One that is in use can wait for the next time."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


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
        once_free(partial.replace, target)
    except OSError as error:
        tidy_away([partial])
        raise UserError(f"Cannot write {path}: {error.strerror}. {WRITING_REMEDY}") from error
