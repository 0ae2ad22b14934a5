"""What both duels share, and each one's own rules."""

import numpy as np
import pytest

from outlearn.levels import all_stages, find_stage
from outlearn.levels.hockey import table
from outlearn.levels.hockey.rules import HOLD_SECONDS, PAUSE_TICKS, PUCK
from outlearn.levels.sorter import duel as sorter
from outlearn.levels.sorter.world import SLOT_DIRECTIONS
from outlearn.players.baselines import RandomPlayer, ScriptedPlayer
from outlearn.recordings.format import load_recording, save_recording
from outlearn.recordings.playback import verify_recording
from outlearn.runs.models import against, load_player
from outlearn.sim import TICK_SECONDS
from outlearn.sim.duel import OTHER, OWN, PLACE, REACTION_SECONDS, SPEED

TABLE, BUMPERS, ROOM = map(find_stage, ("hockey/table", "hockey/bumpers", "sorter/duel"))
every_duel = pytest.mark.parametrize("stage", [s for s in all_stages() if s.spec.is_duel], ids=lambda s: s.id)


def started(stage, arenas=1, bodies=None):
    duel = stage.seating.duel(arenas)
    duel.reset(np.arange(arenas).repeat(2))
    if bodies is not None:
        duel._put(2 * np.arange(arenas), np.array(bodies, float).reshape(arenas, -1, 4))
    return duel


def idle(duel, ticks):
    return duel.step(duel.steer(np.zeros((len(duel.state), 2))), ticks)


def with_puck(*puck):
    """The mallets stand out of its way."""
    return started(TABLE, bodies=[(-0.3, 0.5, 0, 0), (0.3, -0.5, 0, 0), puck])


@every_duel
def test_the_two_rows_of_an_arena_are_one_match_seen_from_both_sides(stage):
    duel, players = started(stage, 4), (ScriptedPlayer(stage), RandomPlayer(stage))
    while not duel.ended.all():
        events = duel.step(players[int(duel.state["tick"].max()) % 20 == 0].act(duel))
        first, second = duel.state[::2], duel.state[1::2]
        np.testing.assert_allclose(
            first["bodies"][:, [OWN, OTHER]], -second["bodies"][:, [OTHER, OWN]], atol=1e-9
        )
        assert (first["points"] == second["other_points"]).all() and (events[0, ::2] == events[1, 1::2]).all()
        assert (duel.ended[::2] == duel.ended[1::2]).all()
    assert (first["success"] != second["success"]).all()
    assert (np.maximum(first["points"], second["points"]) == stage.spec.score.to_win).all()


@every_duel
def test_a_model_sees_its_opponent_move_only_after_its_reaction_time(stage):
    seen = []
    for push in (0, 1):
        duel = started(stage)
        actions = duel.steer(np.array([(0, 0), (0, push)]))
        seen.append([(duel.step(actions, 1), duel.observe(duel.state)[0])[1] for _ in range(20)])
    differs = (np.array(seen[0]) != seen[1]).any(axis=1)
    assert REACTION_SECONDS >= 0.16 and differs.any() and differs.argmax() * TICK_SECONDS >= REACTION_SECONDS


@every_duel
def test_a_seat_is_the_first_on_an_even_seed_and_the_second_on_an_odd_one(stage):
    seat, duel = stage.world(2), started(stage, 2)
    seat.reset([0, 1])
    assert (seat.state == duel.state[[0, 3]]).all()


@every_duel
def test_a_recording_holds_both_seats_and_repeats_without_the_opponent(stage):
    attempt = against(stage, "keyboard-script").attempt(3)
    attempt.finish(RandomPlayer(stage))
    path = save_recording(stage, attempt)
    summary = load_recording(path).summary
    assert summary.opponent == "keyboard-script" and summary.score_text.endswith(
        f"–{stage.spec.score.to_win}"
    )
    assert verify_recording(path).status == "ok"


def test_whoever_leads_when_time_runs_out_wins_and_level_is_a_draw():
    duel = started(TABLE, 2)
    duel._award(np.array([False, True, False, False]))
    duel.state["tick"] = TABLE.spec.max_ticks - 1
    idle(duel, 1)
    assert [duel.outcome(row).cause for row in range(4)] == ["lost", "won", "out_of_time", "out_of_time"]


@pytest.mark.parametrize("stage", [TABLE, BUMPERS], ids=lambda stage: stage.id)
def test_nothing_tunnels_even_in_overtime_and_every_point_ends(stage):
    duel, script, chance = started(stage, 48), load_player("champion", stage), RandomPlayer(stage)
    duel.state["clock"] = 500
    wild = np.arange(96) % 3 == 0
    for _ in range(400):
        actions = np.where(wild[:, None], chance.act(duel), script.act(duel))
        for _ in range(4):
            duel.step(actions, 1)
            own, puck = duel.state["bodies"][:, OWN], duel.state["bodies"][:, PUCK]
            assert (np.abs(puck[:, PLACE]) < table.PUCK_LIMIT + 0.1).all()
            assert (own[:, 0] < 0.02).all() and (np.abs(own[:, PLACE]) < table.PUCK_LIMIT + 0.02).all()
    assert (duel.state["points"] + duel.state["other_points"]).min() >= 1


