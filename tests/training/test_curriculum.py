import numpy as np
import pytest
import yaml

from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn_training.curriculum import Curriculum

RNG = np.random.default_rng(0)


@pytest.fixture
def curriculum_with(tmp_path):
    def make(**criteria):
        lessons = [{"value": tiles, "completion_criteria": criteria} for tiles in (2, 4)] + [{"value": 6}]
        path = tmp_path / "config.yaml"
        parameters = {"num_tiles": {"curriculum": lessons}}
        path.write_text(yaml.safe_dump({"behaviors": {"S": {}}, "environment_parameters": parameters}))
        return Curriculum(load_config(find_stage("sorter/20"), str(path)))

    return make


def play(curriculum, count, reward=0.0, success=True):
    serials, parameters = curriculum.begin(RNG, count, fresh=False)
    curriculum.record(serials, np.full(count, reward), np.full(count, success))
    return parameters["num_tiles"][0]


def test_progress_is_strict_and_moves_one_lesson_at_a_time(curriculum_with):
    curriculum = curriculum_with(measure="progress", threshold=0.3, min_lesson_length=5, require_reset=True)
    play(curriculum, 5)
    assert not curriculum.review(0.3)
    assert curriculum.review(0.9)
    assert not curriculum.review(0.9)  # the new lesson has no episodes yet
    assert play(curriculum, 1) == 4


def test_reward_is_smoothed_as_in_ml_agents(curriculum_with):
    curriculum = curriculum_with(measure="reward", threshold=0.9, min_lesson_length=5)
    play(curriculum, 5, reward=1.0)
    curriculum.review(0)
    assert curriculum.lessons == {"num_tiles": 0}  # 0.75
    curriculum.review(0)
    assert curriculum.lessons == {"num_tiles": 1}  # 0.94


def test_success_is_not_fooled_by_the_episodes_that_end_first(curriculum_with):
    curriculum = curriculum_with(measure="success", threshold=0.8, min_lesson_length=10)
    serials, _ = curriculum.begin(RNG, 100, fresh=False)
    curriculum.record(serials[::2], np.zeros(50), np.ones(50, bool))
    curriculum.review(0)
    assert curriculum.lessons == {"num_tiles": 0}
    play(curriculum, 10)
    curriculum.review(0)
    assert curriculum.lessons == {"num_tiles": 1}
    curriculum.record(serials[1::2], np.zeros(50), np.ones(50, bool))  # begun in the easier lesson
    curriculum.review(0)
    assert curriculum.lessons == {"num_tiles": 1}
