import math

import numpy as np
import pytest

from outlearn.levels import find_stage
from outlearn.levels.labyrinth import BOARD_NAMES
from outlearn.levels.labyrinth.board import HOLE_RADIUS
from outlearn.levels.labyrinth.grid import as_complex, as_pairs
from outlearn.levels.labyrinth.world import DRAG, TOP_SPEED
from outlearn.players.baselines import KeyboardScript
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from outlearn.sim import TICK_SECONDS
from outlearn.sim.seeds import EXAM_SEEDS, TRAINING_SEEDS

LONG = {"size": [500, 200], "start": [20, 100], "finish": [20, 180]}
RIGHT = [1.0, 0.0]


def stage_of(**fields):
    return find_stage("labyrinth", board=LONG | fields)


def hold(attempt, action, seconds):
    return [attempt.tick(action) for _ in range(round(seconds / TICK_SECONDS))]


def side(first, last, point):
    return np.sign((np.conj(last - first) * (point - first)).imag)


def total(events, name):
    return sum(tick.get(name, 0) for tick in events)


def test_the_board_follows_at_a_limited_rate_and_the_ball_rolls_like_a_solid_sphere():
    attempt = stage_of().attempt(0, {"rolling_resistance": 0})
    hold(attempt, RIGHT, 0.3)
    tilts, speeds = attempt.states["tilt"][:, 0], attempt.states["velocity"][:, 0]
    assert 0 < tilts[1] < 3
    assert tilts[-1] == tilts.max() == 10
    acceleration = (speeds[-1] - speeds[-2]) / TICK_SECONDS + DRAG * speeds[-1]
    assert acceleration == pytest.approx(5 / 7 * 9810 * math.sin(math.radians(10)), rel=0.01)


def test_a_level_board_brings_the_ball_to_rest():
    attempt = stage_of().attempt(0)
    hold(attempt, RIGHT, 0.1)
    hold(attempt, [0, 0], 3)
    assert np.abs(attempt.states["velocity"][-1]).max() < 1e-6


def test_a_knock_is_heard_with_its_strength_and_leaning_is_silent():
    attempt = stage_of(walls=[[100, 0, 100, 200]]).attempt(0, {"bounce": 0.5})
    events = hold(attempt, RIGHT, 4)
    hit = next(tick for tick, happened in enumerate(events) if "wall_hit" in happened)
    before, after = attempt.states["velocity"][hit : hit + 2, 0]
    assert after == pytest.approx(-0.5 * before, rel=0.2)
    assert events[hit]["wall_hit"] == pytest.approx((before - after) / 1000, rel=0.1)
    assert total(events[-50:], "wall_hit") == 0


@pytest.mark.parametrize("bounce", [0, 0.7])
@pytest.mark.parametrize(
    "walls",
    [
        [[400, 0, 400, 200]],
        [[200, 160, 480, 100], [200, 40, 480, 100]],
        [[100, 160, 400, 107], [100, 40, 400, 93]],
    ],
    ids=["flat", "wedge", "slit"],
)
def test_nothing_tunnels_at_the_steepest_tilt(walls, bounce):
    world = stage_of(walls=walls).world(16)
    world.reset(range(16), parameters={"max_tilt": 15, "bounce": bounce, "rolling_resistance": 0})
    first, last = as_complex(np.reshape(walls, (-1, 2, 2))).T[:, :, None]
    actions = np.stack([np.ones(16), np.linspace(-0.1, 0.1, 16)], axis=1)
    fastest = 0
    for tick in range(200):
        if tick % 25 == 0:
            world.shove(np.array(RIGHT))
        before = as_complex(world.state["position"].copy())
        world.step(actions, ticks=1)
        after = as_complex(world.state["position"])
        crossed = side(first, last, before) != side(first, last, after)
        assert not (crossed & (side(before, after, first) != side(before, after, last))).any()
        fastest = max(fastest, np.abs(as_complex(world.state["velocity"])).max())
    assert fastest == pytest.approx(TOP_SPEED, abs=1)


def test_no_speed_carries_the_ball_over_a_hole_s_edge():
    y = stage_of().attempt(0).states["position"][0, 1]
    for x in np.linspace(400, 413, 6):
        attempt = stage_of(holes=[[100, 20], [x, y + HOLE_RADIUS - 0.3]]).attempt(0)
        events = hold(attempt, RIGHT, 2)
        assert attempt.outcome.cause == "fell"
        assert total(events, "fell") == 1
        final = attempt.states[-1]
        assert attempt.world.course(final).holes[final["hole"] - 1, 0] == x


def test_a_grazed_rim_pulls_the_ball_towards_the_hole():
    y = stage_of().attempt(0).states["position"][0, 1]
    attempt = stage_of(holes=[[100, y + HOLE_RADIUS + 0.8]]).attempt(0)
    events = hold(attempt, RIGHT, 0.7)
    assert attempt.outcome is None
    assert total(events, "rim") > 0
    assert attempt.states["velocity"][-1, 1] > 1


def test_progress_adds_up_to_the_route():
    stage = find_stage("labyrinth/03")
    attempt = stage.attempt(0)
    assert attempt.finish(load_player("scripted", stage)).progress == 1
    sums = dict(zip((event.name for event in stage.spec.events), attempt.events.sum(axis=0), strict=True))
    assert sums["progress"] == pytest.approx(attempt.world.course(attempt.states[0]).length, abs=5)
    assert sums["time"] == pytest.approx(attempt.outcome.seconds)
    assert sums["finished"] == 1


