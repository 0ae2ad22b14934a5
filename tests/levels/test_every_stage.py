"""Properties that every stage of every level has."""

import re

import numpy as np
import pytest

from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage, level_names
from outlearn.players.baselines import RandomPlayer, ScriptedPlayer

STAGES = {stage.id: stage for stage in all_stages()}
STAGES["labyrinth/03-blind"] = find_stage("labyrinth/03", sensing="blind")
SEEDS = [11, 12, 13]
TICKS = 120
# Arenas in a batch stand at offsets, which changes the last bits of their arithmetic.
BATCH_TOLERANCE = 1e-4
VARIED_TICKS = 3000
# Patterns for stages and for their columns that never vary, with the reason.
CONSTANT_COLUMNS = [
    ("labyrinth/.*", "route 2 left", "Ahead is defined as the way to this point."),
    ("labyrinth/01", "hole .*", "The board has no holes."),
    ("labyrinth/02", "hole [23].*|hole .* of route [3-7]", "Its few holes lie far apart, and off the route."),
    ("labyrinth/0[34]", "hole 3.*", "Three holes are hardly ever in range at once."),
    ("sorter/20", r"slot_\d+_present", "Every slot holds a tile."),
    ("hockey/table", "bumper_.", "It shares its models with the table that has them."),
    ("fetch/.*", "site_._real", "An item set marks its real rows, and all six sites are real."),
    ("fetch/(park|fog)", r"matrix_(.)_\1", "The stick is never thrown to the same site twice running."),
    ("fetch/(park|fog)", "chew_left", "There is one stick, so none is wrong."),
]


@pytest.fixture(params=STAGES)
def stage(request):
    return STAGES[request.param]


def started(stage, seeds, **parameters):
    world = stage.world(len(seeds))
    world.reset(seeds, parameters=parameters)
    return world


