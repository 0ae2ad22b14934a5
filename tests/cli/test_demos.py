import json
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from outlearn.cli import main
from outlearn.recordings import format as recordings
from outlearn.recordings.library import demos_folder, list_recordings
from tests.recorded import (
    as_version_1,
    change_array,
    flip_a_byte,
    open_board,
    record,
    record_retuned,
    unusable_files,
)


def listed(capsys, *arguments):
    capsys.readouterr()
    assert main(["demos", "list", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_model_is_recorded_on_consecutive_seeds(capsys):
    assert main(["record", "sorter", "--player", "scripted", "--episodes", "3", "--seed", "7"]) == 0
    assert "3 recordings" in capsys.readouterr().out
    rows = listed(capsys)
    assert [(row["stage"], row["player"], row["seed"]) for row in rows] == [
        ("sorter/3", "scripted", seed) for seed in (9, 8, 7)
    ]
    assert all(Path(row["path"]).is_file() for row in rows)
    assert main(["demos", "verify"]) == 0


def test_recording_again_gives_new_rounds(capsys):
    for _ in range(2):
        main(
            ["record", "cartpole/classic", "--player", "random", "--episodes", "2", "--set", "pole_length=2"]
        )
    assert len({row["seed"] for row in listed(capsys)}) == 4
    assert main(["demos", "verify"]) == 0


def test_list_filters_and_names_a_damaged_file_beside_the_json(capsys):
    success, _ = record()
    failure, _ = record("cartpole/balance", succeed=False, name="[bold]me")
    (demos_folder() / "bad.npz").write_bytes(b"PK")
    assert [row["path"] for row in listed(capsys, "sorter")] == [str(success)]
    assert [row["path"] for row in listed(capsys, "--failed")] == [str(failure)]
    assert listed(capsys, "sorter/20") == []
    assert main(["demos", "list"]) == 0
    printed = capsys.readouterr()
    assert "[bold]me" in printed.out and "bad.npz" in printed.err


def test_verify_exits_1_and_names_the_damaged_and_the_drifted(capsys):
    good, drifted, damaged = (record(seed=seed)[0] for seed in range(3))
    change_array(drifted, "state/x", lambda x: x + 0.5)
    flip_a_byte(damaged)
    assert main(["demos", "verify", "--json"]) == 1
    statuses = {Path(row["path"]): row["status"] for row in json.loads(capsys.readouterr().out)}
    assert statuses == {good: "ok", drifted: "drifted", damaged: "damaged"}
    assert main(["demos", "verify", good.name]) == 0


def test_delete_takes_named_files_at_once_and_asks_about_more(capsys):
    named, *others = (record(seed=seed)[0] for seed in range(3))
    kept, _ = record("sorter/5")
    assert main(["demos", "delete", str(named)]) == 0
    assert main(["demos", "delete", "sorter/3"]) == 2
    assert "--yes" in capsys.readouterr().err
    assert not named.exists() and all(path.exists() for path in others)
    assert main(["demos", "delete", "sorter/3", "--yes"]) == 0
    (demos_folder() / "bad.npz").write_bytes(b"")
    assert main(["demos", "delete", "--damaged", "--yes"]) == 0
    assert list(demos_folder().iterdir()) == [kept]


def test_delete_leaves_other_files_alone(tmp_path):
    recording, _ = record()
    (thesis := tmp_path / "thesis.npz").write_text("years of work")
    assert main(["demos", "delete", str(recording), str(thesis)]) == 2
    assert main(["demos", "delete", str(tmp_path), "--damaged", "--yes"]) == 0
    assert thesis.exists() and recording.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demos", "list", "sortr"], "Did you mean 'sorter'"),
        (["demos", "verify", "gone.npz"], "no recording gone.npz"),
        (["demos", "delete", "--yes"], "Nothing was chosen"),
        (["demos", "delete", "", "--yes"], "Unknown level"),
        (["demos", "export", "sorter/5"], "outlearn record sorter/5"),
        (["demos", "export", "sorter", "--set", "friction=0.5"], "1 with the stage's own physics"),
        (["demos", "export", "sorter", "--set", "num_tiles=2"], "num_tiles is not"),
        (["record", "sorter", "--episodes", "3"], "--player"),
        (["record", "sorter", "--player", "scripted", "--episodes", "0"], "--episodes"),
        (["replay", "gone.npz"], "no recording gone.npz"),
        (["replay", __file__], "not an Outlearn recording"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(arguments, cause, capsys):
    record()
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert len(list_recordings().entries) == 1


def test_export_without_minari_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "minari", None)
    assert main(["demos", "export", "sorter"]) == 2
    assert "[minari]" in capsys.readouterr().err


@pytest.mark.parametrize("version", [1, 2])
def test_lists_show_physics_and_boards(outlearn, version):
    paths = [
        record("cartpole/balance")[0],
        record("cartpole/balance", parameters={"pole_length": 4})[0],
        record_retuned(mass_ratio=0.2),
        record("labyrinth", board=open_board("Old name"))[0],
        record("labyrinth", board=open_board("Hook", hint="Go right."))[0],
        record("labyrinth", board=open_board("Loop", finish=(30, 90)))[0],
    ]
    if version == 1:
        for path in paths:
            as_version_1(path)
    rows = outlearn("demos", "list", "--json").json[::-1]
    assert [row["physics"] for row in rows] == [{}, {"pole_length": 4}, {}, {}, {}, {}]
    assert [row["retuned"] for row in rows] == [[], [], ["mass_ratio"], [], [], []]
    assert rows[3]["fingerprint"] == rows[4]["fingerprint"] != rows[5]["fingerprint"]
    lines = outlearn("demos", "list").out.splitlines()[:0:-1]
    assert "=" not in lines[0]
    for line, words in zip(
        lines[1:], ["pole_length=4", "mass_ratio changed midway", " Hook ", " Hook ", " Loop "], strict=True
    ):
        assert words in line


def test_released_recordings_show_their_physics(released_home, outlearn):
    rows = outlearn("demos", "list", "--json").json
    assert [row["board"] for row in rows if row["board"]] == ["Hook"]
    assert [list(row["physics"]) for row in rows if row["physics"]] == [["pole_length"]]


def test_a_model_is_recorded_with_its_own_physics_beneath_set(outlearn):
    train = "train", "cartpole/balance", "--set", "pole_length=2", "--run-id", "short", "--max-steps", 1
    assert outlearn(*train).status == 0
    command = "record", "cartpole/balance", "--player", "short", "--episodes", 1
    assert "pole_length=2" in outlearn(*command, "--set", "mass_ratio=0.2").err
    outlearn(*command, "--set", "pole_length=3")
    assert [row["physics"] for row in outlearn("demos", "list", "--json").json] == [
        {"pole_length": 3},
        {"pole_length": 2, "mass_ratio": 0.2},
    ]


def test_export_takes_one_physics(outlearn, tmp_path, monkeypatch):
    pytest.importorskip("minari")
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    for seed, length in enumerate([5, 4, 4]):
        record("cartpole/balance", seed, parameters={"pole_length": length})
    own = outlearn("demos", "export", "cartpole/balance", "--json")
    assert own.json["episodes"] == 1 and "2 with pole_length=4" in own.err
    assert (
        outlearn("demos", "export", "cartpole/balance", "--set", "pole_length=4", "--json").json["episodes"]
        == 2
    )


def test_newer_and_foreign_files_are_not_damaged(outlearn):
    others = unusable_files()
    verdicts = outlearn("demos", "verify", "--json").json
    assert {Path(row["path"]): row["status"] for row in verdicts} == others
    assert not any("damaged" in row["message"].replace(row["path"], "") for row in verdicts)
    assert all(outlearn("demos", "verify", path).status == 1 for path in others)
    result = outlearn("demos", "delete", "--damaged", "--yes")
    assert all(path.exists() and path.name in result.err for path in others)


def test_deleting_the_damaged_obeys_filters_and_names_each_file(outlearn):
    others = unusable_files()
    good, flipped, cut = (record(seed=seed)[0] for seed in range(3))
    elsewhere, theirs = record("sorter/5")[0], record(name="Ann")[0]
    for path in flipped, elsewhere, theirs:
        flip_a_byte(path)
    cut.write_bytes(cut.read_bytes()[:-100])
    (unknown := demos_folder() / "empty.npz").write_bytes(b"")
    result = outlearn("demos", "delete", "sorter/3", "--player", "scripted", "--damaged", "--yes")
    assert set(result.out.splitlines()) == {f"Deleted {flipped}", f"Deleted {cut}", "Deleted 2 recordings."}
    assert unknown.name in result.err
    assert set(demos_folder().iterdir()) == {good, elsewhere, theirs, unknown, *others}
    outlearn("demos", "delete", "--damaged", "--yes")
    assert set(demos_folder().iterdir()) == {good, *others}


@pytest.mark.parametrize("name", ["sorter", "sorter/3"])
def test_a_stages_name_means_the_stage_beside_a_folder_of_that_name(outlearn, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    ours, _ = record()
    in_folder, _ = record("cartpole/balance", path=tmp_path / name / "friend.npz")
    (tmp_path / name / "carol.zip").write_bytes(b"")
    for command in "list", "verify":
        assert [row["path"] for row in outlearn("demos", command, name, "--json").json] == [str(ours)]
        result = outlearn("demos", command, f"./{name}", "--json")
        assert [row["path"] for row in result.json] == [str(in_folder)] and "carol.zip" in result.err
    outlearn("demos", "delete", name, "--yes")
    assert in_folder.exists() and not ours.exists()


@pytest.mark.parametrize("year", [1970, 1999, 2200])
def test_recording_works_whatever_the_clock_says(outlearn, monkeypatch, year):
    moment = datetime(year, 6, 1, tzinfo=UTC)

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return moment

    monkeypatch.setattr(recordings, "datetime", Clock)
    monkeypatch.setattr(time, "time", moment.timestamp)
    assert outlearn("record", "sorter", "--player", "scripted", "--episodes", 1).status == 0
    assert f"{year}-" in outlearn("demos", "list").out
    assert outlearn("demos", "verify").status == 0
