"""What `train` refuses before it begins, and what it must take."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from outlearn.players.names import RESERVED
from outlearn.runs.folders import Run, list_runs

HUGE_BUFFER = """\
behaviors: {B: {hyperparameters: {buffer_size: 2048000}}}
outlearn: {base: %s, arenas: 4096}
"""


@pytest.fixture
def config(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "my.yaml").write_text(text, encoding=encoding)
        return tmp_path / "my.yaml"

    return write


def in_a_process(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "outlearn", *arguments], capture_output=True, **options)


@pytest.mark.parametrize("run_id", [*RESERVED, "Your Best", "friend.npz"])
def test_a_name_that_means_someone_else_is_no_run_id(outlearn, run_id):
    assert outlearn("train", "cartpole", "--run-id", run_id).refused("reserved")


def test_a_stored_run_with_a_reserved_name_is_reached_by_its_path_and_can_be_renamed(released_home, outlearn):
    run = Run("keyboard-script")
    assert "by sac" in outlearn("evaluate", "labyrinth", "--model", run.as_model, "--episodes", 1).out
    assert outlearn("train", "labyrinth", "--run-id", run.id, "--force").refused("reserved")
    assert run.rename("soft").as_model == "soft"


def test_a_run_without_its_checkpoint_is_not_started_again(released_home, outlearn):
    run = Run("paired")
    history = run.history()
    shutil.rmtree(run.folder / "checkpoints")
    assert outlearn("train", "sorter/3", "--run-id", "paired", "--resume").refused("--init 'paired'")
    assert run.history() == history


def test_runs_shows_the_steps_that_its_figures_belong_to(released_home, outlearn):
    run = Run("paired")
    run.save_info(run.info().model_copy(update={"steps": 99_999}))
    rows = dict(line.split("  ", 1) for line in outlearn("runs", "paired").out.splitlines() if "  " in line)
    assert (rows["steps"].strip(), rows["best at"].strip()) == ("99,999", "3,584")


def test_only_methods_that_the_stage_takes_are_offered(outlearn):
    assert outlearn("train", "sorter", "--method", "a2c").refused(
        "Choose from: ppo, dqn, clone, self-imitate."
    )
    assert outlearn("train", "fetch", "--method", "a2c").refused("ppo, sac, clone")


def test_a_model_too_large_to_load_is_refused_before_training(outlearn, config):
    wide = config("behaviors: {B: {network_settings: {hidden_units: 2048, num_layers: 4}}}")
    assert outlearn("train", "cartpole", "--config", wide).refused("the limit is 100 MB")
    assert not list_runs()


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is set as Linux sets it")
def test_memory_is_checked_before_training(config):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)

    result = in_a_process("train", "sorter/20", "--config", config(HUGE_BUFFER % "sorter"), preexec_fn=limit)
    assert result.returncode == 2
    assert b"GB of memory" in result.stderr.splitlines()[-1]
    assert not list_runs()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_config_as_powershell_writes_it_is_taken(outlearn, config, encoding):
    path = config("outlearn:\r\n  base: sorter\r\n  description: Zoë\r\n", encoding)
    assert (
        outlearn("train", "sorter", "--config", path, "--dry-run", "--json").json["outlearn"]["description"]
        == "Zoë"
    )


@pytest.mark.parametrize("pipe", ["cp1252", "utf-8"])
def test_text_comes_back_from_a_dry_run_as_it_was(config, pipe):
    path = config("outlearn: {base: sorter, description: 試験\N{IDEOGRAPHIC SPACE}é}")
    environment = os.environ | {"PYTHONIOENCODING": pipe}
    printed = in_a_process("train", "sorter", "--config", path, "--dry-run", env=environment).stdout
    assert yaml.safe_load(printed)["outlearn"]["description"] == "試験\N{IDEOGRAPHIC SPACE}é"


def test_every_mistake_is_named_at_once(outlearn, config):
    path = config("""\
behaviours: {}
behaviors:
  Mine:
    hyperparameters: {learning_rat: 1, batch_size: many}
    network_settings: {memory: {memory_size: 7}}
    reward_signals: {curiosity: {strength: -1}, gail: {use_veil: true}}
    self_play: {window: 1}
environment_parameters: {wind: 1, enemies: 3, pole_length: 99}
outlearn: {activation: swish}
""")
    result = outlearn("train", "cartpole", "--config", path)
    names = (
        "behaviours learning_rat batch_size memory curiosity gail self_play wind enemies pole_length swish"
    )
    assert [name for name in names.split() if not result.refused(name)] == []


def test_the_remedy_for_a_flat_file_needs_only_outlearn(outlearn, config):
    path = config("default: {trainer: ppo, batch_size: 64, beta: 0.1, hidden_units: 32}")
    result = outlearn("train", "sorter/3", "--config", path)
    assert result.refused("outlearn train sorter/3 --dry-run")
    assert "batch_size, beta under `hyperparameters:`; hidden_units under `network_settings:`" in result.err


@pytest.mark.parametrize("folder", [r"C:\Users\me", r"C:\new\table", r"D:\my demos"])
def test_a_windows_path_in_double_quotes_has_its_backslash_named(outlearn, config, folder):
    path = config(f'behaviors:\n  B:\n    init_path: "{folder}"')
    assert outlearn("train", "sorter", "--config", path).refused("Line 3 has a backslash")
