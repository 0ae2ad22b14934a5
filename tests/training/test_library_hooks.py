"""The trainer leans on private or deprecated parts of Stable-Baselines3 and torch."""

import subprocess
import sys
from functools import partial
from unittest.mock import patch

import numpy as np
import onnx
import pytest
import torch

from outlearn.levels import find_stage
from outlearn.players.card import ModelCard
from outlearn.runs.config import load_config
from outlearn_training.export import Exporter, real_observations
from outlearn_training.methods import dqn, make_method
from outlearn_training.methods.ppo import AgentPolicy, ShuffledBuffer, _Learner
from outlearn_training.methods.recurrent_ppo import RememberingPolicy, SequenceBuffer
from outlearn_training.optimizer import Adam

CLASSIC = find_stage("cartpole/classic")
A_RUN = """
import sys
from outlearn.cli import main
assert main(["train", "cartpole/classic", "--run-id", "a", "--max-steps", "1"]) == 0
assert main(["train", "cartpole/classic", "--resume", "--max-steps", "5000"]) == 0
assert "torch._dynamo" not in sys.modules
"""


def small(stage, method):
    config = load_config(stage, method=method).with_outlearn(arenas=4, layers=[8])
    return make_method(stage, config)


@pytest.fixture
def ppo():
    return small(CLASSIC, "ppo")


def watching(owner, name):
    """Counts the calls of a method, which still does its work."""
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


@pytest.mark.parametrize(
    ("owner", "hook"),
    [(_Learner, "_update_info_buffer"), (AgentPolicy, "set_training_mode"), (ShuffledBuffer, "get")],
)
def test_a_round_of_ppo_calls_our_override(ppo, owner, hook):
    with watching(owner, hook) as override:
        ppo.advance()
    assert override.called


@pytest.mark.parametrize(
    ("choices", "owner", "hook"),
    [
        ({"method": "dqn"}, dqn._Learner, "_sample_action"),
        ({"method": "dqn"}, dqn._Learner, "_update_info_buffer"),
        ({"aids": ["memory"]}, SequenceBuffer, "get"),
        ({"aids": ["memory"]}, RememberingPolicy, "evaluate_actions"),
    ],
)
def test_dqn_and_ppo_with_memory_call_our_overrides(choices, owner, hook):
    method = make_method(CLASSIC, load_config(CLASSIC, **choices).with_outlearn(arenas=4, layers=[8]))
    with watching(owner, hook) as override:
        method.advance()
    assert override.called


def test_predict_calls_our_override(ppo):
    observations = real_observations(CLASSIC)
    with watching(AgentPolicy, "_predict") as override:
        actions, _ = ppo.model.predict(observations, deterministic=True)
    assert override.called
    np.testing.assert_array_equal(actions, ppo.agent(torch.from_numpy(observations))["action"])


@pytest.mark.parametrize(("stage", "name"), [("cartpole/classic", "ppo"), ("labyrinth/01", "sac")])
def test_clearing_last_obs_and_nothing_else_resets_the_arenas(stage, name):
    method = small(find_stage(stage), name)
    method.advance()
    with watching(type(method.env), "reset") as reset:
        with patch.object(method.env.curriculum, "review", return_value=True):  # a lesson asks for a reset
            method.advance()
        assert reset.call_count == 0
        method.advance()
        assert reset.call_count == 1


def test_get_indices_stands_for_all_arenas_or_the_chosen_ones(ppo):
    assert ppo.env.get_attr("num_envs") == [4] * 4
    assert ppo.env.env_is_wrapped(object, [0, 2]) == [False] * 2


def test_the_old_exporter_traces_the_graph_and_keeps_the_names_that_we_read(ppo):
    traced = []
    ppo.agent.register_forward_hook(lambda *_: traced.append(torch.jit.is_tracing()))
    graph = onnx.load_from_string(Exporter(ppo.agent, CLASSIC).export(ModelCard.of(CLASSIC))).graph
    assert any(traced)
    assert {tensor.name for tensor in graph.initializer} <= ppo.agent.state_dict().keys()
    assert any(node.name.startswith("/actor_layers/") for node in graph.node)


def test_ppo_never_imports_the_compiler():
    assert subprocess.run([sys.executable, "-c", A_RUN]).returncode == 0


def test_our_optimiser_takes_the_steps_of_torchs_own():
    results = []
    for make in (Adam, partial(torch.optim.AdamW, fused=True)):
        weights = torch.arange(5.0, requires_grad=True)
        optimizer = make([{"params": [weights], "weight_decay": 0.5}])
        for _ in range(3):
            optimizer.zero_grad()
            weights.sin().sum().backward()
            optimizer.step()
        results.append(weights.tolist())
    assert results[0] == results[1] != [0, 1, 2, 3, 4]
