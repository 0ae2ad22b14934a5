from itertools import product

import numpy as np
import pytest
import torch

from outlearn.api.names import named_stage
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.players import load_model
from outlearn.runs.config import load_config
from outlearn.runs.starting import inheriting
from outlearn.scoring.evaluation import evaluate
from outlearn_training import distributions
from outlearn_training.export import real_observations
from outlearn_training.networks import Agent
from outlearn_training.networks.scaling import Normaliser
from outlearn_training.vec_env import WorldVecEnv
from tests.training.short_runs import as_player, exported, resumed, trained


def test_the_sorter_discovers_the_order_and_ignores_the_order_of_rows():
    stage = find_stage("sorter/3")
    config = load_config(stage)
    observations = real_observations(find_stage("sorter/10"))
    untrained = Agent(config)(torch.from_numpy(observations))["attention"].detach().numpy()
    present, number, visited = (observations[:, column::5] for column in (4, 5, 6))
    # The heads hold every order alike, so only the reward can say which of them is right.
    for head, (by_number, by_visit) in enumerate(product((1, -1), repeat=2)):
        ranks = np.where(present, by_number * number + by_visit * visited, -np.inf)
        assert np.array_equal(untrained[:, 2 * head].argmax(axis=1), ranks.argmax(axis=1))
    blank = Agent(config.with_outlearn(initial_query=0))(torch.from_numpy(observations))["attention"].detach()
    np.testing.assert_allclose(blank, np.broadcast_to(present[:, None] / 10, blank.shape), atol=1e-6)

    player = load_model("trained", stage, exported(trained(config, 350_000), stage))
    assert evaluate(player, range(40)).success_rate > 0.7
    shuffled = observations.copy()
    rows = shuffled[:, 4:].reshape(-1, 20, 5)
    rows[:] = rows[:, np.random.default_rng(0).permutation(20)]
    assert np.array_equal(player.decide(shuffled), player.decide(observations))


def test_sac_learns_to_follow_the_route():
    stage = find_stage("labyrinth/random")
    config = load_config(stage, method="sac")
    before, after = (
        evaluate(load_model("sac", stage, exported(trained(config, steps), stage)), range(16))
        for steps in (0, 64_000)
    )
    assert after.mean_progress > before.mean_progress + 0.2


def test_dqn_learns_to_balance_and_plays_its_highest_q_value():
    stage = find_stage("cartpole/classic")
    player = as_player(trained(load_config(stage, method="dqn"), 30_000))
    assert np.mean([outcome.score for outcome in evaluate(player, range(10)).outcomes]) > 100
    outputs = player.inspect(real_observations(stage))
    assert np.array_equal(outputs["action"], outputs["q_values"].argmax(axis=1))
    assert np.array_equal(outputs["value"], outputs["q_values"].max(axis=1))


def test_dqn_plays_the_same_whole_action_in_practice_as_from_its_file(configure):
    config = configure("sorter/3", {"trainer_type": "dqn"})
    method, observations = trained(config, 64), real_observations(config.stage)
    joint, _ = method.model.predict(observations, deterministic=True)
    parts = np.column_stack(np.unravel_index(joint, config.stage.spec.branches))
    assert len(set(joint)) > 1 and np.array_equal(as_player(method).decide(observations), parts)


def test_learned_attention_is_the_default_for_a_list_and_ignores_its_order_and_its_padding():
    stage = named_stage("file/match-the-sign")
    config, observations = load_config(stage), real_observations(stage)
    assert config.attention_heads and not load_config(find_stage("sorter/5")).attention_heads
    player, (things,) = as_player(trained(config, 2048)), stage.spec.all_lists
    rows = observations[:, things.columns].reshape(len(observations), -1, things.width)
    is_there, order = rows[..., 0] != 0, np.random.default_rng(0).permutation(rows.shape[1])
    rows[~is_there, 1:] = 7
    changed = observations.copy()
    changed[:, things.columns] = rows[:, order].reshape(len(rows), -1)
    before, after = player.inspect(observations), player.inspect(changed)
    np.testing.assert_allclose(after["probabilities"], before["probabilities"], atol=1e-5)
    np.testing.assert_allclose(after["attention"], before["attention"][..., order], atol=1e-5)
    assert not is_there.all() and not (before["attention"] * ~is_there[:, None]).any()


def test_updating_the_slow_copy_of_sacs_critic_leaves_the_attention_alone(configure):
    behavior = {
        "trainer_type": "sac",
        "hyperparameters": {"tau": 1, "batch_size": 2, "steps_per_update": 0.15},
    }
    method = trained(configure("fetch/fog", behavior, attention_heads=2), 1)
    assert all(weights.any() for weights in method.agent.encoder.lists[0].keys.parameters())


