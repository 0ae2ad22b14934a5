import io

import numpy as np
import pytest
import torch
import yaml

from outlearn.cli import main
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.players import load_model
from outlearn.players.card import ModelCard
from outlearn.recordings.demonstrations import find_demonstrations, record_episodes
from outlearn.recordings.format import save_recording
from outlearn.recordings.library import demos_folder
from outlearn.runs.config import load_config
from outlearn.runs.folders import find_run, list_runs
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from outlearn_training.export import Exporter
from outlearn_training.imitation import DemonstrationSet, Examples
from outlearn_training.methods import make_method
from outlearn_training.parts.cloning import CLONING_ROUNDS, LEAST_PPO_ROUNDS
from outlearn_training.session import train
from tests.recorded import record

torch.set_num_threads(1)


def demonstrate(stage_id, teacher, episodes):
    stage = find_stage(stage_id)
    list(record_episodes(load_player(teacher, stage), range(1000, 1000 + episodes)))
    return stage


@pytest.fixture
def configure(tmp_path):
    """A config on top of a stage's own recipe."""

    def configure(stage, behavior=None, **outlearn):
        file = tmp_path / "config.yaml"
        document = {"behaviors": {"Any": behavior or {}}, "outlearn": {"base": stage.policy, **outlearn}}
        file.write_text(yaml.safe_dump(document))
        return load_config(stage, file)

    return configure


def success_rate(method, stage, episodes=20):
    model = Exporter(method.agent, stage).export(ModelCard.of(stage, seed=0, steps=method.steps))
    return evaluate(load_model("learner", stage, model), range(episodes)).success_rate


