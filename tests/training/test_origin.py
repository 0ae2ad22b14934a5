"""A model knows where it came from, and brings its network and physics with it."""

import json
import shutil

import onnx
import pytest

from outlearn.levels import find_stage
from outlearn.players import opponents
from outlearn.players.card import CARD_KEY
from outlearn.players.origin import Lineage
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run
from outlearn.runs.models import load_player, load_players
from outlearn.runs.starting import new_config
from outlearn_training.export import stored_network
from outlearn_training.methods import make_method
from outlearn_training.shipped import shipped_recipes

BALANCE = find_stage("cartpole/balance")
SMALL = """\
behaviors:
  Small:
    hyperparameters: {batch_size: 64}
    network_settings: {hidden_units: 8}
    max_steps: 64
    time_horizon: 8
outlearn: {arenas: 8, goal: {episodes: 2}}
"""


@pytest.fixture
def train(outlearn, tmp_path):
    """Trains for one small update, and returns the command's result."""
    config = tmp_path / "small.yaml"

    def run(stage, run_id, *options, extra=""):
        config.write_text(SMALL + extra)
        result = outlearn("train", stage, "--config", config, "--run-id", run_id, *options)
        assert result.status == 0, result.err
        return result

    return run


def as_version_1(model, path):
    """A copy with only what release 0.1.0 wrote in a card."""
    proto = onnx.load(model)
    card = json.loads(proto.metadata_props[0].value)
    kept = {key: card[key] for key in ("stage", "contract", "rules_version", "method", "steps")}
    old = kept | {"version": 1, "sensing": card["options"].get("sensing")}
    onnx.helper.set_model_props(proto, {CARD_KEY: json.dumps(old)})
    onnx.save(proto, path)
    return path


@pytest.mark.parametrize("recipe", shipped_recipes())
def test_every_shipped_model_has_its_recipes_origin_and_can_be_fine_tuned(recipe):
    stage, opponent = shipped_recipes()[recipe]
    card, its_own = load_player(opponent, stage).card, load_config(stage, recipe)
    parent = its_own.behavior.init_path  # another recipe
    lineage = Lineage(started_from=parent, inherited_steps=card.lineage.inherited_steps if parent else 0)
    assert card.origin_fields() == its_own.origin(lineage).origin_fields()
    assert card.network == its_own.network
    if not (card.network.memory_size or card.network.attention_heads):  # which no version 1 model has
        assert card.network == stored_network(opponent, its_own.stage)
    config = new_config(stage, init_path=opponent).with_outlearn(arenas=2)
    assert config.network == card.network
    make_method(config.stage, config)  # refuses a network whose answers differ from the file's


def test_a_fine_tuned_model_shows_what_it_inherited(train, outlearn):
    champion = load_player("champion", BALANCE).card
    result = train("cartpole/balance", "child", "--init", "champion")
    assert "Using the network of champion (layers [64, 64], relu" in result.err
    train("cartpole/balance", "grandchild", "--init", "child")

    child = load_player("child", BALANCE).card
    card = outlearn("evaluate", "cartpole", "--model", "grandchild", "--episodes", 1, "--json").json["card"]
    assert card["lineage"]["inherited_steps"] == champion.steps + child.steps
    assert (card["lineage"]["started_from"], card["lineage"]["shipped_ancestor"]) == ("child", "champion")
    inheritance = f"started from the shipped champion, inheriting {champion.steps:,} steps"
    assert inheritance in outlearn("evaluate", "cartpole", "--model", "child", "--episodes", 1).out
    assert inheritance in outlearn("runs").out


def test_a_run_with_a_parent_resumes_with_the_command_that_started_it(train):
    train("cartpole/balance", "child", "--init", "champion")
    train("cartpole/balance", "child", "--init", "champion", "--resume", "--max-steps", 128)
    assert Run("child").info().steps == 128
    assert Run("child").info().lineage.shipped_ancestor == "champion"


def test_a_child_resumes_although_its_config_has_settings_that_its_network_leaves_out(train, outlearn):
    train("cartpole/balance", "parent", "--set", "memory_size=0")
    assert outlearn("train", "cartpole", "--init", "parent", "--run-id", "child").status == 0
    assert outlearn("train", "cartpole", "--resume", "--max-steps", 128, "--dry-run").status == 0


@pytest.mark.parametrize(("stage_id", "opponent"), [("sorter/3", "rival"), ("labyrinth/03", "blind")])
def test_a_renamed_version_1_copy_plays_can_be_fine_tuned_and_is_recognised(
    train, tmp_path, stage_id, opponent
):
    stage = find_stage(stage_id)
    old = as_version_1(opponents(stage)[opponent], tmp_path / "mine.onnx")
    assert "lineage not recorded" in load_player(str(old), stage).description
    train(stage_id, "tuned", "--init", old)
    card = load_player("tuned", stage).card
    assert card.network == load_player(opponent, stage).card.network
    assert (card.lineage.started_from, card.lineage.shipped_ancestor) == ("mine", opponent)


