"""Every command on a level in one file, through edits of it, and without ever running it unasked."""

import json
import shutil

import minari
import pytest

from outlearn.levels import simple
from outlearn.recordings.archive import pack, unpack
from outlearn.recordings.format import load_recording
from outlearn.recordings.playback import Playback
from outlearn.runs.folders import Run
from tests.level_files import OBSERVED, leaving_a_mark, line_of, write_level

QUICK = "--max-steps", 6000
MORE_SENSES = OBSERVED, '{"x": self.puck.position.x, "spin": 0, "pace": self.puck.velocity.x}'


def test_a_level_is_trained_tested_recorded_cloned_and_ranked(outlearn, tmp_path, monkeypatch):
    path = write_level(
        tmp_path, ("        self.space.add", '        print("laid out")\n        self.space.add')
    )
    run = outlearn("train", path, *QUICK, "--json").json
    report = outlearn("evaluate", path, "--json").json
    assert (report["model"], report["success_rate"]) == (run["run_id"], 1)
    assert (
        outlearn("record", path, "--player", run["run_id"], "--episodes", 4, "--json").json["successes"] == 4
    )
    clone = outlearn("train", path, "--method", "clone", "--max-steps", 30_000, "--json").json
    assert clone["best"]["success_rate"] == 1
    assert outlearn("train", path, "--init", run["run_id"], "--demos", "--max-steps", 1).status == 0
    (folder := tmp_path / "class").mkdir()
    for each in (run, clone):
        shutil.copy(each["model"], folder / f"{each['run_id']}.onnx")
    assert [row["success_rate"] for row in outlearn("tournament", path, folder, "--json").json] == [1, 1]
    assert "no scripted player" in outlearn("evaluate", path, "--model", "scripted").err
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    assert outlearn("demos", "export", path, "--id", "mine/slider-v0").status == 0
    dataset = minari.load_dataset("mine/slider-v0")
    assert (dataset.total_episodes, dataset.env_spec) == (4, None)


def test_models_and_recordings_outlive_an_edit_that_keeps_the_senses_and_actions(outlearn, tmp_path):
    path = write_level(tmp_path)
    outlearn("train", path, *QUICK, "--run-id", "mine")
    (recording,) = outlearn("record", path, "--player", "mine", "--episodes", 1, "--json").json["paths"]

    write_level(tmp_path, ("(8.0, 1.0", "(9.0, 1.0"), ("seconds = 3", "seconds = 4\n    decision_period = 2"))
    report = outlearn("evaluate", path, "--model", "mine", "--json").json
    assert (report["success_rate"], "under other rules" in report["description"]) == (1, True)
    assert outlearn("train", path, "--method", "clone", "--max-steps", 500).status == 0
    assert outlearn("train", path, "--run-id", "mine", "--resume", "--max-steps", 9000).status == 0

    write_level(tmp_path, MORE_SENSES, ('"right": 1}', '"right": 1, "up": 2}'))
    changes = "the observations 'spin', 'pace' are new; the observation 'speed' is gone; "
    changes += "the action 'push up' is new"
    assert outlearn("evaluate", path, "--model", "mine").refused(changes)
    assert outlearn("train", path, "--method", "clone").refused(changes)
    assert outlearn("train", path, "--run-id", "mine", "--resume", "--max-steps", 20_000).refused(changes)
    assert outlearn("evaluate", path, "--json").json["model"] == "random"
    assert outlearn("demos", "verify", recording).status == 0