def same_weights(first, second):
    pairs = zip(first.agent.state_dict().values(), second.agent.state_dict().values(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


def resumed(method, config):
    saved = io.BytesIO()
    torch.save(method.state_dict(), saved)
    saved.seek(0)
    again = make_method(config.stage, config)
    again.load_state_dict(torch.load(saved, weights_only=True))
    return again


def test_a_noisy_players_clone_plays_and_reports_its_held_out_accuracy(capsys):
    stage = demonstrate("cartpole/balance", "keyboard-script", 4)
    (demos_folder() / "broken.npz").write_bytes(b"")
    assert main(["train", stage.id, "--method", "clone", "--max-steps", "102400", "--run-id", "me"]) == 0
    printed = "".join(capsys.readouterr())
    assert "from 3 rounds" in printed and "tested on 1 more" in printed
    assert "of new ones" in printed and "broken.npz" in printed
    assert evaluate(load_player(str(find_run("me").best_model), stage), range(20)).success_rate >= 0.7


@pytest.mark.parametrize(
    ("stage_id", "episodes", "steps"), [("labyrinth/01", 2, 128_000), ("sorter/3", 12, 256_000)]
)
def test_continuous_and_branched_actions_are_cloned(stage_id, episodes, steps):
    stage = demonstrate(stage_id, "scripted", episodes)
    clone = make_method(stage, load_config(stage, method="clone", max_steps=steps))
    while not clone.finished:
        clone.advance()
    assert success_rate(clone, stage, 10) >= 0.7


@pytest.mark.parametrize("arguments", [["--method", "clone"], ["--demos"]])
def test_with_no_demonstrations_it_says_how_to_record_some(arguments, capsys):
    assert main(["train", "sorter/5", *arguments]) == 2
    assert "outlearn record sorter/5" in capsys.readouterr().err
    assert not list_runs()


def test_whole_episodes_are_held_out():
    stage = demonstrate("cartpole/classic", "scripted", 3)
    demonstration_set = DemonstrationSet(load_config(stage, method="clone"))
    assert (len(demonstration_set.taught), len(demonstration_set.held_out)) == (1000, 500)
    assert (
        torch.cdist(
            demonstration_set.taught.observations.double(), demonstration_set.held_out.observations.double()
        ).min()
        > 1e-6
    )


def test_a_take_over_teaches_only_the_persons_ticks():
    stage = find_stage("cartpole/classic")
    attempt = stage.attempt(1)
    attempt.finish(load_player("scripted", stage))
    theirs = np.arange(attempt.ticks) // 50 == 3
    save_recording(stage, attempt, helped="rookie", in_control=theirs)
    examples = Examples.of(find_demonstrations(stage).episodes)
    assert np.allclose(examples.observations, attempt.world.observe(attempt.states[150:200]), atol=1e-6)
    assert np.array_equal(examples.labels.argmax(1), attempt.actions[150:200])


def test_demo_path_chooses_the_recordings_and_refuses_unitys(configure, tmp_path):
    stage = demonstrate("cartpole/classic", "scripted", 2)
    record(stage.id, name="friend", path=tmp_path / "theirs" / "one.npz")
    chosen = configure(stage, {"behavioral_cloning": {"demo_path": str(tmp_path / "theirs")}})
    assert "from 1 round played by friend" in DemonstrationSet(chosen).description
    with pytest.raises(UserError, match=r"Expert\.demo is not an Outlearn recording"):
        DemonstrationSet(configure(stage, {"behavioral_cloning": {"demo_path": "Demos/Expert.demo"}}))


def test_ppos_first_updates_keep_the_clone_playing(configure):
    stage = demonstrate("cartpole/classic", "scripted", 8)
    config = configure(stage, demos=True, cloning={"updates_before_ppo": 1000})
    method = make_method(stage, config)
    for _ in range(CLONING_ROUNDS):
        progress = method.advance()
    assert "practises on its own" in progress.note
    method = resumed(method, config)
    clone = method.agent.actor_layers[0].weight.clone()
    for _ in range(3):
        assert success_rate(method, stage) >= 0.9
        assert not method.advance().note
    assert not torch.equal(method.agent.actor_layers[0].weight, clone)


def test_the_behavioral_cloning_block_fades_over_its_steps(configure):
    stage = demonstrate("cartpole/classic", "scripted", 1)
    block = {"strength": 0.5, "steps": 32 * 8 * (CLONING_ROUNDS + 2)}
    behavior = {"behavioral_cloning": block, "time_horizon": 32}
    method = make_method(stage, configure(stage, behavior, arenas=8, cloning={"updates_before_ppo": 5}))
    rounds = [method.advance().scalars for _ in range(CLONING_ROUNDS + 2)]
    assert ["Losses/Cloning Loss" in scalars for scalars in rounds[-2:]] == [True, False]


def test_self_imitation_raises_its_median_from_random_play(configure):
    stage = find_stage("cartpole/classic")
    settings = {"episodes": 300, "updates": 60}
    method = make_method(stage, configure(stage, method="self-imitate", self_imitation=settings))
    medians = []
    while len(medians) < 4:
        if (progress := method.advance()).note:
            medians.append(progress.scalars["Self-imitation/Median Reward"])
            assert f"Generation {len(medians)}: median reward {medians[-1]:.4g}" in progress.note
    assert medians == sorted(medians) and medians[0] < 25 and medians[-1] > 60


def test_the_deep_recipe_has_five_relu_layers():
    stage = find_stage("cartpole/classic")
    layers = make_method(stage, load_config(stage, "self-imitate-deep")).agent.actor_layers
    assert [layer.out_features for layer in layers[::2]] == [128, 256, 512, 256, 128, 2]
    assert all(isinstance(layer, torch.nn.ReLU) for layer in layers[1::2])


@pytest.mark.parametrize("name", ["clone", "self-imitate"])
def test_a_resumed_run_ends_with_the_same_weights(name, configure):
    stage = demonstrate("cartpole/classic", "scripted", 1)
    settings = {"episodes": 20, "updates": 5}
    config = configure(stage, {"hyperparameters": {"batch_size": 32}}, method=name, self_imitation=settings)
    unbroken = make_method(stage, config)

    def one_lesson(method):
        while not method.advance().note and name != "clone":
            pass

    one_lesson(unbroken)
    again = resumed(unbroken, config)
    one_lesson(unbroken)
    assert not same_weights(unbroken, again)
    one_lesson(again)
    assert same_weights(unbroken, again) and again.steps == unbroken.steps


def test_ppo_gets_its_turn_even_if_the_clone_meets_the_goal(configure):
    stage = demonstrate("cartpole/classic", "scripted", 1)
    settings = {"arenas": 4, "cloning": {"updates_before_ppo": 5}, "evaluation_interval": 512}
    result = train(configure(stage, demos=True, goal={"mean_reward": 1, "episodes": 2}, **settings))
    assert result.ending == "goal" and result.steps >= 4 * 16 * (CLONING_ROUNDS + LEAST_PPO_ROUNDS)