def test_the_demonstrations_that_were_used_are_counted_and_inherited(train, outlearn):
    outlearn("record", "sorter/3", "--player", "champion", "--episodes", 2, "--seed", 0)
    train("sorter/3", "clone", "--method", "clone")
    train("sorter/3", "pupil", "--init", "clone")
    assert Run("clone").info().lineage.demonstrations == {"champion": 2}
    pupil = load_player("pupil", find_stage("sorter/3"))
    assert "learned from demonstrations (2 by champion)" in pupil.description


def test_a_model_plays_with_its_own_physics_wherever_its_file_goes(train, outlearn, tmp_path):
    train("cartpole/balance", "short", "--set", "pole_length=0.5", "--set", "reward_fell=-2")
    copy = shutil.copy(Run("short").best_model, tmp_path / "copy.onnx")

    def evaluate(model, *options):
        return outlearn("evaluate", "cartpole", "--model", model, "--episodes", 2, "--json", *options)

    result = evaluate("short")
    assert result.json["parameters"] == evaluate(copy).json["parameters"] == {"pole_length": 0.5}
    assert "pole_length=0.5" in result.err
    assert result.json["card"]["reward_weights"]["fell"] == -2
    assert evaluate("short", "--set", "pole_length=5").json["parameters"] == {"pole_length": 5}
    assert "pole_length=0.5" in outlearn("runs").out
    assert new_config(BALANCE, init_path=str(copy)).evaluation_parameters == {"pole_length": 0.5}


def test_models_with_different_physics_need_a_choice(train, outlearn, tmp_path):
    train("cartpole/balance", "short", "--set", "pole_length=1")
    train("cartpole/balance", "long", "--set", "pole_length=8")
    models = "--model", "short", "--model", "long"
    assert outlearn("render", "cartpole", *models, "--out", tmp_path / "x.png").refused("--set")


def test_cloning_takes_only_recordings_of_the_runs_physics(train, outlearn):
    record = "record", "cartpole/tutorial", "--player", "scripted", "--seed", 0, "--episodes"
    outlearn(*record, 1)
    outlearn(*record, 2, "--set", "pole_length=4")
    assert "pole_length=4" in train("cartpole/tutorial", "usual", "--method", "clone").err
    train("cartpole/tutorial", "long", "--method", "clone", "--set", "pole_length=4")
    assert Run("usual").info().lineage.demonstrations == {"scripted": 1}
    assert Run("long").info().lineage.demonstrations == {"scripted": 2}


def test_a_card_holds_its_board(train, released_home):
    train("labyrinth", "mine", "--board", released_home / "boards" / "hook.toml")
    assert load_player("mine", find_stage("labyrinth")).card.options["board"]["name"] == "Hook"


def test_a_released_run_shows_what_its_config_tells(released_home, outlearn):
    assert load_player("short pole", BALANCE).physics == {"pole_length": 2}
    lineages = {run["run_id"]: run["lineage"] for run in outlearn("runs", "--json").json}
    assert (lineages["tuned"]["started_from"], lineages["tuned"]["complete"]) == ("short pole", False)
    assert (lineages["paired"]["complete"], lineages["guided"]["complete"]) == (True, False)


def test_a_sac_model_brings_its_method_and_ppo_refuses_it_by_name(released_home, outlearn, tmp_path):
    model = shutil.copy(Run("keyboard-script").best_model, tmp_path / "sac.onnx")
    assert new_config(find_stage("labyrinth"), init_path=str(model)).outlearn.method == "sac"
    result = outlearn("train", "labyrinth", "--init", "champion", "--method", "sac")
    assert result.refused("champion has a network for ppo")


def test_only_models_that_can_be_started_from_are_offered(outlearn):
    for model in "scripted", "chmpion":
        result = outlearn("train", "cartpole", "--init", model)
        assert result.refused("rookie, rival, champion")
        assert "random" not in result.err


def test_files_of_one_name_get_labels_that_tell_them_apart(tmp_path):
    models = ["champion"]
    for name in "ann/best.onnx", "bob/best.onnx", "champion.onnx":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        models.append(str(shutil.copy(opponents(BALANCE)["rookie"], tmp_path / name)))
    names = [player.name for player in load_players(models, BALANCE)]
    assert names == ["champion", "ann/best.onnx", "bob/best.onnx", "champion.onnx"]
