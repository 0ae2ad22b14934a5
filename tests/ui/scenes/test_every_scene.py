"""What holds for the scene of every level."""

import gc

import arcade
import numpy as np
import pytest

from outlearn.levels import all_stages, find_stage, level_names
from outlearn.levels.opening import open_stage
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER
from outlearn.ui.graphics import painting
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.graphics.offscreen import snapshot
from outlearn.ui.scenes import Figure, SceneOptions, cards, make_scene
from outlearn.ui.scenes.cards import CARD_SIZE, card_picture
from tests.level_files import write_level
from tests.ui.scenes.pictures import changed, near, painted, picture, played

pytestmark = pytest.mark.usefixtures("window")
every_level = pytest.mark.parametrize("level", level_names())
MAGENTA = (255, 0, 255)


@pytest.mark.parametrize("stage", all_stages(), ids=lambda stage: stage.id)
def test_every_stage_shows_its_player_moving_and_has_a_card(stage):
    scene, run = make_scene(stage), played(stage, 80, "random")
    first, last = (picture(scene, Figure(run.states, time)) for time in (0, run.ticks))
    assert len(np.unique(first.reshape(-1, 3), axis=0)) > 500
    assert changed(first, last).sum() > 20
    assert card_picture(stage).size == CARD_SIZE


def test_the_card_of_a_level_in_one_file_shows_its_player(tmp_path, monkeypatch):
    def after_a_collection(*arguments):
        gc.collect()
        return snapshot(*arguments)

    monkeypatch.setattr(cards, "snapshot", after_a_collection)
    card = card_picture(open_stage(write_level(tmp_path)))
    assert near(np.array(card, int), theme.YOU).sum() > 30


@every_level
@pytest.mark.parametrize("size", [(1, 1), (90, 400), (700, 60), (333, 211)])
def test_a_scene_covers_its_rectangle_and_nothing_else(window, level, size):
    stage, rect = find_stage(level), Rect(40, 30, *size)
    window.use()
    window.default_camera.use()
    window.clear(MAGENTA)
    viewport = window.ctx.viewport
    figure = Figure(played(stage, 5).states, label="a label longer than any rectangle" * 9)
    with painting(FULL, viewport) as painter:
        make_scene(stage).draw(painter, rect, figure)
    untouched = near(np.array(arcade.get_image().convert("RGB")), MAGENTA, 0)
    inside = np.zeros_like(untouched)
    inside[30 : 30 + size[1], 40 : 40 + size[0]] = True
    assert np.array_equal(untouched, ~inside)
    assert window.ctx.viewport == viewport


@every_level
def test_a_ghost_and_a_trace_show_in_their_own_color(level):
    stage = find_stage(level)
    scene, states = make_scene(stage), played(stage, 150).states
    main, ghost = Figure(played(stage, 30, "random").states), Figure(states, label="rival", color=MAGENTA)
    assert not near(picture(scene, main), MAGENTA).any()
    assert near(picture(scene, main, [ghost]), MAGENTA).sum() > 100
    trace = painted(lambda painter: scene.draw_trace(painter, painter.rect, [main, ghost]))
    assert near(trace, MAGENTA).sum() > 20
    assert near(trace, theme.YOU).any()


@every_level
def test_a_stored_moment_looks_like_the_live_one(level):
    stage = find_stage(level)
    live, stored = Figure(played(stage, 60).states, 59.5), Figure(played(stage, 120).states, 59.5)
    assert np.array_equal(picture(make_scene(stage), live), picture(make_scene(stage), stored))


@every_level
def test_events_make_sound_and_particles_only_where_allowed(level, monkeypatch):
    heard = []
    monkeypatch.setattr(SPEAKER, "play", lambda sound, volume, pitch: heard.append(sound))
    stage = find_stage(level)
    calm, lively = (
        make_scene(stage, SceneOptions(reduced_motion=True)),
        make_scene(stage, SceneOptions(audible=True)),
    )
    played(stage, stage.spec.max_ticks, scene=calm)
    assert (heard, len(calm.particles)) == ([], 0)
    played(stage, stage.spec.max_ticks, scene=lively)
    assert heard
    assert len(lively.particles) > 0
    lively.reset()
    assert len(lively.particles) == 0


@every_level
def test_with_reduced_motion_nothing_moves_by_itself(level):
    stage = find_stage(level)
    figure = Figure(played(stage, 30).states)
    for reduced_motion in (True, False):
        scene = make_scene(stage, SceneOptions(reduced_motion=reduced_motion))
        before = picture(scene, figure)
        scene.celebrate()
        scene.update(0.2)
        assert changed(before, picture(scene, figure)).any() != reduced_motion


@every_level
def test_the_pointer_asks_for_the_side_that_it_is_on(level):
    stage, rect = find_stage(level), Rect(100, 50, 800, 600)
    scene, record = make_scene(stage), stage.attempt(0).states[0]
    for side in (-1, 1):
        right, up = scene.pointer_direction(rect, rect.center[0] + 5000 * side, rect.center[1], record)
        assert right == pytest.approx(side, abs=0.05)
        assert abs(up) < 0.2
