import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from outlearn.runs import training_extra
from outlearn.runs.folders import Run, list_runs

QUOTE = '"' if sys.platform == "win32" else "'"
SHORT = "train", "cartpole/classic", "--max-steps", 4096


def test_a_dry_run_prints_a_config_that_reads_back_and_trains_nothing(outlearn, tmp_path):
    arguments = "train", "sorter/5", "--dry-run"
    printed = outlearn(*arguments, "--seed", 7, "--set", "reward_right_tile=2").out
    (tmp_path / "mine.yaml").write_text(printed)
    settings = outlearn(*arguments, "--config", tmp_path / "mine.yaml", "--json").json
    assert settings == yaml.safe_load(printed)
    assert (settings["outlearn"]["seed"], settings["environment_parameters"]["reward_right_tile"]) == (7, 2)
    assert not list_runs()


def test_train_list_compare_and_extend(outlearn):
    first = outlearn(*SHORT, "--run-id", "one", "--json").json
    assert (first["run_id"], first["steps"], first["model"]) == ("one", 4096, str(Run("one").best_model))
    assert (
        f"outlearn play cartpole/classic --vs {QUOTE}the second{QUOTE}"
        in outlearn(*SHORT, "--run-id", "the second", "--seed", 5).out
    )
    assert [run["run_id"] for run in outlearn("runs", "--json").json] == ["the second", "one"]
    by_path = outlearn("evaluate", "cartpole/classic", "--model", first["model"], "--episodes", 1, "--json")
    assert by_path.json["model"] == "one/best"
    assert "used all its steps" in outlearn("runs").out
    compared = outlearn("runs", "one", "the second", "--json").json
    assert [run["settings"] for run in compared] == [{"outlearn.seed": 0}, {"outlearn.seed": 5}]
    assert outlearn("runs", "one", "the second").out.splitlines()[-1].split() == ["outlearn.seed", "0", "5"]

    resume = "train", "cartpole/classic", "--run-id", "one", "--resume"
    assert outlearn(*SHORT, "--run-id", "one").refused("--force")
    assert outlearn(*resume).refused("--max-steps 8192")
    assert outlearn(*resume, "--seed", 9).refused("another outlearn.seed")
    assert outlearn("train", "sorter", "--run-id", "one", "--resume").refused("trains on cartpole/classic")
    assert outlearn(*resume, "--max-steps", 8192, "--json").json["steps"] == 8192


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--run-id", "../out"], "cannot be a run id"),
        (["--resume"], "no run of sorter/3"),
        (["--resume", "--run-id", "gone"], "no run 'gone'"),
        (["--method", "sac"], "continuous actions"),
        (["--method", "pop"], "Did you mean 'ppo'"),
        (["--config", "missing.yaml"], "Cannot read"),
        (["--max-seconds", "inf"], "max_seconds"),
    ],
)
def test_mistakes_get_one_line(outlearn, arguments, cause):
    assert outlearn("train", "sorter", *arguments).refused(cause)
    assert not list_runs()


def test_without_the_extra_it_says_what_to_run(outlearn, monkeypatch):
    monkeypatch.setattr(training_extra, "_MODULES", ("not_installed",))
    monkeypatch.delenv("OUTLEARN_RUN_PY", raising=False)
    assert outlearn("train", "sorter").refused('pip install ".[train]"')


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process.")
def test_a_second_trainer_is_refused_and_ctrl_c_leaves_a_playable_model(outlearn):
    command = [sys.executable, "-m", "outlearn", "train", "sorter/3", "--run-id", "busy", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as trainer:
        assert json.loads(trainer.stdout.readline()) == {"event": "started", "run_id": "busy"}
        second = outlearn("train", "sorter/3", "--run-id", "busy", "--resume")
        trainer.send_signal(signal.SIGINT)
        result = json.loads(trainer.stdout.readlines()[-1])
    assert second.refused("training now")
    assert (trainer.returncode, result["ending"]) == (0, "stopped")
    assert (
        outlearn("evaluate", "sorter/3", "--model", "busy", "--episodes", 2, "--json").json["episodes"] == 2
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can hold a process to one core.")
def test_one_core_gives_the_same_run_as_several(outlearn):
    arguments = ["train", "cartpole/classic", "--seed", "2", "--json"]
    one_core = {min(os.sched_getaffinity(0))}
    output = subprocess.check_output(
        [sys.executable, "-m", "outlearn", *arguments], preexec_fn=lambda: os.sched_setaffinity(0, one_core)
    )
    alone, usual = json.loads(output.splitlines()[-1]), outlearn(*arguments).json
    assert (alone["ending"], alone["steps"]) == ("goal", usual["steps"])
    assert Path(alone["model"]).read_bytes() == Path(usual["model"]).read_bytes()
    assert alone["seconds"] > alone["train_seconds"]