def test_a_cell_is_new_only_once_in_an_episode():
    attempt = stage_of(walls=[[100, 0, 100, 200]]).attempt(0)
    there = hold(attempt, RIGHT, 1) + hold(attempt, [-1, 0], 1)
    assert total(there, "new_cell") == 6
    assert total(hold(attempt, RIGHT, 1), "new_cell") == 0


def test_keys_ramp_and_recentre_while_a_stick_is_direct():
    attempt = stage_of().attempt(0)

    def press(direction, ticks, analog=False):
        for _ in range(ticks):
            attempt.tick(attempt.world.steer(np.array([direction]), analog))
        return attempt.states["command"][-1, 0]

    assert 0 < press(RIGHT, 1) < 0.1
    assert press(RIGHT, 30) == 1
    assert 0 < press([0, 0], 3) < 1
    assert press([0, 0], 10) == 0
    assert press([-0.5, 0], 1, analog=True) == -0.5


def test_actions_are_rounded_before_use():
    exact, noisy = stage_of().attempt(0), stage_of().attempt(0)
    hold(exact, [0.5, 1], 0.5)
    hold(noisy, [0.5001, 7], 0.5)
    assert np.array_equal(exact.states["position"], noisy.states["position"])


def test_a_turned_board_looks_the_same_but_for_the_heading():
    def observed(turn):
        def at(*points):
            return as_pairs(100 + 100j + turn * np.array(points)).ravel().tolist()

        board = {"size": [200, 200], "start": at(-60), "finish": at(80), "holes": [at(-40 + 24j)]}
        world = find_stage("labyrinth", board=board | {"walls": [at(-80 - 20j, 80 - 20j)]}).world(1)
        state = world.state.copy()
        state["position"], state["velocity"] = at(-50), as_pairs(turn * (90 - 40j))
        return world.observe(state)[0]

    east, north = observed(1), observed(1j)
    assert complex(*north[:2]) == pytest.approx(1j * complex(*east[:2]))
    assert north[2:] == pytest.approx(east[2:], abs=0.15)  # a cell of the grid


def test_the_inspector_is_told_what_the_policy_senses():
    attempt = stage_of(holes=[[22, 122], [400, 30]], finish=[300, 100]).attempt(0)
    sensed = attempt.world.sensed(attempt.states[0])
    assert sensed.holes.tolist() == [[22, 122]]
    assert (np.diff(sensed.route_points[:, 0]) > 0).all()
    assert sensed.wall_points[:, 0].min() == pytest.approx(6, abs=3)
    blind = find_stage("labyrinth/03", sensing="blind").attempt(0)
    assert blind.world.sensed(blind.states[0]) is None


def test_blind_sensing_is_the_same_on_every_board():
    state = find_stage("labyrinth/03").attempt(0).states
    slalom, tour = (find_stage(f"labyrinth/{name}", sensing="blind").world(1) for name in ("03", "08"))
    assert np.array_equal(slalom.observe(state), tour.observe(state))


def test_training_shares_a_slowly_refreshed_pool_that_evaluation_never_sees():
    world = find_stage("labyrinth/random").world(8)
    rng, rows, boards = np.random.default_rng(0), np.arange(8), set()
    world.reset(TRAINING_SEEDS[:8], parameters={"board_pool": 2, "board_reuse": 20})
    assert len(set(world.state["board_seed"].tolist())) == 2
    for _ in range(12):
        world.reset(rng.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop, 8), rows)
        boards |= set(world.state["board_seed"].tolist())
        starts = [world.course(record).board.start for record in world.state]
        assert np.abs(world.state["position"] - starts).max() < 3
    assert 4 <= len(boards) <= 7
    assert all(seed in TRAINING_SEEDS for seed in boards)
    assert len(world.courses.courses) <= 4
    world.reset(range(8), rows)
    assert world.state["board_seed"].tolist() == list(range(8))
    script = load_player("scripted", find_stage("labyrinth/random"))
    while not world.ended.all():
        world.step(script.act(world))
    assert world.state["success"].all()  # so no wall of an old board was left behind


def test_each_round_of_an_exam_has_an_ordinary_board_of_its_own():
    world, seeds = find_stage("labyrinth/random").world(2), EXAM_SEEDS[:400:200]
    world.reset(seeds)
    assert [world.course(record).board.name for record in world.state] == [f"Random {seed}" for seed in seeds]


def test_random_starts_lie_along_the_route():
    world = find_stage("labyrinth/08").world(50)
    world.reset(range(50), parameters={"random_starts": 1})
    assert np.ptp(world.state["to_go"]) > 1500
    world.step(np.zeros((50, 2)))
    assert not world.ended.any()


@pytest.mark.parametrize("name", BOARD_NAMES)
def test_the_script_clears_every_board(name):
    assert evaluate(load_player("scripted", find_stage(f"labyrinth/{name}")), range(4)).success_rate == 1


@pytest.mark.parametrize("delay", [0.15, 0.3])
def test_late_keys_clear_the_first_board(delay):
    assert evaluate(KeyboardScript(find_stage("labyrinth"), delay, 0.1), range(8)).success_rate == 1


def test_tight_boards_are_for_practice_only_and_can_be_played():
    stage = find_stage("labyrinth/random")
    world, settings = stage.world(24), {"tight_boards": 0.5, "board_pool": 12}
    world.reset([*range(12), *TRAINING_SEEDS[:12]], parameters=settings)
    names = [world.course(record).board.name for record in world.state]
    assert names[:12] == [f"Random {seed}" for seed in range(12)]
    assert sum(name.startswith("Tight") for name in names) == 6
    champion = load_player("champion", stage)
    while not world.ended.all():
        world.step(champion.act(world))
    assert world.state["success"].mean() > 0.8
