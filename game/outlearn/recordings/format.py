"""One episode in one file. docs/demonstrations.md describes the format.

Arrays are stored by name, so a recording still opens after a level gains or loses a state field or an event.
"""

import io
import re
import tokenize
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from outlearn.errors import UserError, first_problem
from outlearn.files import write_atomically
from outlearn.levels import Stage
from outlearn.players.names import PERSON
from outlearn.recordings.archive import damaged, pack
from outlearn.recordings.library import (
    FORMAT,
    MAX_LABEL_LENGTH,
    MAX_SETUP_BYTES,
    MAX_TICKS,
    SETUP_MEMBER,
    SUFFIX,
    SUMMARY_MEMBER,
    VERSION,
    Summary,
    demos_folder,
    open_recording,
)
from outlearn.sim import Array, Attempt, Intervention, Outcome, Spec
from outlearn.sim.duel import outcome_figure

MAX_MAGNITUDE = 1e5  # of a stored number: well past any level's, and still safe to draw
MAX_SHOVE = 100  # an ordinary one is 1
STATE, EVENT = "state/", "event/"


class Setup(BaseModel):
    """With the stage, the seed and the actions, all that it takes to play the episode again."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    options: dict[str, Any]  # the stage's own
    layout: dict[str, Any]  # more options, which pin down what the seed built, such as the board
    parameters: dict[str, float]
    interventions: list[Intervention] = Field(max_length=MAX_TICKS)

    @field_validator("interventions")
    @classmethod
    def _check_shoves(cls, interventions: list[Intervention]) -> list[Intervention]:
        if any(abs(part) > MAX_SHOVE for each in interventions for part in each.shove or ()):
            raise ValueError(f"a shove is past {MAX_SHOVE}")
        return interventions

    def physics_played(self, spec: Spec) -> list[dict[str, float]]:
        """The changed physics at the start, and after each change that a spectator made."""
        parameters = self.parameters
        played = [spec.changed_physics(parameters)]
        for intervention in self.interventions:
            parameters = parameters | intervention.parameters
            if (physics := spec.changed_physics(parameters)) != played[-1]:
                played.append(physics)
        return played


@dataclass(frozen=True, eq=False)
class Recording:
    """A file's content, tied to no version of the game. `Playback` brings it to life."""

    path: Path
    summary: Summary
    setup: Setup
    actions: Array  # a row a tick; actions[t] was chosen in state t
    in_control: Array  # the ticks whose action was `summary.player`'s, and so worth learning from
    state_fields: dict[str, Array]  # each has a row more than `actions`
    events: dict[str, Array]

    @property
    def outcome(self) -> Outcome:
        summary = self.summary
        return Outcome(summary.success, summary.score, summary.seconds, summary.progress, summary.cause)


