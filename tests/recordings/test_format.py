import errno
import io
import json
import os
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as array_strategies

from outlearn.errors import UserError
from outlearn.levels import find_stage, level_names
from outlearn.recordings.archive import MAX_FILE_BYTES, MAX_MEMBERS, MAX_UNPACKED_BYTES, unpack
from outlearn.recordings.format import load_recording, save_recording
from outlearn.recordings.library import VERSION, demos_folder, list_recordings
from outlearn.recordings.playback import verify_recording
from tests.recorded import change_json, npy, record, replace_members

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=6,
)


def test_numpy_alone_opens_a_recording():
    path, attempt = record()
    with np.load(path, allow_pickle=False) as arrays:
        assert np.array_equal(arrays["actions"], attempt.actions)
        assert np.array_equal(arrays["state/tick"], np.arange(attempt.ticks + 1))
        assert json.loads(arrays["summary.json"])["stage"] == "sorter/3"


def test_a_take_over_keeps_who_played_which_ticks_and_how_fast():
    _, attempt = record()
    in_control = np.arange(attempt.ticks) % 7 < 2
    path = save_recording(
        find_stage("sorter/3"), attempt, game_speed=0.5, helped="rookie", in_control=in_control
    )
    recording = load_recording(path)
    assert (recording.summary.who, recording.summary.game_speed) == ("person + rookie", 0.5)
    assert np.array_equal(recording.in_control, in_control)
    assert recording.outcome == attempt.outcome


def test_a_recording_saved_to_a_path_stays_out_of_the_library(tmp_path):
    path, attempt = record(path=tmp_path / "ghosts" / "best.npz")
    assert load_recording(path).outcome == attempt.outcome
    assert list_recordings().entries == []


def test_a_players_name_is_cut_down_to_printable_text():
    path, _ = record(name="[red]é\x1b[2J" + "x" * 500)
    assert load_recording(path).summary.player == ("[red]é[2J" + "x" * 500)[:120]


@pytest.mark.parametrize("level", level_names())
def test_a_minute_of_restless_play_takes_under_200_kb(level):
    stage = find_stage(level)
    attempt = stage.attempt(1)
    generator = np.random.default_rng(0)
    while not attempt.outcome:
        attempt.tick(attempt.world.steer(generator.uniform(-1, 1, (1, 2)), analog=True))
    with zipfile.ZipFile(path := save_recording(stage, attempt)) as archive:
        # An array's header and its entry in the archive are paid once, however long the episode.
        growing = sum(max(m.compress_size - 64, 0) for m in archive.infolist() if m.filename.endswith(".npy"))
    assert path.stat().st_size - growing + growing * 60 / attempt.outcome.seconds < 200_000


def test_a_full_disk_loses_only_the_new_episode(monkeypatch):
    first, _ = record()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        record(seed=2)
    assert list(demos_folder().iterdir()) == [first]


def test_a_newer_version_is_refused_as_newer():
    path, _ = record()
    change_json(path, "summary.json", version=VERSION + 1, stage={"another": "shape"})
    with pytest.raises(UserError, match=rf"version {VERSION + 1} .* Upgrade"):
        load_recording(path)
    assert list_recordings().skipped[path].status == "newer"


def test_a_pickled_array_is_refused():
    path, attempt = record()
    replace_members(path, {"actions.npy": npy(np.array([None] * attempt.ticks))})
    with pytest.raises(UserError, match="rows of numbers"):
        load_recording(path)