@pytest.mark.parametrize("start", np.linspace(0.3, 0.4, 6))
def test_the_fastest_puck_cannot_pass_through_a_mallet_that_rushes_at_it(start):
    duel = started(TABLE, bodies=[(-0.8, 0, 1.8, 0), (0.8, 0.5, 0, 0), (start, 0, -5, 0)])
    duel.state["clock"] = 1000
    duel.step(duel.steer(np.array([(1, 0), (0, 0)])), 11)
    own, _, puck = duel.state["bodies"][0]
    assert puck[0] > own[0] and puck[2] > 2


@pytest.mark.parametrize(("y", "clock", "is_goal"), [(0.2, 0, True), (0.4, 0, False), (0.4, 700, True)])
def test_a_goal_is_the_puck_within_the_mouth_which_overtime_widens(y, clock, is_goal):
    duel = with_puck(0.6, y, 2.5, 0)
    duel.state["clock"] = clock
    idle(duel, 12)
    assert duel.state["points"].tolist() == [is_goal, 0]


def test_a_puck_that_is_held_loses_the_point_and_is_served_to_the_loser():
    duel = with_puck(0.9, 0.45, 0, 0)
    assert not idle(duel, round(HOLD_SECONDS / TICK_SECONDS) - 1)[:2].any()
    assert idle(duel, 1)[0].tolist() == [1, 0]
    idle(duel, PAUSE_TICKS)
    assert duel.state["clock"][0] == 0 and 0.4 < duel.state["bodies"][0, PUCK, 0] < 0.6


def test_the_seed_places_the_bumpers_and_the_puck_bounces_off_them():
    duel = started(BUMPERS, 8)
    places = duel.state["bumper"][::2].astype(float)
    assert len(np.unique(places, axis=0)) == 8 and not started(TABLE).state["bumper"].any()
    duel._put(
        2 * np.arange(8),
        np.array([[(-0.9, 0, 0, 0), (0.9, 0, 0, 0), (x + 0.3, y, -1, 0)] for x, y in places]),
    )
    idle(duel, 15)
    assert (duel.state["bodies"][::2, PUCK, 2] > 0.8).all()


def test_no_unseen_bumper_is_left_when_practice_on_the_other_table_stops():
    duel, rows = started(TABLE), np.arange(2)
    duel.reset([0, 0], rows, {"other_table": 1})
    x, y = duel.state["bumper"][0]
    duel.reset([0, 0], rows, {"other_table": 0})
    duel._put(rows[:1], np.array([[(-0.9, 0, 0, 0), (0.9, 0, 0, 0), (x + 0.3, y, -1, 0)]]))
    idle(duel, 15)
    assert not duel.state["bumper"].any() and duel.state["bodies"][0, PUCK, 2] < -0.8


def at_tile(turn):
    duel = started(ROOM)
    way = SLOT_DIRECTIONS[duel.state["order"][0, turn]]
    duel._put(np.array([0]), np.array([[(*(sorter.REACH - 0.3) * way, *(15 * way)), (0, 0, 0, 0)]]))
    return duel, way


def test_the_next_tile_is_a_point_and_any_other_a_stun():
    duel, _ = at_tile(0)
    idle(duel, 3)
    assert duel.state["points"].tolist() == [1, 0] and duel.state["owners"].sum(axis=1).tolist() == [1, -1]
    duel, way = at_tile(1)
    idle(duel, 3)
    duel.step(duel.steer(np.array([way, (0, 0)])), 20)
    assert not duel.state["points"].any() and duel.state["bodies"][0, OWN, SPEED] @ way < 0
    assert duel.state["stunned"][0, OWN] == duel.state["stunned"][1, OTHER] > 0


def test_robots_bump_and_a_tile_that_is_left_is_forfeited_by_the_nearer():
    duel = started(ROOM, bodies=[(-3, 0, 20, 0), (2, 0, 0, 0)])
    idle(duel, 10)
    assert duel.state["bodies"][0, OTHER, 2] > 5
    idle(duel, sorter.TILE_TICKS - 10)
    tile = sorter.REACH * SLOT_DIRECTIONS[duel.state["order"][0, 0]]
    nearer = np.hypot(*(duel.state["bodies"][0, :, PLACE] - tile).T).argmin()
    assert duel.state["points"].tolist() == [nearer == 1, nearer == 0]