def save_recording(
    stage: Stage,
    attempt: Attempt,
    player: str = PERSON,
    *,
    game_speed: float = 1.0,
    helped: str | None = None,
    in_control: ArrayLike = True,
    path: Path | None = None,
) -> Path:
    """Write a finished attempt to `path`, or with no path as a new demonstration.

    For a take-over, `helped` names the model, and `in_control` marks each tick that `player` played.
    """
    spec, outcome = stage.spec, attempt.outcome
    if outcome is None:
        raise ValueError("Only a finished attempt can be recorded.")
    setup = Setup(
        options=dict(stage.options),
        layout=attempt.world.layout(),
        # Defaults are written out, since a later release may change them.
        parameters={setting.name: setting.default for setting in spec.settings} | attempt.parameters,
        interventions=attempt.interventions,
    )
    physics, *later = setup.physics_played(spec)
    retuned = [name for name in spec.parameters if any(each.get(name) != physics.get(name) for each in later)]
    summary = Summary(
        format=FORMAT,
        version=VERSION,
        stage=stage.id,
        seed=attempt.seed,
        rules_version=spec.rules_version,
        player=_label(player),
        helped=helped and _label(helped),
        opponent=_label(attempt.opponent_name),
        game_speed=game_speed,
        recorded_at=datetime.now(UTC),
        ticks=attempt.ticks,
        score_text=outcome_figure(spec.score, outcome),
        physics=physics,
        retuned=tuple(retuned),
        board=stage.title if stage.fingerprint else "",
        fingerprint=stage.fingerprint,
        **vars(outcome),
    )
    arrays = {
        "actions": attempt.actions,
        "in_control": np.broadcast_to(np.asarray(in_control, bool), attempt.ticks),
        **{STATE + name: attempt.states[name] for name in spec.state_dtype.names or ()},
        **{EVENT + event.name: column for event, column in zip(spec.events, attempt.events.T, strict=True)},
    }
    members = {
        SUMMARY_MEMBER: summary.model_dump_json().encode(),
        SETUP_MEMBER: setup.model_dump_json().encode(),
        **{f"{name}.npy": _encode(array) for name, array in arrays.items()},
    }
    if len(members[SETUP_MEMBER]) > MAX_SETUP_BYTES:
        limit = f"{MAX_SETUP_BYTES / 1e6:g} MB"
        raise UserError(f"This round's shapes take over {limit}, so it cannot be recorded. Use fewer.")
    path = path or _new_path(summary)
    write_atomically(path, pack(members))
    return path


def load_recording(path: Path) -> Recording:
    summary, members = open_recording(path)
    try:
        setup = Setup.model_validate_json(members[SETUP_MEMBER])
        arrays = {
            name.removesuffix(".npy"): _decode(name, member, summary.ticks)
            for name, member in members.items()
            if name.endswith(".npy")
        }
        in_control = arrays["in_control"].reshape(summary.ticks).astype(bool)
        state_fields, events = _group(arrays, STATE), _group(arrays, EVENT)
        return Recording(path, summary, setup, arrays["actions"], in_control, state_fields, events)
    except KeyError as error:
        raise damaged(path, f"it has no {error}") from error
    except ValidationError as error:
        raise damaged(path, first_problem(error)) from error
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, tokenize.TokenError) as error:
        raise damaged(path, error) from error  # NumPy parses an array's header as Python text


def as_stored(array: Array) -> Array:
    """Single precision is all that drawing and observations use, and it halves the file."""
    return array.astype(np.float32) if array.dtype.kind == "f" else array


def _encode(array: Array) -> bytes:
    member = io.BytesIO()
    npy.write_array(member, np.ascontiguousarray(as_stored(array)), version=(1, 0), allow_pickle=False)
    return member.getvalue()


def _decode(name: str, member: bytes, ticks: int) -> Array:
    """Unlike `numpy.load`, this never allocates what a header merely claims."""
    rows = ticks + 1 if name.startswith(STATE) else ticks
    stream = io.BytesIO(member)
    npy.read_magic(stream)
    shape, is_fortran, dtype = npy.read_array_header_1_0(stream)
    if dtype.kind not in "biuf" or shape[:1] != (rows,):
        raise ValueError(f"{name} does not hold {rows} rows of numbers")
    numbers = np.frombuffer(member, dtype, offset=stream.tell())
    array = numbers.reshape(shape, order="F" if is_fortran else "C")
    if dtype.kind == "f" and not (np.abs(array) <= np.float32(MAX_MAGNITUDE)).all():
        raise ValueError(f"{name} holds a number past {MAX_MAGNITUDE:g}")
    return array


def _group(arrays: dict[str, Array], prefix: str) -> dict[str, Array]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _label(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:MAX_LABEL_LENGTH]


def _new_path(summary: Summary) -> Path:
    stage = re.sub(r"[^a-z0-9]+", "-", summary.stage.lower())[:40]
    moment = f"{summary.local_moment:%Y%m%d-%H%M%S}"
    return demos_folder() / f"{stage}-{moment}-{uuid.uuid4().hex[:8]}{SUFFIX}"
