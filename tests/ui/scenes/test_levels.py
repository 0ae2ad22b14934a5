"""What each level's scene has to show."""

import numpy as np
import pytest

from outlearn.levels import find_level, find_stage
from outlearn.levels.sorter.world import SLOT_DIRECTIONS
from outlearn.ui.audio import SPEAKER
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.scenes import Figure, SceneOptions, make_scene
from outlearn.ui.scenes.labyrinth.view import View
from outlearn.ui.scenes.labyrinth.woodwork import PIT
from tests.ui.scenes.pictures import SIZE, changed, edited, near, picture, played

pytestmark = pytest.mark.usefixtures("window")
RECT = Rect(0, 0, *SIZE)
GREEN = (0, 255, 0)


@pytest.mark.parametrize("name", find_level("cartpole").stage_names)
@pytest.mark.parametrize("length", [0.5, 8])
def test_the_cart_and_any_pole_fit_at_both_ends_of_the_rail(name, length):
    stage = find_stage(f"cartpole/{name}")
    scene, states = make_scene(stage), stage.attempt(0, {"pole_length": length}).states
    for side in (-1, 1):
        record = edited(states, x=side * stage.world(1).rig.rail)
        green, red = (picture(scene, Figure(record, color=color)) for color in (GREEN, (255, 0, 0)))
        figure = changed(green, red)
        assert figure.sum() > 8
        assert figure[1:-1, 1:-1].sum() == figure.sum()
        rows = np.flatnonzero(figure.any(axis=1))
        assert length < 8 or np.ptp(rows) > SIZE[1] / 5  # the tip shows too


def test_a_gust_is_seen_coming_from_the_side_that_it_blows_from():
    stage = find_stage("cartpole/balance")
    scene, states = make_scene(stage), edited(stage.attempt(0).states, x=0)
    still = picture(scene, Figure(states))
    for speed in (-1, 1):
        windy = picture(scene, Figure(edited(states, gust_tick=20, gust_speed=speed)))
        columns = np.flatnonzero(changed(still, windy).any(axis=0))
        assert set(np.sign(columns - SIZE[0] / 2)) == {-speed}


def test_the_face_tells_a_win_from_a_loss():
    stage = find_stage("cartpole/balance")
    scene, states = make_scene(stage), stage.attempt(0).states
    won, lost = (picture(scene, Figure(edited(states, ending=1, success=flag))) for flag in (True, False))
    assert changed(won, lost).sum() > 20


def test_the_low_edge_of_the_board_looks_further_away():
    left, right = np.array([(0, 0), (0, 231)]), np.array([(276, 0), (276, 231)])
    view = View.of(RECT, (276, 231), np.array([10, 0]), flat=False)
    assert np.ptp(view.project(right)[:, 1]) < 0.92 * np.ptp(view.project(left)[:, 1])


@pytest.mark.parametrize("flat", [False, True])
def test_every_hole_is_drawn_where_it_is_and_only_the_perspective_view_tilts(flat):
    stage = find_stage("labyrinth/03")
    run, tilt = stage.attempt(0), np.array([8.0, -6.0])
    course = run.world.course(run.states[0])
    scene, size = make_scene(stage, SceneOptions(flat_view=flat)), (960, 540)
    pixels = picture(scene, Figure(edited(run.states, tilt=tilt)), size=size)
    view = View.of(Rect(0, 0, *size), course.board.size, tilt * (not flat), flat)
    below_the_number, on_the_route = view.project(course.holes - (0, 5)), view.project(course.route[20:-20])
    assert near(pixels[tuple(below_the_number.astype(int).T[::-1])], PIT).all()
    assert not near(pixels[tuple(on_the_route.astype(int).T[::-1])], PIT, 20).any()


def test_a_ball_that_falls_sinks_out_of_the_light():
    stage = find_stage("labyrinth/03")
    run = stage.attempt(0)
    hole = run.world.course(run.states[0]).holes[4]
    scene, figure = make_scene(stage), Figure(edited(run.states, ending=1, hole=5, position=hole + 4))
    before = picture(scene, figure)
    scene.update(1.0)
    after = picture(scene, figure)
    assert after[changed(before, after)].max(axis=1).min() < 60
    assert near(before, (255, 255, 255), 25).sum() > near(after, (255, 255, 255), 25).sum()


def test_a_visited_tile_differs_even_without_color():
    stage = find_stage("sorter/3")
    scene, states = make_scene(stage), stage.attempt(0).states
    slot = np.flatnonzero(states["numbers"][0])[0]
    x, y = (np.array(SIZE) / 2 + SLOT_DIRECTIONS[slot] * (108, -108)).astype(int)
    waiting, visited = (
        picture(scene, Figure(edited(states, visited=seen)))[y - 7 : y + 7, x - 7 : x + 7].mean()
        for seen in (False, np.arange(20) == slot)
    )
    assert waiting > 1.5 * visited


def test_tiles_ring_in_rising_notes(monkeypatch):
    heard = []
    monkeypatch.setattr(
        SPEAKER, "play", lambda sound, volume, pitch: pitch == 1 and heard.append(sound.make())
    )
    stage = find_stage("sorter/5")
    played(stage, 5000, scene=make_scene(stage, SceneOptions(audible=True)))
    pitches = [np.abs(np.fft.rfft(samples)).argmax() for samples in heard]
    assert len(pitches) == 5
    assert (np.diff(pitches) > 0).all()


def test_rolling_and_knocks_follow_speed(monkeypatch):
    heard = []
    for call in ("play", "hum"):
        monkeypatch.setattr(SPEAKER, call, lambda sound, volume, pitch: heard.append((volume, pitch)))
    stage = find_stage("labyrinth")
    scene, states = make_scene(stage, SceneOptions(audible=True)), stage.attempt(0).states
    for speed in (50, 300):
        scene.react({"wall_hit": speed / 1000}, edited(states, velocity=(speed, 0))[0])
    assert len(heard) == 4
    assert (np.array(heard[2:]) > np.array(heard[:2])).all()


def test_a_hurried_board_holds_still_and_its_ball_still_moves():
    stage = find_stage("labyrinth/03")
    states = played(stage, 60).states
    level, tilted = (Figure(edited(states, tilt=tilt)) for tilt in ((0, 0), (8, -6)))
    swaying, hurried = make_scene(stage), make_scene(stage, SceneOptions(hurried=True))
    moved = [changed(picture(scene, level), picture(scene, tilted)).sum() for scene in (swaying, hurried)]
    assert moved[0] > 10 * moved[1]
    assert changed(picture(hurried, Figure(states, 0)), picture(hurried, Figure(states))).sum() > 20
