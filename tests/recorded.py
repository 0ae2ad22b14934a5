"""Recordings for tests: making real ones, and altering them as time or accident would."""

import io
import json

import numpy as np

from outlearn.levels import find_stage
from outlearn.players.baselines import RandomPlayer, ScriptedPlayer
from outlearn.store.recordings import save_recording
from outlearn.store.recordings_archive import pack, unpack


def record(stage_id="sorter/3", seed=1, succeed=True, name="scripted", **options):
    """Returns the new file and the attempt in it."""
    stage = find_stage(stage_id)
    attempt = stage.attempt(seed)
    attempt.finish(ScriptedPlayer(stage) if succeed else RandomPlayer(stage))
    assert attempt.outcome.success == succeed
    return save_recording(stage, attempt, name, **options), attempt


def npy(array):
    member = io.BytesIO()
    np.save(member, array)
    return member.getvalue()


def replace_members(path, changes):
    """A member set to None is removed."""
    path.write_bytes(
        pack({name: member for name, member in (unpack(path) | changes).items() if member is not None})
    )


def change_json(path, member, **changes):
    replace_members(path, {member: json.dumps(json.loads(unpack(path)[member]) | changes).encode()})


def change_array(path, name, change):
    with np.load(path) as arrays:
        array = change(arrays[name])
    replace_members(path, {f"{name}.npy": npy(array)})
