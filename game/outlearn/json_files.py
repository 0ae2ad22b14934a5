"""Small versioned JSON files in the data folder, which two windows may both change."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from outlearn import files
from outlearn.damaged_files import set_aside
from outlearn.errors import NewerFormatError, UserError, first_problem, refuse_newer

M = TypeVar("M", bound=BaseModel)
LIMIT_BYTES = 64_000
WAIT_SECONDS = 2  # for another window to finish saving


class JsonFile(Generic[M]):
    """`contents` names what it holds in messages, in the plural: "Settings"."""

    def __init__(self, path: Path, model: type[M], version: int, contents: str) -> None:
        self.path, self._model, self._version, self._contents = path, model, version, contents

    def load(self) -> tuple[M | None, str | None]:
        """What the file holds, if it exists and can be used, and otherwise any message that says why not."""
        try:
            return self._read()
        except (UserError, OSError) as error:
            return None, str(error)

    def update(self, change: Callable[[M | None], M]) -> str | None:
        """Write what `change` makes of the present content. Returns the message for a damaged file."""
        refusal = f"{self._contents} are not being saved"
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.stem}.lock"), timeout=WAIT_SECONDS):
                stored, damage = self._read()
                files.write_atomically(self.path, change(stored).model_dump_json(indent=2).encode())
        except TimeoutError as error:
            raise UserError(f"{refusal}, since another window holds them. Close it.") from error
        except OSError as error:
            raise UserError(f"Cannot write {self.path}: {error.strerror}. {files.WRITING_REMEDY}") from error
        except UserError as error:
            raise UserError(f"{refusal}. {error}") from error
        return damage

    def _read(self) -> tuple[M | None, str | None]:
        """What the file holds, if anything, and the message for a damaged one, which is set aside."""
        if not self.path.exists():
            return None, None
        try:
            stored = json.loads(files.read_text(self.path, LIMIT_BYTES))
            if isinstance(stored, dict):
                refuse_newer(
                    self.path, stored.get("version"), self._version, "Upgrade, or move the file away."
                )
            return self._model.model_validate(stored), None
        except (ValueError, RecursionError) as error:
            if isinstance(error, NewerFormatError) or isinstance(error.__cause__, OSError):
                raise  # a file that is newer, or cannot be opened just now, may be sound
            cause = first_problem(error) if isinstance(error, ValidationError) else str(error)
            return None, set_aside(self.path, cause)
