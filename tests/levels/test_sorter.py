import numpy as np
import pytest

from outlearn.levels import find_stage
from outlearn.levels.sorter import world as sorter
from outlearn.players.baselines import RandomPlayer, ScriptedPlayer
from outlearn.scoring.evaluation import evaluate

FORWARD = (1, 0, 0)


def rooms(tiles, count, **parameters):
    world = find_stage(f"sorter/{tiles}").world(count)
    world.reset(range(count), parameters=parameters)
    return world


@pytest.mark.parametrize("tiles", [3, 5, 10, 20])
def test_a_room_has_exactly_its_tiles_with_distinct_numbers(tiles):
    numbers = rooms(tiles, 50).state["numbers"]
    assert all(len(set(row[row > 0])) == np.count_nonzero(row) == tiles for row in numbers)
    assert set(numbers.ravel()) - {0} == set(range(1, 21))
    assert numbers.any(axis=0).all()


def test_practice_draws_the_count_from_one_to_num_tiles():
    assert set(np.count_nonzero(rooms(20, 100, num_tiles=4).state["numbers"], axis=1)) == {1, 2, 3, 4}


def test_motion_is_unitys():
    def after(action, ticks):
        attempt = find_stage("sorter/3").attempt(0)
        for _ in range(ticks):
            attempt.tick(action)
        return attempt.states[-1]

    assert after(FORWARD, 1)["vy"] == pytest.approx(2 * 0.92)
    assert after(FORWARD, 45)["vy"] == pytest.approx(23 * (1 - 0.92**45))
    assert after((0, 0, 2), 50)["heading"] == pytest.approx(np.radians(200))
    strafe = after((1, 1, 0), 5)
    assert strafe["x"] > 0 and strafe["y"] == pytest.approx(0)


def test_the_floor_takes_a_fixed_speed_down_to_a_stop():
    world = rooms(3, 2, friction=np.array([0, 0.6]))
    world.step(np.tile(FORWARD, (2, 1)), ticks=45)
    top_speeds = np.array([23, 23 - 0.2943 / 0.08])
    assert world.state["vy"] == pytest.approx(top_speeds * (1 - 0.92**45))
    world.step(np.tile((2, 0, 0), (2, 1)), ticks=20)
    world.step(np.zeros((2, 3), int), ticks=30)
    assert world.state["vy"][0] < 0 and world.state["vy"][1] == 0


def test_walls_grip_only_with_friction():
    def slide_along_wall(friction):
        attempt = find_stage("sorter/3").attempt(0)
        attempt.world.state["numbers"] = 0  # no tile can end the round
        while attempt.states[-1]["y"] < 19:
            attempt.tick(FORWARD)
        attempt.intervene(friction=friction)
        for action in [(1, 0, 2)] * 6 + [FORWARD] * 20:  # It leans on the wall, 24° from head on.
            attempt.tick(action)
        return abs(attempt.states[-1]["vx"])

    assert slide_along_wall(0) > 3
    assert slide_along_wall(0.6) < 0.5


def test_a_room_without_friction_is_unchanged_by_a_neighbour_with_it():
    alone, mixed = rooms(3, 2), rooms(3, 2, friction=np.array([0, 1]))
    for _ in range(60):
        for world in (alone, mixed):
            world.step(ScriptedPlayer(find_stage("sorter/3")).act(world))
        assert alone.state[0] == mixed.state[0]
    assert alone.state[1] != mixed.state[1]


def test_the_smallest_tile_pays_and_any_other_ends_the_round():
    world, rewards = rooms(20, 60), 0
    for _ in range(30):
        rewards += world.reward_terms(world.step(np.tile(FORWARD, (60, 1)))).sum(axis=0)
    right = world.state["numbers"][:, 0] == 1
    assert right.any()
    assert np.array_equal(world.ended, ~right)  # leaning on a visited tile is harmless
    assert np.array_equal(world.state["visited"][:, 0], right)
    np.testing.assert_allclose(rewards, np.where(right, 1, -1) - world.state["tick"] / 5000)
    assert world.outcome(np.argmin(right)).cause == "wrong_tile"


def test_nothing_leaves_the_room_or_enters_a_tile_unnoticed():
    world, rng = rooms(10, 100), np.random.default_rng(0)
    for tick in range(400):
        if tick % 50 == 0:
            directions = rng.normal(size=(100, 2))
        if tick % 20 == 0:
            world.shove(rng.normal(size=2))
        world.step(world.steer(directions), ticks=1)
        state = world.state
        radius = np.hypot(state["x"], state["y"])
        assert radius.max() < sorter.ROOM_RADIUS + 0.4  # one tick's dent at the hardest shove
        slots = np.arctan2(state["x"], state["y"]) / sorter.SLOT_ANGLE
        nearest = np.rint(slots).astype(int)
        on_a_face = (np.abs(slots - nearest) < 0.25) & (radius > sorter.TILE_FACE_RADIUS - 0.4)
        waiting = (state["numbers"] > 0) & ~state["visited"]
        assert not (on_a_face & waiting[np.arange(100), nearest] & ~world.ended).any()
    assert world.ended.sum() > 50


def test_the_observation_does_not_mark_the_next_tile():
    world = rooms(20, 1)
    swapped = world.state.copy()
    swapped["numbers"] = swapped["numbers"][:, ::-1]
    assert sorter.next_slot(swapped) != sorter.next_slot(world.state)
    changed = np.flatnonzero(world.observe(swapped) != world.observe(world.state))
    assert all(sorter.SPEC.observations[column].name.endswith("_number") for column in changed)


def test_direct_steering_goes_where_it_points():
    attempt = find_stage("sorter/3").attempt(0)
    for _ in range(40):
        attempt.tick(attempt.world.steer(np.array([[-1.0, -1.0]])))
    last = attempt.states[-1]
    assert np.arctan2(last["x"], last["y"]) == pytest.approx(np.radians(-135), abs=0.15)
    assert last["heading"] == pytest.approx(np.radians(-135), abs=0.1)


def test_the_script_wins_and_random_play_does_not():
    assert evaluate(ScriptedPlayer(find_stage("sorter/20")), range(20)).success_rate == 1
    assert evaluate(RandomPlayer(find_stage("sorter/10")), range(5)).success_rate == 0
