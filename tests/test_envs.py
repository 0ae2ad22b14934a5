import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.env_checker import check_env as check_env_for_sb3

from outlearn.envs import StageVectorEnv, env_id, env_kwargs
from outlearn.errors import UserError
from outlearn.levels import LEVEL_NAMES, all_stages, find_stage
from outlearn.players import load_player
from outlearn.sim.seeds import TRAINING_SEEDS

CARTPOLE = "outlearn.envs:outlearn/CartPole-v0"
STAGES = [*all_stages(), find_stage("labyrinth/03", sensing="blind")]


def make(stage, **keywords):
    return gymnasium.make(env_id(stage), **env_kwargs(stage), **keywords)


def play_out(env, player, seed):
    env.reset(seed=seed)
    total = 0.0
    while True:
        _, reward, terminated, truncated, info = env.step(player.act(env.unwrapped.world)[0])
        total += reward
        if terminated or truncated:
            return total, terminated, truncated, info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.id)
def test_both_checkers_pass_without_a_warning(stage):
    env = make(stage).unwrapped
    check_env(env, skip_render_check=True)
    check_env_for_sb3(env)


@pytest.mark.parametrize("level", LEVEL_NAMES)
def test_a_seed_gives_the_games_round_of_that_seed(level):
    stage = find_stage(level)
    attempt = stage.attempt(5)
    outcome = attempt.finish(load_player("scripted", stage))
    total, _, _, info = play_out(make(stage), load_player("scripted", stage), 5)
    assert (info["success"], info["score"], info["seconds"]) == (
        outcome.success,
        outcome.score,
        outcome.seconds,
    )
    assert total == pytest.approx(attempt.reward_terms.sum())


@pytest.mark.parametrize(("model", "expected"), [("scripted", (False, True)), ("random", (True, False))])
def test_the_time_limit_truncates_and_a_fall_terminates(model, expected):
    stage = find_stage("cartpole/tutorial")
    assert play_out(make(stage), load_player(model, stage), 0)[1:3] == expected


def test_unseeded_rounds_are_never_those_of_play_or_selection():
    single, batch = gymnasium.make(CARTPOLE).unwrapped, gymnasium.make_vec(CARTPOLE, 50)
    for env in (single, batch):
        env.reset(seed=0)
        env.reset()
        assert all(seed in TRAINING_SEEDS for seed in env.world.state["seed"].tolist())


def test_parameters_come_from_the_constructor_and_from_reset_and_then_stay():
    env = gymnasium.make(CARTPOLE, stage="classic", parameters={"reward_tick": 2})
    for options, reward in ((None, 2), ({"parameters": {"reward_tick": 3}}, 3), (None, 3)):
        env.reset(options=options)
        assert env.step(0)[1] == reward


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"stage": "clasic"}, "cartpole/classic"),
        ({"board": "a.toml"}, "takes no board"),
        ({"parameters": {"pole_lenght": 1}}, "pole_length"),
        ({"parameters": {"pole_length": -1}}, "must be from"),
    ],
)
def test_wrong_keywords_are_refused(keywords, cause):
    with pytest.raises(UserError, match=cause):
        gymnasium.make(CARTPOLE, **keywords)


@pytest.mark.parametrize(
    ("level", "action"),
    [("cartpole", -1), ("cartpole", 0.5), ("cartpole", None), ("sorter", [0, 1]), ("labyrinth", [np.nan, 0])],
)
def test_an_illegal_action_is_refused(level, action):
    env = make(find_stage(level)).unwrapped
    env.reset()
    with pytest.raises(UserError, match="action"):
        env.step(action)


def test_a_board_file_makes_an_environment_that_can_be_sent_to_workers(tmp_path):
    board = tmp_path / "open.toml"
    board.write_text('name = "Open"\nsize = [200, 100]\nstart = [20, 50]\nfinish = [180, 50]\n')
    env = gymnasium.make("outlearn.envs:outlearn/Labyrinth-v0", board=board).unwrapped
    copy = pickle.loads(pickle.dumps(env))
    assert play_out(copy, load_player("scripted", copy.stage), 0)[3]["success"]


def end_and_step_in_both(mode, model, steps):
    """Steps the batched world beside Gymnasium's own loop over single environments."""
    ours = gymnasium.make_vec(CARTPOLE, 4, stage="tutorial", autoreset_mode=mode)
    theirs = gymnasium.make_vec(CARTPOLE, 4, "sync", {"autoreset_mode": mode}, stage="tutorial")
    assert isinstance(ours, StageVectorEnv) and ours.metadata["autoreset_mode"] is mode
    np.testing.assert_allclose(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    player = load_player(model, ours.stage)
    for _ in range(steps):
        actions = player.act(ours.world)
        yield ours.step(actions), theirs.step(actions)


@pytest.mark.parametrize("model", ["random", "scripted"])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_first_episodes_end_and_restart_as_in_a_sync_vector_env(mode, model):
    first, restarting = np.ones(4, bool), np.zeros(4, bool)
    for (observed, *ours, infos), (expected, *theirs, their_infos) in end_and_step_in_both(mode, model, 101):
        for own, other in zip(ours, theirs, strict=True):  # rewards, terminations and truncations
            np.testing.assert_allclose(own[first | restarting], other[first | restarting])
        assert not observed[restarting, 1].any()  # at rest again
        ending = first & (ours[1] | ours[2])
        for row in np.flatnonzero(ending):
            last, results, their_last, their_results = observed, infos, expected, their_infos
            if mode is AutoresetMode.SAME_STEP:
                assert observed[row, 1] == 0
                last, results = infos["final_obs"], infos["final_info"]
                their_last, their_results = their_infos["final_obs"], their_infos["final_info"]
            np.testing.assert_allclose(last[row], their_last[row], atol=1e-3)
            assert results["_success"][row] and results["seconds"][row] == their_results["seconds"][row]
        first, restarting = first & ~ending, ending & (mode is AutoresetMode.NEXT_STEP)
    assert not first.any()


def test_without_autoreset_a_mask_restarts_only_the_ended_arenas():
    envs = gymnasium.make_vec(CARTPOLE, 8, stage="classic", autoreset_mode=AutoresetMode.DISABLED)
    envs.reset(seed=0)
    ended = np.zeros(8, bool)
    while not ended.any():
        before, _, ended, _, _ = envs.step(np.ones(8, int))
    with pytest.raises(ResetNeeded):
        envs.step(np.ones(8, int))
    after, _ = envs.reset(options={"reset_mask": ended})
    assert (after[~ended] == before[~ended]).all() and (np.abs(after[ended]) <= 0.05).all()


@pytest.mark.parametrize("level", LEVEL_NAMES)
def test_gymnasiums_vector_wrappers_work(level):
    envs = gymnasium.make_vec(env_id(find_stage(level)), 3)
    envs = gymnasium.wrappers.vector.NormalizeObservation(
        gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    )
    envs.reset(seed=0)
    observations, rewards, *_ = envs.step(envs.action_space.sample())
    assert observations in envs.observation_space and rewards.shape == (3,)


def test_environments_load_neither_the_window_nor_torch():
    program = f"""
import sys, gymnasium
env = gymnasium.make({CARTPOLE!r}); env.reset(); env.step(0)
assert not {{"arcade", "pyglet", "torch"}} & sys.modules.keys()"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
