"""Recordings for tests: making real ones, and altering them as time or accident would."""

import io
import json

import numpy as np

from outlearn.levels import find_stage
from outlearn.players.baselines import RandomPlayer, ScriptedPlayer
from outlearn.recordings.archive import MAX_FILE_BYTES, pack, unpack
from outlearn.recordings.format import save_recording
from outlearn.recordings.library import VERSION


def record(
    stage_id="sorter/3", seed=1, succeed=True, name="scripted", parameters=None, board=None, **options
):
    """Returns the new file and the attempt in it."""
    stage = find_stage(stage_id, board=board)
    if stage.spec.is_duel and succeed:
        stage = stage.against(RandomPlayer(stage))
    attempt = stage.attempt(seed, parameters)
    attempt.finish(ScriptedPlayer(stage) if succeed else RandomPlayer(stage))
    assert attempt.outcome.success == succeed
    return save_recording(stage, attempt, name, **options), attempt


def record_retuned(stage_id="cartpole/balance", **parameters):
    """A success in which a spectator changed the physics after some ticks."""
    stage = find_stage(stage_id)
    attempt, player = stage.attempt(1), ScriptedPlayer(stage)
    for _ in range(10):
        attempt.follow(player)
    attempt.intervene(**parameters)
    assert attempt.finish(player).success
    return save_recording(stage, attempt, "scripted")


def open_board(name="Mine", finish=(90, 30), **fields):
    """The option `board` for one without walls."""
    return {"name": name, "start": [20, 20], "finish": list(finish), **fields}


def as_version_1(path):
    summary = json.loads(unpack(path)["summary.json"]) | {"version": 1}
    for added in ("physics", "retuned", "board", "fingerprint"):
        del summary[added]
    replace_members(path, {"summary.json": json.dumps(summary).encode()})


def flip_a_byte(path):
    """In an array, where only the checksum shows it."""
    content = bytearray(path.read_bytes())
    content[content.index(b"state/progress.npy") + 40] ^= 0xFF
    path.write_bytes(content)


def unusable_files():
    """Files in the library that this release cannot use, none of them damaged, with the status of each."""
    newer, _ = record("cartpole/balance")
    change_json(newer, "summary.json", version=VERSION + 1)
    (newer_and_large := newer.with_name("large.npz")).write_bytes(newer.read_bytes() + bytes(MAX_FILE_BYTES))
    new_stage, new_option = record()[0], record()[0]
    change_json(new_stage, "summary.json", stage="sorter/40")
    change_json(new_option, "setup.json", options={"lighting": "dim"})
    foreign, large, cut = (newer.with_name(f"{name}.npz") for name in ("weights", "images", "download"))
    np.savez(foreign, weights=np.arange(9))
    np.savez(large, images=np.zeros(MAX_FILE_BYTES // 4))
    cut.write_bytes(foreign.read_bytes()[:-40])
    return {
        **dict.fromkeys([newer, newer_and_large], "newer"),
        **dict.fromkeys([new_stage, new_option], "unplayable"),
        **dict.fromkeys([foreign, large, cut], "foreign"),
    }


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
