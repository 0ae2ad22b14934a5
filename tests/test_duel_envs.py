import copy
from functools import partial

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from outlearn.envs import parallel_env
from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage
from outlearn.runs.models import against, load_player

HOCKEY = "outlearn.envs:outlearn/Hockey-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stage", [stage.id for stage in all_stages() if stage.spec.is_duel])
def test_pettingzoos_own_tests_pass(stage):
    parallel_api_test(parallel_env(stage), num_cycles=3000)
    parallel_seed_test(partial(parallel_env, stage))


def test_every_interface_plays_the_same_match():
    stage = against(find_stage("hockey/table"), "wall")
    mine, theirs = load_player("rival", stage), load_player("wall", stage)
    expected = stage.attempt(4).finish(mine)

    env, over = gymnasium.make(HOCKEY, opponent="wall"), False
    seen, _ = env.reset(seed=4)
    while not over:
        seen, _, over, _, info = env.step(mine.decide(seen[None])[0])
    assert (info["score"], info["seconds"]) == (expected.score, expected.seconds)

    both, totals = parallel_env("hockey/table"), np.zeros(2)
    seen, _ = both.reset(seed=4)
    while both.agents:
        actions = {
            name: each.decide(seen[name][None])[0]
            for name, each in zip(both.agents, (mine, theirs), strict=True)
        }
        seen, rewards, _, _, infos = both.step(actions)
        totals += list(rewards.values())
    assert (
        totals.tolist() == [expected.score, -expected.score]
        and infos["player_0"]["success"] == expected.success
    )


def test_a_copy_keeps_its_opponent():
    env = gymnasium.make(HOCKEY, opponent="banker")
    env.reset(seed=1)
    for _ in range(30):
        env.step([1, 1])
    twin = copy.deepcopy(env)
    assert all(np.array_equal(env.step([2, 0])[0], twin.step([2, 0])[0]) for _ in range(60))


def test_the_wrong_number_of_seats_is_refused():
    with pytest.raises(UserError, match="has one seat"):
        parallel_env("sorter/3")
    with pytest.raises(UserError, match="takes no opponent"):
        gymnasium.make("outlearn.envs:outlearn/Sorter-v0", opponent="rival")
    env = parallel_env("sorter/duel")
    env.reset()
    with pytest.raises(UserError, match="no action for player_1"):
        env.step({"player_0": np.zeros(2)})
