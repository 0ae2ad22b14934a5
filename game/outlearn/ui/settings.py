"""The player's settings: one small JSON file."""

import json
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from outlearn import files, paths
from outlearn.damaged_files import set_aside
from outlearn.errors import NewerFormatError, UserError, first_problem, refuse_newer
from outlearn.players.names import MAX_GHOSTS

VERSION = 1
LIMIT_BYTES = 64_000
WAIT_SECONDS = 2  # for another window to finish saving

# Each action's key, by the name that pyglet gives it.
DEFAULT_KEYS = {
    "left": "LEFT",
    "right": "RIGHT",
    "up": "UP",
    "down": "DOWN",
    "forward": "W",
    "back": "S",
    "strafe_left": "Q",
    "strafe_right": "E",
    "turn_left": "A",
    "turn_right": "D",
    "restart": "R",
    "new_round": "N",
    "pause": "P",
    "drop_last": "BACKSPACE",
    "shove": "SPACE",
    "step": "PERIOD",
    "slower": "Z",
    "faster": "X",
    "inspector": "I",
}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_assignment=True, allow_inf_nan=False)

    version: int = Field(default=VERSION, ge=1)
    volume: float = Field(default=0.7, ge=0, le=1)
    sensitivity: float = Field(default=1.0, ge=0.5, le=2)
    game_speed: float = Field(default=1.0, ge=0.5, le=1)
    text_size: Literal["small", "normal", "large"] = "normal"
    reduced_motion: bool = False
    full_screen: bool = False
    flat_view: bool = False
    mouse_steering: bool = False
    keys: dict[str, Annotated[str, Field(max_length=40)]] = Field(default_factory=DEFAULT_KEYS.copy)
    hints_seen: list[str] = []
    ghosts: dict[str, Annotated[list[str], Field(max_length=MAX_GHOSTS)]] = {}  # by stage id

    @field_validator("keys")
    @classmethod
    def _complete(cls, keys: dict[str, str]) -> dict[str, str]:
        if strangers := keys.keys() - DEFAULT_KEYS.keys():
            raise ValueError(f"there is no action called {min(strangers)!r}")
        return DEFAULT_KEYS | {action: name.upper() for action, name in keys.items()}

    def rebind(self, action: str, key_name: str) -> None:
        """Give `action` this key. An action that had the key takes the old one in exchange."""
        swapped = {other: self.keys[action] for other, name in self.keys.items() if name == key_name}
        self.keys = self.keys | swapped | {action: key_name}

    def take_changes(self, before: "Settings", after: "Settings") -> None:
        """Make the changes that led from `before` to `after`, and leave everything else as it is."""
        for name, value in after:
            if not isinstance(value, dict | list) and value != getattr(before, name):
                setattr(self, name, value)
        for action, key_name in after.keys.items():
            if key_name != before.keys[action]:
                self.rebind(action, key_name)
        forgotten = set(before.hints_seen) - set(after.hints_seen)
        seen = [hint for hint in after.hints_seen if hint not in before.hints_seen]
        self.hints_seen = [hint for hint in dict.fromkeys(self.hints_seen + seen) if hint not in forgotten]
        for stage_id in before.ghosts.keys() - after.ghosts.keys():
            self.ghosts.pop(stage_id, None)
        for stage_id, ghosts in after.ghosts.items():
            if ghosts != before.ghosts.get(stage_id):
                self.ghosts[stage_id] = ghosts


class SettingsFile:
    """Holds `settings`, which are the defaults if the file is missing or unusable. `problem` says why."""

    def __init__(self) -> None:
        self.path: Path = paths.home() / "settings.json"
        self.problem: str | None = None
        try:
            stored, self.problem = self._read()
        except (UserError, OSError) as error:
            stored, self.problem = None, str(error)
        self.settings = stored or Settings()
        self._saved = self._tried = self.settings.model_copy(deep=True)

    def save(self) -> None:
        """Write what has changed here over what the file holds, which another window may have changed."""
        if self.settings == self._tried:
            return
        # Noted first, so that a folder that refuses is reported once for each change.
        self._tried = self.settings.model_copy(deep=True)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(".settings.lock"), timeout=WAIT_SECONDS):
                stored, damage = self._read()
                if stored:
                    stored.take_changes(self._saved, self._tried)
                files.write_atomically(self.path, (stored or self._tried).model_dump_json(indent=2).encode())
        except TimeoutError as error:
            raise UserError(
                "Settings are not being saved, since another window holds them. Close it."
            ) from error
        except OSError as error:
            raise UserError(f"Cannot write {self.path}: {error.strerror}. {files.WRITING_REMEDY}") from error
        except UserError as error:
            raise UserError(f"Settings are not being saved. {error}") from error
        self._saved = self._tried
        if damage:
            raise UserError(damage)

    def _read(self) -> tuple[Settings | None, str | None]:
        """What the file holds, if anything, and the message for a damaged one, which is set aside."""
        if not self.path.exists():
            return None, None
        try:
            stored = json.loads(files.read_text(self.path, LIMIT_BYTES))
            if isinstance(stored, dict):
                refuse_newer(self.path, stored.get("version"), VERSION, "Upgrade, or move the file away.")
            return Settings.model_validate(stored), None
        except (ValueError, RecursionError) as error:
            if isinstance(error, NewerFormatError) or isinstance(error.__cause__, OSError):
                raise  # a file that is newer, or cannot be opened just now, may be sound
            cause = first_problem(error) if isinstance(error, ValidationError) else str(error)
            return None, set_aside(self.path, cause)
