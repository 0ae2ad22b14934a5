import json
import sys
from pathlib import Path

import pytest

from outlearn.cli import main
from outlearn.store.recordings_library import demos_folder, list_recordings
from tests.recorded import change_array, record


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
    content = bytearray(damaged.read_bytes())
    content[1500] ^= 0xFF
    damaged.write_bytes(content)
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