@pytest.mark.parametrize("stage", ["cartpole/swingup", "sorter/5", "labyrinth/02", "fetch/fog"])
def test_an_export_holds_the_scaling_and_can_start_another_run(stage, configure, tmp_path):
    behavior = {"network_settings": {"normalize": True}}
    config = configure(stage, behavior)
    first, path = trained(config, 128), tmp_path / "first.onnx"
    path.write_bytes(exported(first, config.stage))
    observations = real_observations(config.stage)
    outputs = load_model("first", config.stage, path).inspect(observations)
    assert config.stage.spec.action_space.contains(outputs["action"][0])

    second = trained(configure(stage, behavior | {"init_path": str(path)}, seed=1), 0)
    for agent in (first.agent, second.agent):
        value = agent(torch.from_numpy(observations))["value"].detach()
        np.testing.assert_allclose(outputs["value"], value, atol=1e-4)
    for other in ({"layers": [8]}, {"activation": "relu"}):
        misfit = configure(stage, behavior | {"init_path": str(path)}, **other)
        with pytest.raises(UserError, match="cannot start from it"):
            trained(misfit, 0)
        assert inheriting(misfit).network == config.network


@pytest.mark.parametrize(
    ("stage", "trainer"), [("cartpole/balance", "ppo"), ("labyrinth/01", "sac"), ("cartpole/balance", "dqn")]
)
def test_resuming_restores_the_step_schedule_weights_and_optimiser(stage, trainer, configure):
    behavior = {"trainer_type": trainer, "max_steps": 1000, "network_settings": {"normalize": True}}
    config = configure(stage, behavior | {"hyperparameters": {"learning_rate_schedule": "linear"}})
    second = resumed(first := trained(config, 64))
    assert second.learning_rate() == first.learning_rate() < 3e-4
    assert exported(second, config.stage) == exported(first, config.stage)
    name = "actor.optimizer" if trainer == "sac" else "policy.optimizer"
    moments = [method.state_dict()["model"][name]["state"] for method in (first, second)]
    torch.testing.assert_close(*moments)
    second.advance()
    assert second.steps == first.steps + first.round_steps


@pytest.mark.parametrize("stage", ["sorter/3", "labyrinth/01"])
def test_our_distributions_agree_with_torchs(stage, configure):
    torch.manual_seed(0)
    agent = Agent(configure(stage, initial_std=0.5))
    scores = torch.randn(1, len(agent.spec.action_names)).expand(20_000, -1)
    with torch.no_grad():
        actions, sampled_chance = distributions.sample(agent, scores)
        chance, entropy = distributions.judge(agent, scores, actions)
    if agent.spec.branches:
        theirs = torch.distributions.Categorical(logits=scores.reshape(-1, 3, 3))
    else:
        theirs = torch.distributions.Normal(scores, 0.5)
    for ours in (sampled_chance, chance):
        torch.testing.assert_close(ours, theirs.log_prob(actions).sum(1), atol=1e-4, rtol=0)
    assert entropy.item() == pytest.approx(theirs.entropy().sum(1).mean().item(), abs=1e-3)
    assert -chance.mean().item() == pytest.approx(entropy.item(), abs=0.03)


def test_the_normaliser_keeps_the_statistics_of_all_its_batches():
    batches = [torch.randn(size, 3) * size + size for size in (5, 50, 20)]
    normaliser = Normaliser(3)
    for batch in batches:
        normaliser.update(batch)
    torch.testing.assert_close(normaliser.mean, torch.cat(batches).mean(0))
    torch.testing.assert_close(normaliser.variance, torch.cat(batches).var(0, correction=0))


def test_only_the_time_limit_truncates_and_it_gives_the_true_last_observation(configure):
    env = WorldVecEnv(configure("cartpole/classic"))
    env.reset()
    env.world.state["tick"][0] = 497
    infos_of_ends = []
    for _ in range(15):
        observations, _, ended, infos = env.step(np.ones(8, int))
        infos_of_ends += [infos[row] for row in np.flatnonzero(ended)]
        assert np.abs(observations[ended]).max(initial=0) <= 0.05
    cut_short, *fallen = infos_of_ends
    assert cut_short["TimeLimit.truncated"] and cut_short["terminal_observation"][1] > 0.5
    assert fallen and not any(info.get("TimeLimit.truncated") for info in fallen)
    assert env.progress({}).success_rate == 1 / len(infos_of_ends)
