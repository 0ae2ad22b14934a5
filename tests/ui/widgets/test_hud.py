"""The gap in words, the order of the standings, and the room that the HUD leaves to the action."""

import numpy as np
import pytest
from arcade import key

from outlearn.levels import find_stage
from outlearn.levels.cartpole.rig import POINTS
from outlearn.levels.fetch.park import HALF_SIZE, SITES
from outlearn.levels.sorter.world import AGENT_SIZE, TILE_FACE_RADIUS
from outlearn.sim.spec import TIME_TAKEN
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL, Rect
from outlearn.ui.scenes import Figure, make_scene
from outlearn.ui.scenes.fetch import scene as fetch
from outlearn.ui.scenes.labyrinth.view import CASE_MARGIN, View
from outlearn.ui.scenes.labyrinth.woodwork import CASE_TOP
from outlearn.ui.scenes.sorter import room as sorter
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.widgets.hud import Standing, ranked
from outlearn.ui.widgets.medals import lead_text
from tests.ui.scenes.pictures import changed, edited, painted, picture, played
from tests.ui.tour import let_script_steer, show, three_opponents

SIZE = 1280, 720


@pytest.mark.parametrize(
    ("score", "lead", "words"),
    [
        (TIME_TAKEN, -1.456, "1.46 s behind"),
        (TIME_TAKEN, 5.04, "5.04 s ahead"),
        (TIME_TAKEN, -0.004, "level"),
        (POINTS, 7.2, "7 points ahead"),
        (POINTS, -1, "1 point behind"),
    ],
)
def test_a_gap_has_a_unit_and_no_sign(score, lead, words):
    assert lead_text(score, lead) == words


def test_the_standings_run_from_the_leader_down(driver):
    play = show(driver, PlayScreen, find_stage("sorter/20"), ["random", "champion"])
    let_script_steer(play)
    driver.press(key.ENTER)
    driver.frames(40, seconds=0.1)
    first, second, third = ranked(play.standings.rows)
    assert [(place, row.name) for place, row in (first, second, third)] == [
        ("1", "champion"),
        ("2", "you"),
        ("3", "random"),
    ]
    assert first[1].text.endswith(" s ahead") and first[1].gap.endswith(" s behind champion")


def test_the_person_is_said_to_lead_only_if_nobody_is_level():
    you, behind, level = (Standing("", theme.AI, 0, lead=lead) for lead in (None, -1.0, 0.0))
    assert ranked([you, behind])[0][1].text == "in the lead"
    assert [(place, row.text) for place, row in ranked([you, level])] == [("1", ""), ("1", "")]


def test_a_stage_scored_in_points_has_a_clock(driver):
    play = show(driver, PlayScreen, find_stage("cartpole/balance"), [])
    let_script_steer(play)
    driver.press(key.ENTER)
    driver.frames(100, seconds=0.02)
    assert play.clock.time_left == "18.0 s left" and play.clock.text.endswith("points")


def around(points):
    (left, top), (right, bottom) = np.min(points, axis=0), np.max(points, axis=0)
    return Rect(left, top, right - left, bottom - top)


def action_of(play):
    """The labyrinth's case, the sorter's tiles or Fetch's fence, in the layout."""
    corners = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    if play.stage.level == "labyrinth":
        size = np.array(play.race.attempt.world.course(play.race.attempt.states[0]).board.size)
        view = View.of(FULL, tuple(size), np.zeros(2), play.window.settings.flat_view)
        far_corners = size / 2 + corners[[1, 3]] * (size / 2 + CASE_MARGIN)
        return around([*view.project(far_corners, CASE_TOP), (640, 660)])
    if play.stage.level == "sorter":
        *middle, scale = sorter._framing(FULL)
        return around(middle + corners * scale * (TILE_FACE_RADIUS + sorter.TILE_DEPTH))
    *middle, scale = fetch._framing(FULL)
    return around(middle + corners * scale * (HALF_SIZE + 0.5))


@pytest.mark.parametrize(
    ("stage_id", "physics", "flat"),
    [
        ("labyrinth/08", {"rolling_resistance": 100, "max_tilt": 5}, False),
        ("labyrinth/08", {}, True),
        ("sorter/20", {"friction": 0.5}, False),
        ("fetch/fog", {"top_speed": 9}, False),
    ],
)
def test_nothing_of_the_hud_covers_the_action(driver, stage_id, physics, flat):
    driver.window.settings.flat_view = flat
    stage = find_stage(stage_id)
    play = show(driver, PlayScreen, stage, three_opponents(stage), record=True, parameters=physics)
    play.clock.show_gap("12.34 s ahead of an agent with a long name")

    def paint_hud(painter):
        painter.text_scale = theme.TEXT_SCALES["large"]
        painter.fill(theme.WHITE)
        play.ui.draw(painter)

    x, y, width, height = map(round, action_of(play))
    for banner in ("3",), ("Out!", "That tile was not the smallest one left.", theme.BAD):
        play.banner.show(*banner)
        covered = changed(painted(paint_hud, SIZE), np.array(theme.WHITE))
        assert covered[:70, 600:680].any() and not covered[y : y + height, x : x + width].any()


def test_the_robot_is_large_and_its_edge_meets_a_tile_when_the_real_one_does(window):
    stage = find_stage("sorter/20")
    touching = edited(stage.attempt(0).states, x=0, y=TILE_FACE_RADIUS - AGENT_SIZE / 2, heading=0)
    scene = make_scene(stage)
    green, red = (
        picture(scene, Figure(touching, color=tint), size=SIZE) for tint in ((0, 255, 0), (255, 0, 0))
    )
    rows = np.flatnonzero((np.abs(green - red).max(axis=-1) > 130).any(axis=1))
    _, middle_y, scale = sorter._framing(FULL)
    assert np.ptp(rows) >= 35
    assert rows[0] == pytest.approx(middle_y - TILE_FACE_RADIUS * scale, abs=2)


def test_fetch_shows_each_sites_odds_at_that_site(window, monkeypatch):
    labels, label = {}, Painter.label

    def note(painter, x, y, text, *rest, **named):
        if text.endswith("%"):
            labels[int(np.hypot(*(SITES - (x, y)).T).argmin())] = text
        label(painter, x, y, text, *rest, **named)

    monkeypatch.setattr(Painter, "label", note)
    stage = find_stage("fetch/park")
    states = played(stage, 5).states
    picture(make_scene(stage), Figure(states))
    assert labels == {site: f"{chance:.0%}" for site, chance in enumerate(states[-1]["chances"]) if chance}