def bomb(path):
    summary = unpack(path)["summary.json"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("summary.json", summary, zipfile.ZIP_STORED)
        archive.writestr("actions.npy", bytes(MAX_UNPACKED_BYTES + 1))


def bomb_that_claims_to_be_small(path):
    bomb(path)
    path.write_bytes(
        path.read_bytes().replace(struct.pack("<I", MAX_UNPACKED_BYTES + 1), struct.pack("<I", 9))
    )


def bomb_in_bzip2(path):
    summary = unpack(path)["summary.json"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("summary.json", summary, zipfile.ZIP_STORED)
        archive.writestr("actions.npy", bytes(1000))


def array_that_claims_terabytes(path):
    header = io.BytesIO()
    shape = (load_recording(path).summary.ticks, 10**10)
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": shape})
    replace_members(path, {"actions.npy": header.getvalue()})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (bomb, "unpacks to more than"),
        (bomb_that_claims_to_be_small, "CRC"),
        (bomb_in_bzip2, "deflate"),
        (array_that_claims_terabytes, "reshape"),
        (lambda path: path.write_bytes(bytes(MAX_FILE_BYTES + 1)), "over the limit"),
        (lambda path: replace_members(path, {str(n): b"" for n in range(MAX_MEMBERS)}), "members"),
        (lambda path: replace_members(path, {"setup.json": b"[" * 100_000}), "recursion"),
        (lambda path: change_json(path, "summary.json", ticks=10**9), "ticks"),
    ],
)
def test_past_a_limit_a_file_is_refused_in_little_memory(spoil, cause):
    path, _ = record()
    spoil(path)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=cause):
            load_recording(path)
        assert tracemalloc.get_traced_memory()[1] < 3 * MAX_FILE_BYTES
    finally:
        tracemalloc.stop()


@pytest.fixture(params=level_names())
def spoilt(request):
    """Puts a real recording's first ticks back in place, lets a function spoil them, and reads the result."""
    path, _ = record(find_stage(request.param).id)
    with np.load(path) as arrays:
        names = [name for name in arrays.files if not name.endswith(".json")]
        replace_members(
            path, {f"{name}.npy": npy(arrays[name][: 4 + name.startswith("state/")]) for name in names}
        )
    change_json(path, "summary.json", ticks=4)
    original = path.read_bytes()

    def read_after(spoil):
        path.write_bytes(original)
        spoil(path)
        listing, verdict = list_recordings(), verify_recording(path)
        assert len(listing.entries) + len(listing.skipped) == 1
        assert verdict.message.isprintable() and path.name in verdict.message
        assert all(verdict.status == each.status for each in listing.skipped.values())

    return read_after


@given(data=st.data())
def test_any_change_of_bytes_gives_a_result_or_a_message(spoilt, data):
    def spoil(path):
        content = path.read_bytes()
        start = data.draw(st.integers(0, len(content)))
        cut = data.draw(st.sampled_from([0, 1, 2, 4, len(content)]))
        path.write_bytes(content[:start] + data.draw(st.binary(max_size=4)) + content[start + cut :])

    spoilt(spoil)


@given(data=st.data())
def test_any_json_value_gives_a_result_or_a_message(spoilt, data):
    def spoil(path):
        member = data.draw(st.sampled_from(["summary.json", "setup.json"]))
        document = node = json.loads(unpack(path)[member])
        while isinstance(node.get(key := data.draw(st.sampled_from([*node, "board"]))), dict) and data.draw(
            st.booleans()
        ):
            node = node[key]
        interventions = st.lists(
            st.fixed_dictionaries({"tick": st.integers(-1, 5), "shove": st.tuples(JSON, JSON)})
        )
        node[key] = data.draw(interventions if key == "interventions" else JSON)
        replace_members(path, {member: json.dumps(document).encode()})

    spoilt(spoil)


@given(data=st.data())
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_array_gives_a_result_or_a_message(spoilt, data):
    def spoil(path):
        members = unpack(path)
        name = data.draw(st.sampled_from([name for name in members if name.endswith(".npy")]))
        shapes = st.just(np.load(io.BytesIO(members[name])).shape) | array_strategies.array_shapes(min_dims=0)
        dtypes = st.sampled_from(["?", "i1", ">i8", "u8", "f2", "f4", "f8", "c8", "S2"])
        member = npy(data.draw(array_strategies.arrays(dtypes, shapes)))
        if data.draw(st.booleans()):
            start = data.draw(st.integers(0, 70))
            member = member[:start] + bytes([data.draw(st.integers(0, 255))]) + member[start + 1 :]
        replace_members(path, {name: data.draw(st.sampled_from([member, member, member, None]))})

    spoilt(spoil)