def test_nothing_that_is_stored_runs_the_level(outlearn, tmp_path, home, monkeypatch):
    mark = tmp_path / "it ran"
    path = write_level(home / "levels", leaving_a_mark(mark))
    monkeypatch.chdir(path.parent)
    outlearn("train", path, "--max-steps", 1, "--run-id", "mine")
    (recording,) = outlearn("record", path, "--player", "random", "--episodes", 1, "--json").json["paths"]
    mark.unlink()
    simple._opened.clear()  # as in a new process

    stored = (file.read_bytes() for file in Run("mine").folder.rglob("*") if file.is_file())
    assert not any(b"slider.py" in content for content in stored)
    assert "Slide to the right-hand wall." in outlearn("list").out
    for command in (["runs"], ["runs", "mine"], ["demos"], ["demos", "verify"], ["pupil"]):
        assert outlearn(*command).status == 0
    assert (
        outlearn("demos", "list", path, "--json").json
        == outlearn("demos", "list", "file/slider", "--json").json
        != []
    )
    assert outlearn("evaluate", "file/slider", "--model", "mine").refused("give its path")
    assert outlearn("evaluate", "cartpole", "--model", "mine").refused("trained for file/slider")
    playback = Playback(load_recording(tmp_path / recording))
    assert playback.observations().shape == (playback.length + 1, 2)

    members = unpack(tmp_path / recording)
    setup = json.loads(members["setup.json"])
    setup["options"]["path"] = str(path)
    (forged := tmp_path / "forged.npz").write_bytes(
        pack(members | {"setup.json": json.dumps(setup).encode()})
    )
    assert "takes no path" in outlearn("demos", "verify", forged).out
    puzzle = tmp_path / "puzzle.yaml"
    shipped = outlearn("puzzles", "--json").json[0]
    puzzle.write_text(
        (tmp_path / shipped["path"]).read_text("utf-8").replace(shipped["stage"], "slider.py"), "utf-8"
    )
    assert outlearn("train", "--puzzle", puzzle).status == 2
    assert not mark.exists()


def test_a_mistake_in_training_names_its_line_and_keeps_the_run(outlearn, tmp_path):
    late = "        assert self.power == 8\n        self.emit("
    path = write_level(tmp_path, ("        self.emit(", late))
    config = tmp_path / "later.yaml"
    lessons = (
        "[{name: a, value: 8, completion_criteria: {measure: progress, threshold: 0.3}}, {name: b, value: 9}]"
    )
    config.write_text(
        f"environment_parameters: {{power: {{curriculum: {lessons}}}}}\noutlearn: {{base: file}}"
    )
    result = outlearn("train", path, "--config", config, *QUICK, "--run-id", "mine")
    assert result.status == 2
    assert result.err.splitlines()[-1].startswith(
        f"Error: {path}, line {line_of(path, 'assert')}: AssertionError"
    )
    assert Run("mine").latest_model.is_file()


def test_a_two_seat_level_learns_by_self_play_and_holds_a_round_robin(outlearn, tmp_path):
    outlearn("new", path := tmp_path / "ring.py", "--example", "sumo")
    run = outlearn("train", path, "--max-steps", 2000, "--json").json
    assert Run(run["run_id"]).info().method == "self-play"
    report = outlearn("evaluate", path, "--vs", "random", "--episodes", 4, "--json").json
    assert (report["model"], report["opponent"]) == (run["run_id"], "random")
    (folder := tmp_path / "class").mkdir()
    shutil.copy(run["model"], folder / "new.onnx")
    shutil.copy(outlearn("list", "file/sumo", "--json").json[0]["opponents"]["champion"], folder / "old.onnx")
    assert [row["model"] for row in outlearn("tournament", path, folder, "--episodes", 6, "--json").json] == [
        "old.onnx",
        "new.onnx",
    ]


@pytest.mark.parametrize(
    ("name", "title"), [("space_race.py", "Space race"), ("2 é", "My level"), ("class.py", "Class")]
)
def test_new_writes_a_working_level_and_never_over_a_file(outlearn, tmp_path, name, title):
    assert outlearn("new", tmp_path / "mine" / name).status == 0
    (path,) = (tmp_path / "mine").iterdir()
    assert outlearn("list", path, "--json").json[0]["title"] == title
    assert outlearn("new", path).refused("exists already")
    assert outlearn("new", tmp_path / "other.py", "--example", "summo").refused("Did you mean 'sumo'")
