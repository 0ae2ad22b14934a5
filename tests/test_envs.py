import copy
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.env_checker import check_env as check_env_for_sb3

from outlearn.envs import StageVectorEnv
from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage, level_names
from outlearn.levels.env_ids import env_id, env_kwargs
from outlearn.runs.models import load_player
from outlearn.sim import journal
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


@pytest.mark.parametrize("level", level_names())
def test_a_seed_gives_the_games_round_of_that_seed(level):
    stage = find_stage(level)
    if stage.spec.is_duel:
        stage = stage.against(load_player("rival", stage))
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
        ({"stage": "storm", "path": "a.py"}, "File-v0, and no other"),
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
    board.unlink()
    sent = pickle.loads(pickle.dumps(env))
    assert play_out(sent, load_player("scripted", sent.stage), 0)[3]["success"]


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


@pytest.mark.parametrize("level", level_names())
def test_gymnasiums_vector_wrappers_work(level):
    envs = gymnasium.make_vec(env_id(find_stage(level)), 3)
    envs = gymnasium.wrappers.vector.NormalizeObservation(
        gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    )
    envs.reset(seed=0)
    observations, rewards, *_ = envs.step(envs.action_space.sample())
    assert observations in envs.observation_space and rewards.shape == (3,)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_max_episode_steps_truncates_as_gymnasiums_time_limit_does(mode):
    ours = gymnasium.make_vec(CARTPOLE, 2, max_episode_steps=5, autoreset_mode=mode)
    theirs = gymnasium.make_vec(CARTPOLE, 2, "sync", {"autoreset_mode": mode}, max_episode_steps=5)
    stock = gymnasium.make_vec("CartPole-v1", 2, "sync", {"autoreset_mode": mode}, max_episode_steps=5)
    for envs in (ours, theirs, stock):
        envs.reset(seed=0)
    truncations = 0
    for step in range(18):
        own, other, expected = (envs.step(np.full(2, step % 2)) for envs in (ours, theirs, stock))
        assert own[4].keys() == other[4].keys()
        np.testing.assert_array_equal(own[1] == 0, expected[1] == 0)
        np.testing.assert_array_equal(own[2:4], expected[2:4])
        truncations += own[3][0]
    assert truncations == 3


@pytest.mark.parametrize("steps", [0, 2.5, "5"])
def test_a_wrong_max_episode_steps_is_refused(steps):
    with pytest.raises(UserError, match="max_episode_steps"):
        gymnasium.make_vec(CARTPOLE, 2, max_episode_steps=steps)


@pytest.mark.parametrize(("name", "steps", "rate"), [("classic", 500, 50), ("balance", 250, 12)])
def test_wrappers_find_the_time_limit_and_a_whole_frame_rate(name, steps, rate):
    env = gymnasium.wrappers.TimeAwareObservation(gymnasium.make(CARTPOLE, stage=name))
    assert env.max_timesteps == steps
    assert isinstance(env.metadata["render_fps"], int) and env.metadata["render_fps"] == rate


@pytest.mark.parametrize("mode", [None, "vector_entry_point", "sync"])
def test_numpy_to_torch_leaves_the_cause_as_text(mode):
    pytest.importorskip("array_api_compat")
    import torch

    if mode:
        env = gymnasium.wrappers.vector.NumpyToTorch(gymnasium.make_vec(CARTPOLE, 1, mode, stage="classic"))
    else:
        env = gymnasium.wrappers.NumpyToTorch(gymnasium.make(CARTPOLE, stage="classic"))
    _, info = env.reset(seed=0)
    while not info:
        observation, *_, info = env.step(torch.ones(env.action_space.shape, dtype=torch.int64))
    assert info["cause"] == "fell"
    assert torch.is_tensor(observation) and torch.is_tensor(info["score"])


def wander(env, steps, seed):
    """All that a single or a batched environment answers to long pushes, which run into walls."""
    env.action_space.seed(seed)
    answers = []
    for step in range(steps):
        if step % 12 == 0:
            action = env.action_space.sample()
        observation, reward, terminated, truncated, _ = env.step(action)
        answers.append([np.asarray(part).tolist() for part in (observation, reward, terminated, truncated)])
        if isinstance(env, gymnasium.Env) and (terminated or truncated):
            env.reset()
    return answers


def started(stage_id, arenas):
    stage = find_stage(stage_id)
    keywords = {**env_kwargs(stage), "max_episode_steps": 45}
    env = (
        gymnasium.make_vec(env_id(stage), arenas, **keywords) if arenas else make(stage, max_episode_steps=45)
    )
    physics = next(setting for setting in stage.spec.settings if not setting.training_only)
    env.unwrapped.set_parameters({physics.name: (physics.default + physics.high) / 2})
    env.reset(seed=4)
    wander(env, 70, seed=0)
    return env


COPIED = ["cartpole/storm", "labyrinth/03", "labyrinth/random", "sorter/3", "fetch/steady"]


@pytest.mark.parametrize("arenas", [None, 5])
@pytest.mark.parametrize("stage_id", COPIED)
def test_copies_go_on_as_an_environment_that_was_never_copied(stage_id, arenas):
    env = started(stage_id, arenas)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = wander(started(stage_id, arenas), 60, seed=1)
    for each in (*copies, env):
        assert wander(each, 60, seed=1) == expected


@pytest.mark.parametrize("arenas", [None, 5])
@pytest.mark.parametrize("stage_id", COPIED)
def test_copies_made_late_in_a_run_go_on_as_the_original(stage_id, arenas, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ARENA_CALLS", 20 * (arenas or 1))
    env = started(stage_id, arenas)
    first = copy.deepcopy(env)
    assert wander(first, 8, seed=2) == wander(env, 8, seed=2)
    copies = first, copy.deepcopy(first), pickle.loads(pickle.dumps(env))
    expected = wander(env, 60, seed=1)
    for each in copies:
        assert wander(each, 60, seed=1) == expected


def test_a_copy_has_parameters_of_its_own_from_before_the_first_reset():
    env = gymnasium.make(CARTPOLE)
    env.unwrapped.set_parameters({"pole_length": 2})
    other = copy.deepcopy(env)
    env.unwrapped.set_parameters({"pole_length": 3})
    for each, length in ((env, 3), (other, 2)):
        each.reset()
        assert each.unwrapped.world.state["pole_length"] == length


def test_what_a_copy_needs_does_not_grow_with_the_run():
    envs = gymnasium.make_vec(CARTPOLE, 4, stage="classic")
    envs.reset(seed=0)
    sizes = []
    for steps in (600, 2400):
        wander(envs, steps, seed=0)
        sizes.append(len(pickle.dumps(envs)))
    assert sizes[1] < 1.1 * sizes[0]


def test_the_stable_baselines3_example_writes_a_model_that_plays(tmp_path, outlearn):
    example = Path(__file__).parents[1] / "docs" / "examples" / "train_with_sb3.py"
    subprocess.run([sys.executable, example, "2048"], cwd=tmp_path, check=True)
    result = outlearn(
        "evaluate", "cartpole/balance", "--model", tmp_path / "sb3-balance.onnx", "--episodes", 3
    )
    assert result.status == 0, result.err
    assert "'scores' read as a score for each action" in result.out and "mean reward" in result.out


def test_environments_load_neither_the_window_nor_torch():
    program = f"""
import sys, gymnasium
env = gymnasium.make({CARTPOLE!r}); env.reset(); env.step(0)
assert not {{"arcade", "pyglet", "torch"}} & sys.modules.keys()"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
