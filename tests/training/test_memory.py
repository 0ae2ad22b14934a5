"""A model with memory, from the trainer's sequences to the arenas that it plays in."""

import numpy as np
import pytest
import torch

from outlearn import api
from outlearn.api.names import named_stage
from outlearn.recordings.library import list_recordings
from outlearn.runs.config import load_config
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from outlearn_training.networks.memory import Sequences
from tests.training.short_runs import as_player, exported, resumed, trained

DOOR = "file/hidden-door"
REMEMBERING = {"network_settings": {"memory": {"memory_size": 8, "sequence_length": 5}}}


@pytest.fixture
def door():
    return named_stage(DOOR)


def test_it_learns_a_hidden_cue_which_it_cannot_do_without(door):
    method = trained(load_config(door), 20_000)
    while evaluate(player := as_player(method), range(24)).success_rate <= 0.8:
        assert method.steps < 100_000
        method.advance()
    player.memory_width, width = 0, player.memory_width
    blank = {"memory": np.zeros((24, width), np.float32)}
    player._inputs = lambda observations, _: {"obs": observations} | blank
    assert evaluate(player, range(24)).success_rate < 0.6


def test_sequences_hold_each_decision_once_and_end_at_a_break_or_at_their_length():
    breaks = torch.tensor([1, 0, 0, 0, 0, 1, 1, 0, 0], dtype=torch.bool)
    sequences = Sequences(breaks, 3)
    assert [each.tolist() for each in sorted(sequences.shuffled(9), key=min)] == [
        [0, 1, 2],
        [3, 4],
        [5],
        [6, 7, 8],
    ]


@pytest.mark.parametrize("stage", ["cartpole/classic", "labyrinth/01"])
def test_studying_in_sequences_sees_what_playing_step_by_step_saw(stage, configure):
    method = trained(configure(stage, REMEMBERING | {"time_horizon": 32}), 0)
    learner, gaps = method.model, []

    def compare():
        for batch in learner.rollout_buffer.get(64):
            actions = batch.actions.long().flatten() if method.stage.spec.branches else batch.actions
            values, chances, _ = learner.policy.evaluate_actions(
                batch.observations, actions, batch.lstm_states, batch.episode_starts
            )
            gaps.extend((values.flatten() - batch.old_values, chances - batch.old_log_prob))

    learner.before_training = compare
    for _ in range(3):
        method.advance()
    assert torch.cat(gaps).abs().max() < 1e-4


def test_no_memory_passes_between_arenas_or_rounds(door):
    player = load_player("champion", door)

    def played(world, seeds):
        world.reset(seeds)
        actions = []
        for _ in range(30):
            actions.append(player.act(world))
            assert np.array_equal(player.act(world), actions[-1])  # being asked again is no new decision
            world.step(actions[-1])
        return np.stack(actions, axis=1), player._memories[world].following

    alone = [played(door.world(1), [seed]) for seed in range(3)]
    shared = door.world(3)
    for seeds in [0, 1, 2], [0, 1, 2], [2, 0, 1]:
        actions, memories = played(shared, seeds)
        assert np.array_equal(actions, np.concatenate([alone[seed][0] for seed in seeds]))
        np.testing.assert_allclose(memories, np.concatenate([alone[seed][1] for seed in seeds]), atol=1e-4)


def test_it_resumes_and_lends_its_memory_to_another_run(configure, tmp_path):
    first = trained(configure("cartpole/balance", REMEMBERING), 128)
    (path := tmp_path / "first.onnx").write_bytes(exported(first, first.stage))
    second = resumed(first)
    assert exported(second, first.stage) == path.read_bytes()
    second.advance()
    child = api.train("cartpole/balance", config=tmp_path / "config.yaml", init=path, max_steps=64)
    assert load_player(child.id, first.stage).memory_width == 16


def test_its_rounds_are_recorded_and_a_clone_with_memory_learns_from_them(outlearn, door):
    outlearn("record", DOOR, "--player", "champion", "--episodes", 12, "--seed", 0)
    assert sum(each.summary.success for each in list_recordings().entries) == 12
    clone = load_player(api.train(DOOR, method="clone", max_steps=150_000).id, door)
    assert clone.memory_width and evaluate(clone, range(100, 124)).success_rate > 0.6


def test_a_batch_of_one_decision_does_not_ruin_the_weights(configure):
    memory = {"memory_size": 8, "sequence_length": 4}
    behavior = {"network_settings": {"memory": memory}, "hyperparameters": {"batch_size": 4}}
    method = trained(configure("cartpole/classic", behavior | {"time_horizon": 9}), 64)  # 4, 4 and 1
    assert all(weights.isfinite().all() for weights in method.agent.parameters())
