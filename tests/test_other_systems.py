"""What Windows and macOS do differently, injected here. tests/ui/window has the window's share."""

import builtins
import os
import sqlite3
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from bootstrap import steps
from outlearn import files
from outlearn.campaign.scores import Scores
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.recordings.format import save_recording
from outlearn.recordings.playback import verify_recording
from outlearn.runs import training_extra
from outlearn.runs.folders import Run
from outlearn.runs.models import load_player
from outlearn.worker import worker_that
from tests.recorded import change_json


@pytest.fixture
def hold_open(monkeypatch):
    """Makes files refuse to be replaced, moved or deleted, so many times or for ever, as on Windows."""
    monkeypatch.setattr(files, "RETRY_PAUSES", (0, 0, 0))

    def hold(is_held, times=-1, operations=("replace", "rename", "unlink")):
        refusals = {}

        def guarded(operation):
            def attempt(*paths, **options):
                if any(map(is_held, paths)) and (left := refusals.get((operation, paths[-1]), times)):
                    refusals[operation, paths[-1]] = left - 1
                    raise PermissionError(13, "It is being used by another process")
                refusals.clear()
                return operation(*paths, **options)

            return attempt

        for name in operations:
            monkeypatch.setattr(Path, name, guarded(getattr(Path, name)))

    return hold


def test_a_file_that_is_open_for_a_moment_is_replaced_and_deleted(hold_open, tmp_path):
    (path := tmp_path / "scores").write_bytes(b"old")
    hold_open(lambda each: each.name == path.name, times=3)
    files.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"
    files.delete_file(path)
    assert not list(tmp_path.iterdir())


def test_one_that_stays_open_gives_an_error_and_loses_nothing(hold_open, tmp_path):
    (path := tmp_path / "scores").write_bytes(b"old")
    hold_open(lambda each: each.name == path.name)
    with pytest.raises(UserError, match="used by another process"):
        files.write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_neither_a_snapshot_nor_a_clean_up_ends_a_run(hold_open, outlearn, tmp_path):
    (config := tmp_path / "often.yaml").write_text(
        "behaviors: {B: {checkpoint_interval: 1, keep_checkpoints: 1, max_steps: 6000}}\n"
        "outlearn: {base: cartpole-classic, goal: {episodes: 2}}"
    )
    hold_open(lambda each: each.name == "latest.onnx")
    hold_open(lambda each: each.suffix == ".pt", operations=["unlink"])
    result = outlearn("train", "cartpole/classic", "--config", config, "--run-id", "held", "--json")
    assert result.json["ending"] == "max_steps" and len(Run("held").checkpoints()) > 1


def test_reading_a_small_file_sets_no_room_aside_for_its_limit(tmp_path):
    (path := tmp_path / "best.onnx").write_bytes(b"small")
    assert files.read_bytes(path, 2**60) == b"small"


@pytest.mark.parametrize("command", ["doctor", "evaluate cartpole", "play cartpole"])
def test_a_missing_visual_c_runtime_is_named_in_one_line(command, outlearn, monkeypatch):
    real = builtins.__import__

    def without_runtime(name, *arguments, **options):
        if name in ("onnxruntime", "arcade", "outlearn.players.policy", "outlearn.ui.window"):
            raise ImportError("DLL load failed while importing onnxruntime_pybind11_state")
        return real(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", without_runtime)
    assert outlearn(*command.split()).refused("Visual C++ Redistributable")


def test_no_child_waits_on_the_standard_input_that_a_loading_library_asks_about():
    """On Windows the library would hang behind that read. Here, reading it would never end."""
    assert worker_that("is tested").call(os.read, 0, 1) == b""


def test_a_path_too_long_for_windows_is_given_as_the_cause():
    pip_says = (
        "ERROR: Could not install packages due to an OSError: [Errno 2] No such file or directory\n"
        "HINT: ... this system does not have Windows Long Path support enabled."
    )
    assert "Move the Outlearn folder to a short path" in str(steps.StepFailed(pip_says))


def test_a_cancelled_install_on_windows_ends_pip_with_its_children(monkeypatch):
    commands = []
    monkeypatch.setattr(steps, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(steps.subprocess, "run", lambda command, **_: commands.append(command))
    steps._kill_with_children(SimpleNamespace(pid=7, wait=lambda: commands.append("waited")))
    assert commands == [["taskkill", "/F", "/T", "/PID", "7"], "waited"]


def test_advice_on_windows_can_be_typed_there(outlearn, monkeypatch, tmp_path):
    for module in "outlearn.cli.output", training_extra.__name__:
        monkeypatch.setattr(f"{module}.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    path = tmp_path / "Zoë's levels" / "mine.py"
    assert f'outlearn play "{path}"' in outlearn("new", path).out
    for run_py in "", "run.py":
        monkeypatch.setenv("OUTLEARN_RUN_PY", run_py)
        assert not any(word in training_extra.install_advice() for word in ("python3", "apt-get", "'", "&&"))


def recorded_with_a_hidden_shove(stage, size, at, ticks):
    attempt, player = stage.attempt(3), load_player("champion", stage)
    while not attempt.outcome and attempt.ticks < ticks:
        if attempt.ticks == at:
            attempt.intervene((size, size))
        attempt.follow(player)
    attempt.finish(load_player("random", stage))
    change_json(path := save_recording(stage, attempt), "setup.json", interventions=[])
    return path


def test_another_systems_rounding_in_a_storm_is_not_taken_for_drift():
    verdict = verify_recording(recorded_with_a_hidden_shove(find_stage("cartpole/storm"), 1e-15, 5, 1500))
    assert verdict.status == "ok" and "rounding" in verdict.message


@pytest.mark.parametrize(
    "stage",
    [find_stage(each) for each in ("cartpole/storm", "labyrinth/01", "sorter/3", "fetch/park")],
    ids=lambda stage: stage.id,
)
def test_a_small_real_difference_still_is(stage):
    assert verify_recording(recorded_with_a_hidden_shove(stage, 1e-3, 20, 1500)).status == "drifted"


def test_scores_open_where_sqlite_takes_only_keywords(monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda database, **options: connect(database, **options))
    Scores(print).add_feat("daily", "one")
    assert Scores(print).feats("daily") == {"one"}