def lively_actions(stage, seeds, ticks=TICKS):
    """Scripted play with random moves mixed in, as [decision, arena, ...]."""
    world, players = started(stage, seeds), (ScriptedPlayer(stage), RandomPlayer(stage))
    actions = []
    for decision in range(ticks // stage.spec.decision_period):
        actions.append(players[decision % 5 == 4].act(world))
        world.step(actions[-1])
    return np.array(actions)


def observed(world, actions):
    seen = []
    for action in actions:
        world.step(action)
        seen.append(world.observe(world.state))
    return np.array(seen)


def test_observations_and_actions_fit_the_spec(stage):
    spec, world = stage.spec, started(stage, SEEDS)
    actions = lively_actions(stage, SEEDS)
    seen = observed(world, actions)
    assert seen.dtype == np.float32
    assert all(spec.observation_space.contains(row) for row in seen[:, 0])
    assert all(spec.action_space.contains(row.astype(spec.action_space.dtype)) for row in actions[:, 0])
    assert len({reading.name for reading in spec.observations}) == seen.shape[2]
    assert len(spec.action_names) == (sum(spec.branches) or spec.action_shape[0])
    assert np.all((world.state["progress"] >= 0) & (world.state["progress"] <= 1))


def test_every_observation_varies_but_for_those_listed(stage):
    seeds = np.arange(32)
    world, script, chance = started(stage, seeds), ScriptedPlayer(stage), RandomPlayer(stage)
    lapses = np.linspace(0, 1, len(seeds)) ** 2  # from the script alone to random moves alone
    generator = np.random.default_rng(0)
    low = high = world.observe(world.state)[0]
    for _ in range(VARIED_TICKS // stage.spec.decision_period):
        actions, lapsing = script.act(world).copy(), generator.random(len(seeds)) < lapses
        actions[lapsing] = chance.act(world)[lapsing]
        world.step(actions)
        seen = world.observe(world.state)
        low, high = np.minimum(low, seen.min(axis=0)), np.maximum(high, seen.max(axis=0))
    names = [reading.name for reading in stage.spec.observations]
    constant = {name for name, spread in zip(names, high - low, strict=True) if spread < BATCH_TOLERANCE}
    patterns = [columns for stages, columns, _ in CONSTANT_COLUMNS if re.fullmatch(stages, stage.id)]
    assert {name for name in constant if not any(re.fullmatch(each, name) for each in patterns)} == set()


def test_one_seed_and_the_same_actions_give_the_same_run(stage):
    actions = lively_actions(stage, SEEDS)
    world = started(stage, SEEDS)
    first = observed(world, actions)
    world.reset(SEEDS)
    assert np.array_equal(first, observed(world, actions))
    assert np.array_equal(first, observed(started(stage, SEEDS), actions))


def test_arenas_never_affect_each_other(stage):
    actions = lively_actions(stage, SEEDS)
    undisturbed = observed(started(stage, SEEDS), actions)[:, 0]
    world, seen = started(stage, [SEEDS[0], SEEDS[0], 99]), []
    for decision, action in enumerate(actions):
        action = np.concatenate((action[:1], RandomPlayer(stage).act(world)[1:]))
        if decision == 7:
            world.reset([5], np.array([2]))
        seen.append(observed(world, [action])[0, 0])
    np.testing.assert_allclose(seen, undisturbed, atol=1e-6)


def test_a_batch_agrees_with_single_arenas(stage):
    seeds = list(range(20, 30))
    actions = lively_actions(stage, seeds, ticks=80)
    together = observed(started(stage, seeds), actions)
    for row in (0, 9):
        alone = observed(started(stage, seeds[row : row + 1]), actions[:, row : row + 1])
        np.testing.assert_allclose(together[:, row], alone[:, 0], atol=BATCH_TOLERANCE)


def test_an_arena_reset_in_a_used_space_plays_like_a_fresh_one(stage):
    actions = lively_actions(stage, SEEDS, ticks=60)
    used = started(stage, [1, 2, 3])
    observed(used, actions)
    used.reset(SEEDS, np.arange(3))
    fresh = started(stage, SEEDS)
    np.testing.assert_allclose(observed(used, actions), observed(fresh, actions), atol=0.01)


def test_rewards_are_weights_times_events(stage):
    weights = {f"reward_{event.name}": index + 0.5 for index, event in enumerate(stage.spec.events)}
    attempt, player = stage.attempt(3, weights), ScriptedPlayer(stage)
    expected = 0.0
    for _ in range(400):
        expected += sum(weights[f"reward_{name}"] * n for name, n in attempt.follow(player).items())
    assert expected != 0
    assert attempt.reward_terms.sum() == pytest.approx(expected)


def test_a_decision_is_its_ticks_one_by_one(stage):
    attempt, world, player = stage.attempt(4), started(stage, [4]), ScriptedPlayer(stage)
    events = sum(world.step(player.act(world))[:, 0] for _ in range(15))
    for _ in range(15 * player.period):
        attempt.follow(player)
    assert attempt.states[-1] == world.state[0]
    np.testing.assert_allclose(attempt.events.sum(axis=0), events)


def test_observations_come_from_the_state_alone_in_new_arrays(stage):
    attempt, player, live = stage.attempt(5), ScriptedPlayer(stage), []
    for _ in range(40):
        live.append(attempt.world.observe(attempt.world.state))
        attempt.follow(player)
    assert not np.shares_memory(live[0], live[1])
    rebuilt = started(stage, [5]).observe(attempt.states[:40])
    np.testing.assert_allclose(rebuilt, np.concatenate(live), atol=1e-6)


def test_an_ended_arena_stays_as_it_ended(stage):
    world, player = started(stage, SEEDS), RandomPlayer(stage)
    rows = world.duel.state[:2] if stage.spec.is_duel else world.state[:1]
    rows["tick"] = stage.spec.max_ticks - 1
    world.step(player.act(world))
    assert world.ended[0]
    assert world.truncated.tolist() == [True, False, False]
    final = world.state[0].copy()
    assert not world.step(player.act(world))[:, 0].any()
    assert world.state[0] == final
    assert world.outcome(0).cause == "out_of_time"


def test_a_shove_changes_the_run(stage):
    plain, shoved = stage.attempt(6), stage.attempt(6)
    shoved.intervene(shove=(1, 0))
    for attempt in (plain, shoved):
        for _ in range(3):
            attempt.tick(attempt.world.steer(np.zeros((1, 2))))
    assert plain.states[-1] != shoved.states[-1]


@pytest.mark.parametrize("level", level_names())
def test_parameters_that_are_unknown_or_out_of_range_are_refused(level):
    stage = find_stage(level)
    with pytest.raises(UserError, match=r"Unknown environment parameter 'gravy'.*reward_"):
        stage.attempt(0, {"gravy": 1})
    setting = stage.spec.settings[0]
    for value in (setting.high + 1, float("nan")):
        with pytest.raises(UserError, match=setting.name):
            stage.attempt(0, {setting.name: value})


def test_an_unknown_stage_names_the_nearest():
    with pytest.raises(UserError, match="Did you mean 'cartpole/storm'"):
        find_stage("cartpole/strom")
    with pytest.raises(UserError, match="takes no board"):
        find_stage("sorter", board="maze.toml")
