import gymnasium
import numpy as np
import pytest

from outlearn.levels import find_level, find_stage
from outlearn.levels.cartpole import outdoors
from outlearn.players.baselines import KeyboardScript, RandomPlayer, ScriptedPlayer
from outlearn.scoring.evaluation import evaluate


def attempt_at(name, seed=0, **parameters):
    return find_stage(f"cartpole/{name}").attempt(seed, parameters)


def sees(attempt):
    return attempt.world.observe(attempt.world.state)[0]


@pytest.mark.parametrize("seed", range(10))
def test_classic_follows_gymnasiums_own_cartpole(seed):
    attempt, theirs = attempt_at("classic", seed), gymnasium.make("CartPole-v1").unwrapped
    theirs.reset()
    theirs.state = sees(attempt).astype(float)
    assert np.abs(theirs.state).max() <= 0.05
    for action in np.random.default_rng(seed).integers(2, size=20):
        observation, reward, terminated, _, _ = theirs.step(action)
        attempt.tick(action)
        np.testing.assert_allclose(sees(attempt)[[0, 2]], observation[[0, 2]], atol=0.001)
        np.testing.assert_allclose(sees(attempt)[[1, 3]], observation[[1, 3]], atol=0.025)
        assert attempt.reward_terms[-1].sum() == reward
        if terminated or attempt.outcome:
            assert abs(observation[2]) > np.radians(12) - 0.001
            break


def test_tutorial_has_unitys_units_signs_and_rewards():
    attempt = attempt_at("tutorial")
    x, velocity, spin, angle = sees(attempt)
    assert abs(x) <= 2 and abs(angle) <= 5 and velocity == spin == 0
    for _ in range(10):
        attempt.tick(1)
    _, velocity, spin, later_angle = sees(attempt)
    assert velocity == pytest.approx(1.5, abs=0.01)
    assert spin > 0 and later_angle > angle + 2  # pushing right tips it counter-clockwise
    assert attempt.reward_terms.sum() == pytest.approx(1.0)
    assert evaluate(ScriptedPlayer(find_stage("cartpole/tutorial")), range(5)).mean_reward == pytest.approx(
        50
    )


def test_the_tutorials_wall_costs_75():
    attempt = attempt_at("tutorial")
    attempt.world.state["x"], attempt.world.state["velocity"] = 8.84, 2
    attempt.world.set_parameters({})
    attempt.tick(1)
    assert attempt.outcome.cause == "hit_wall"
    assert attempt.reward_terms.sum() == pytest.approx(-74.9)


def test_with_no_key_an_exact_stage_alternates_and_the_others_coast():
    pushes = {}
    for name in ("classic", "balance"):
        attempt = attempt_at(name)
        for _ in range(4):
            attempt.tick(attempt.world.steer(np.zeros((1, 2))))
        pushes[name] = attempt.states["push"][1:].tolist()
    assert pushes == {"classic": [-1, 1, -1, 1], "balance": [0, 0, 0, 0]}


def test_a_shorter_pole_falls_sooner_even_when_changed_in_play():
    def fall_seconds(attempt):
        while not attempt.outcome:
            attempt.tick(0)
        assert attempt.outcome.cause == "fell"
        return attempt.outcome.seconds

    changed = attempt_at("balance", gust_strength=0)
    changed.intervene(pole_length=1.0)
    short = fall_seconds(attempt_at("balance", pole_length=1, gust_strength=0))
    assert fall_seconds(changed) == short < fall_seconds(attempt_at("balance", gust_strength=0)) / 2


def test_gusts_are_shown_first_grow_and_are_the_same_whoever_plays():
    stage = find_stage("cartpole/storm")
    gust = [event.name for event in stage.spec.events].index("gust")
    scripted, late = stage.attempt(1), stage.attempt(1)
    scripted.finish(ScriptedPlayer(stage))
    late.finish(KeyboardScript(stage, 0.3))
    shared = min(scripted.ticks, late.ticks)
    assert np.array_equal(scripted.events[:shared, gust], late.events[:shared, gust])
    strikes = np.flatnonzero(scripted.events[:, gust])
    assert np.all(outdoors.gust_warning(scripted.states[strikes - 25]) > 0)
    assert scripted.events[strikes[-1], gust] > 2 * scripted.events[strikes[0], gust]
    assert scripted.outcome.success and scripted.outcome.score == scripted.outcome.seconds > 30


def test_a_spinning_pole_stays_on_its_cart():
    stage = find_stage("cartpole/swingup")
    attempt = stage.attempt(0)
    for tick in range(300):
        if tick < 20:
            attempt.intervene(shove=(-1, 0))
        attempt.tick(0)
        pivot = attempt.world._pivots[0]
        assert (pivot.b.local_to_world(pivot.anchor_b) - pivot.a.position).length < 0.05
    assert np.abs(attempt.states["spin"]).max() > 4


@pytest.mark.parametrize("name", find_level("cartpole").stage_names)
def test_the_script_wins_and_random_play_does_not(name):
    stage = find_stage(f"cartpole/{name}")
    assert evaluate(ScriptedPlayer(stage), range(20)).success_rate >= 0.9
    assert evaluate(RandomPlayer(stage), range(20)).success_rate == 0
