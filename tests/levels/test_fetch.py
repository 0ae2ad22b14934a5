import numpy as np
import pytest

from outlearn.levels import find_stage
from outlearn.levels.fetch import chains, park, rules
from outlearn.levels.fetch.scripted import run_to, wait_in_the_centre
from outlearn.players.baselines import KeyboardScript, ScriptedPlayer
from outlearn.runs.models import load_player
from outlearn.sim import TICK_SECONDS, markov
from tests.benchmarks.fetch import final_states

SEEDS = np.arange(100)


def started(name, seeds=SEEDS, **parameters):
    world = find_stage(f"fetch/{name}").world(len(seeds))
    world.reset(seeds, parameters=parameters)
    return world


def throws(name, seeds=SEEDS):
    """The states just before and just after every throw to the scripted dog."""
    world, before, after = started(name, seeds), [], []
    while not world.ended.all():
        earlier = world.state.copy()
        world.step(wait_in_the_centre(world))
        thrown = (earlier["timer"] < 0) & (world.state["timer"] >= 0)
        before.append(earlier[thrown])
        after.append(world.state[thrown])
    return np.concatenate(before), np.concatenate(after)


def run_to_site(attempt, site):
    """One tick towards a site. Returns its events."""
    state = attempt.world.state
    offset = park.SITES[site] - state["position"]
    return attempt.tick(run_to(state["position"], state["velocity"], offset, np.array([True])))


def test_park_rows_are_peaked_distributions_with_no_self_transitions():
    matrices = chains.peaked_matrices(SEEDS)
    assert not markov.faulty_rows(matrices.reshape(-1, park.N))
    assert not matrices.diagonal(axis1=1, axis2=2).any()
    assert matrices.max(axis=2).min() >= 0.7
    assert len(np.unique(matrices, axis=0)) == len(SEEDS)


@pytest.mark.parametrize("name", ["park", "fog"])
def test_sticks_land_as_often_as_the_chances_on_show(name):
    before, after = throws(name, np.arange(200))
    chances, landed = before["chances"], after["sticks"]
    assert len(landed) == 200 * 10
    assert not landed[chances == 0].any()
    for band in (chances < 0.1, (chances >= 0.1) & (chances < 0.5), chances >= 0.5):
        assert landed[band].mean() == pytest.approx(chances[band].mean(), abs=0.03)


def test_the_fog_belief_is_the_forward_filter_and_the_wind_stays_hidden():
    before, after = throws("fog", [7])
    matrix = before["matrix"][0]
    start = markov.advance(before["belief"][0], matrix)
    expected = markov.forward_filter(start, matrix, chains.LANDINGS, after["site"].tolist())
    np.testing.assert_allclose(after["belief"], expected, atol=1e-5)
    world, other_wind = started("fog"), after.copy()
    other_wind["chain"] = (after["chain"] + 1) % park.N
    assert np.array_equal(world.observe(after), world.observe(other_wind))


def test_a_seed_throws_the_same_sticks_whoever_plays():
    stage, orders = find_stage("fetch/fog"), []
    for player in (ScriptedPlayer(stage), KeyboardScript(stage)):
        attempt = stage.attempt(3)
        attempt.finish(player)
        orders.append(attempt.states["site"][np.flatnonzero(np.diff(attempt.states["fetched"]))].tolist())
    assert len(orders[0]) == 10
    assert orders[0] == orders[1]


def test_in_steady_the_stick_likeliest_to_stay_is_the_real_one_under_a_new_matrix_each_round():
    _, after = throws("steady")
    assert not markov.faulty_rows(after["matrix"].reshape(-1, park.N))
    assert len(np.unique(after["matrix"], axis=0)) == len(after)
    assert (after["sticks"].sum(axis=1) == 3).all()
    stays = after["matrix"].diagonal(axis1=1, axis2=2) * after["sticks"]
    assert np.array_equal(stays.argmax(axis=1), after["site"])
    assert (np.diff(np.sort(stays)[:, -2:]) > 0.04).all()


def test_a_wrong_stick_costs_time_and_the_other_vanishes():
    _, after = throws("steady", [1])
    wrong = next(site for site in np.flatnonzero(after["sticks"][0]) if site != after["site"][0])
    attempt = find_stage("fetch/steady").attempt(1)
    while "wrong_stick" not in run_to_site(attempt, wrong):
        assert not attempt.outcome
    bitten_at = attempt.states["position"][-1]
    for _ in range(rules.to_ticks(rules.CHEW_SECONDS)):
        run_to_site(attempt, after["site"][0])
    assert park.length(attempt.states["position"][-1] - bitten_at) < 0.1
    assert sum(run_to_site(attempt, wrong).get("vanished", 0) for _ in range(20)) == 1
    assert np.flatnonzero(attempt.states["sticks"][-1]).tolist() == [after["site"][0]]


@pytest.mark.parametrize(("moving", "rest_seconds"), [((0, 0), 6.0), ((0, 40), 6.0), ((60, 100), 2.8)])
def test_a_steady_rest_is_off_the_clock_and_moving_then_sitting_skips_it(moving, rest_seconds):
    attempt = find_stage("fetch/steady").attempt(1)
    while "thrown" not in attempt.tick([attempt.ticks in range(*moving), 0]):
        pass
    assert attempt.ticks * TICK_SECONDS == pytest.approx(rest_seconds)
    assert attempt.states["score"][-1] == 0


def test_the_fastest_dog_never_passes_through_a_trunk_or_the_fence():
    world = started("park", top_speed=12, momentum=0.1)
    angles = np.linspace(0, 2 * np.pi, len(SEEDS))
    bumps = 0
    for _ in range(150):
        bumps += world.step(np.column_stack([np.cos(angles), np.sin(angles)]), ticks=1)[-1]
        position = world.state["position"]
        assert (np.abs(position) < park.HALF_SIZE).all()
        assert park.length(position[:, None] - park.TREES).min() > park.TRUNK_RADIUS
    assert (bumps > 0).all()


def test_a_diagonal_is_no_quicker():
    world = started("park", [0, 0])
    world.step(np.array([[1.0, 0], [1.0, 1.0]]))
    straight, diagonal = park.length(world.state["velocity"])
    assert diagonal == pytest.approx(straight)


def test_practice_can_mix_the_stages():
    assert set(started("park", stage_mix=1).state["rules"]) == {rules.PARK, rules.STEADY, rules.FOG}
    assert set(started("fog").state["rules"]) == {rules.FOG}


@pytest.mark.parametrize("name", ["park", "fog"])
def test_the_champion_chases_15_percent_less_than_the_scripted_dog(name):
    stage = find_stage(f"fetch/{name}")
    champion, scripted = (
        final_states(load_player(model, stage), SEEDS) for model in ("champion", "scripted")
    )
    assert champion["success"].all()
    assert scripted["success"].all()
    assert champion["chase_ticks"].mean() < 0.85 * scripted["chase_ticks"].mean()
