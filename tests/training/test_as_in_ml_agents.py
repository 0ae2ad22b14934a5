"""Where a config means what it means to ML-Agents."""

import math

import numpy as np
import pytest
import torch

from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn_training.curriculum import Curriculum
from outlearn_training.methods import make_method
from outlearn_training.networks import Agent

FETCH = find_stage("fetch/park")
IMPORTED = "behaviors: {B: {hyperparameters: {buffer_size: 64, beta: 0.01}, framework: pytorch}}\n"


@pytest.fixture
def load(tmp_path):
    def config(text):
        (tmp_path / "my.yaml").write_text(text)
        return load_config(FETCH, tmp_path / "my.yaml")

    return config


def test_continuous_actions_are_a_third_of_the_networks_output(load):
    agent = Agent(load(IMPORTED))
    agent.actor_layers[-1].bias.data[:] = torch.tensor([1.5, -9.0])
    outputs = agent(torch.zeros(1, len(FETCH.spec.observations)))
    assert outputs["action"].tolist() == [[0.5, -1.0]]
    assert outputs["spread"][0].tolist() == pytest.approx([1 / 3, 1 / 3])


def test_entropy_is_averaged_over_the_axes(load):
    method = make_method(FETCH, load(IMPORTED))
    scalars = method.advance().scalars
    assert method.model.ent_coef == 0.01 / 2
    assert scalars["Policy/Entropy"] == pytest.approx(math.log(math.tau * math.e / 9) / 2, abs=0.01)


def test_a_version_1_config_keeps_its_meaning(load):
    config = load(IMPORTED + "outlearn: {version: 1}")
    for each in config, load(config.to_yaml()):
        assert (each.network.action_range, each.initial_std, each.outlearn.entropy_over_axes) == (1, 1, "sum")
    assert config.to_document()["outlearn"]["version"] == 2


def test_framework_is_dropped_with_a_note(load):
    assert load(IMPORTED).notes == ("Ignored framework in my.yaml, as ML-Agents does.",)


@pytest.mark.parametrize(("longest", "lesson"), [(0, 1), (4, 0)])
def test_a_reward_lesson_averages_as_many_returns_as_the_longest_lesson(load, longest, lesson):
    config = load(f"""\
environment_parameters:
  top_speed:
    curriculum:
      - {{value: 4, completion_criteria: {{threshold: 1, signal_smoothing: false}}}}
      - {{value: 5, completion_criteria: {{threshold: 9, min_lesson_length: {longest}}}}}
      - {{value: 6}}
""")
    curriculum = Curriculum(config)
    curriculum.record(np.arange(4), np.array([0.0, 0.0, 0.0, 2.0]), np.zeros(4, bool))
    curriculum.review(progress=0)
    assert curriculum.lessons == {"top_speed": lesson}
