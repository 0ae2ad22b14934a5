"""What a version 1 summary lacks, its physics and its board, worked out from the recording's setup."""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

_WIND = {"mass_ratio": 0.1, "gust_strength": 1}
# The stages' own physics in the release that wrote version 1, by stage or by level. This never changes.
OWN_PHYSICS: dict[str, dict[str, float]] = {
    "cartpole/balance": {"pole_length": 5, **_WIND},
    "cartpole/tutorial": {"pole_length": 3, "mass_ratio": 0.01},
    "cartpole/targets": {"pole_length": 4, **_WIND},
    "cartpole/storm": {"pole_length": 4, **_WIND},
    "cartpole/swingup": {"pole_length": 3, **_WIND},
    "cartpole/classic": {"pole_length": 1, "mass_ratio": 0.1},
    "labyrinth": {"max_tilt": 10, "bounce": 0.3, "rolling_resistance": 40},
    "fetch": {"top_speed": 6.5, "momentum": 0.4},
}
OWN_BOARDS = "labyrinth/custom"


class _Change(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    parameters: dict[str, float] = {}


class _Setup(_Change):
    options: dict[str, Any]
    interventions: list[_Change]


class _Board(BaseModel):
    """As version 1 holds it. Importing the level's own `Board` would take longer than the whole listing."""

    name: str = Field(max_length=60)
    size: list[float]
    start: list[float]
    finish: list[float]
    walls: list[list[float]]
    arcs: list[list[float]]
    holes: list[list[float]]

    @property
    def fingerprint(self) -> str:
        geometry = [self.size, self.start, self.finish, *map(sorted, (self.walls, self.arcs, self.holes))]
        return hashlib.sha256(json.dumps(geometry).encode()).hexdigest()[:16]


@lru_cache(maxsize=64)  # most of a library shares a few setups
def added_fields(stage: str, setup_text: bytes) -> dict[str, Any]:
    """Version 2's additions to the summary. Raises ValidationError if the setup is damaged."""
    setup = _Setup.model_validate_json(setup_text)
    own = OWN_PHYSICS.get(stage) or OWN_PHYSICS.get(stage.partition("/")[0], {})
    start = own | setup.parameters
    fields: dict[str, Any] = {
        "physics": {name: start[name] for name in own if start[name] != own[name]},
        "retuned": tuple(
            name
            for name in own
            if any(each.parameters.get(name, start[name]) != start[name] for each in setup.interventions)
        ),
    }
    if stage == OWN_BOARDS:
        with suppress(ValidationError):  # playing it says what is wrong with the board
            board = _Board.model_validate(setup.options.get("board"))
            fields |= {"board": board.name, "fingerprint": board.fingerprint}
    return fields
