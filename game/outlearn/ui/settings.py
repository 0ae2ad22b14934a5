"""The player's settings: one small JSON file."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from outlearn import paths
from outlearn.errors import UserError
from outlearn.json_files import JsonFile
from outlearn.players.names import MAX_GHOSTS

VERSION = 2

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
    tank_driving: bool = False
    keys: dict[str, Annotated[str, Field(max_length=40)]] = Field(default_factory=DEFAULT_KEYS.copy)
    hints_seen: list[str] = []
    ghosts: dict[str, Annotated[list[str], Field(max_length=MAX_GHOSTS)]] = {}  # by stage id

    @field_validator("version")
    @classmethod
    def _upgraded(cls, version: int) -> int:
        """Version 1 lacks only `tank_driving`."""
        return VERSION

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
        self._file = JsonFile(paths.home() / "settings.json", Settings, VERSION, "Settings")
        stored, self.problem = self._file.load()
        self.settings = stored or Settings()
        self._saved = self._tried = self.settings.model_copy(deep=True)

    def save(self) -> None:
        """Write what has changed here over what the file holds, which another window may have changed."""
        if self.settings == self._tried:
            return
        # Noted first, so that a folder that refuses is reported once for each change.
        self._tried = self.settings.model_copy(deep=True)
        damage = self._file.update(self._merged)
        self._saved = self._tried
        if damage:
            raise UserError(damage)

    def _merged(self, stored: Settings | None) -> Settings:
        if stored is None:
            return self._tried
        stored.take_changes(self._saved, self._tried)
        return stored
