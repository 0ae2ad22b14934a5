"""The player's settings: one small JSON file."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from outlearn import files, paths
from outlearn.errors import UserError, first_problem
from outlearn.store.damage import set_aside

VERSION = 1
LIMIT_BYTES = 64_000
MAX_GHOSTS = 3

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
        for action in keys.keys() - DEFAULT_KEYS.keys():
            raise ValueError(f"there is no action called {action!r}")
        return DEFAULT_KEYS | {action: name.upper() for action, name in keys.items()}

    def rebind(self, action: str, key_name: str) -> None:
        """Give `action` this key. An action that had the key takes the old one in exchange."""
        swapped = {other: self.keys[action] for other, name in self.keys.items() if name == key_name}
        self.keys = self.keys | swapped | {action: key_name}


class SettingsFile:
    """Holds `settings`, which are the defaults if the file is missing or unusable. `problem` says why."""

    def __init__(self) -> None:
        self.path: Path = paths.home() / "settings.json"
        self.settings = Settings()
        self.problem: str | None = None
        self._may_write = True
        try:
            self._load()
        except (UserError, OSError) as error:
            self.problem, self._may_write = str(error), False
        self._saved = self.settings.model_dump_json(indent=2)

    def save(self) -> None:
        content = self.settings.model_dump_json(indent=2)
        if content == self._saved:
            return
        # Noted first, so that a folder that refuses is reported once for each change.
        self._saved = content
        if not self._may_write:
            raise UserError(f"Settings are not being saved. {self.problem}")
        files.write_atomically(self.path, content.encode())

    def _load(self) -> None:
        if not self.path.exists():
            return
        try:
            stored = json.loads(files.read_text(self.path, LIMIT_BYTES))
            version = stored.get("version") if isinstance(stored, dict) else None
            if not (isinstance(version, int) and version > VERSION):
                self.settings = Settings.model_validate(stored)
                return
        except (ValueError, RecursionError) as error:
            cause = first_problem(error) if isinstance(error, ValidationError) else str(error)
            self.problem = set_aside(self.path, cause)
            return
        raise UserError(f"{self.path} comes from a newer Outlearn. Upgrade, or move the file away.")
