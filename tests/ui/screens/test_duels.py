import numpy as np
import pytest
from arcade import key
from pyglet.math import Vec2

from outlearn.campaign.medals import medal_held
from outlearn.campaign.score_keys import score_key
from outlearn.coaching.pupil_exam import pupil_medals
from outlearn.levels import find_stage
from outlearn.recordings.library import list_recordings
from outlearn.runs.models import load_player
from outlearn.sim.duel import OTHER, OWN, SPEED
from outlearn.ui.screens.lesson.screen import LessonScreen
from outlearn.ui.screens.menu.duel_briefing import DuelBriefingScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.train.screen import TrainScreen
from outlearn.ui.screens.watch.screen import WatchScreen
from tests.ui.tour import let_script_steer, play_to_the_result, show, wait_for

TABLE, ROOM = find_stage("hockey/table"), find_stage("sorter/duel")


def speeds(play):
    return np.sign(play.race.attempt.states[-1]["bodies"][[OWN, OTHER], SPEED].round(6)).tolist()


def test_a_win_gives_its_medal_is_kept_and_leads_up_the_ladder(window, driver):
    briefing = show(driver, DuelBriefingScreen, TABLE)
    driver.press(key.ENTER)
    let_script_steer(window.top, load_player("champion", TABLE))
    result = play_to_the_result(driver)
    assert result.headline == "You beat the rookie" and result.verdict.is_new_medal
    assert medal_held(window.record(score_key(TABLE))).name == "silver"
    assert [entry.summary.opponent for entry in list_recordings().entries] == ["rookie"]
    driver.choose("Play the wall")
    assert window.top.race.opponent.name == "wall"
    window.pop()
    assert briefing.second.value == "wall" and driver.errors == []


def test_one_point_is_bronze_and_a_loss_is_counted(window, driver):
    let_script_steer(show(driver, PlayScreen, ROOM, ["champion"]), load_player("rookie", ROOM))
    result = play_to_the_result(driver)
    assert (result.headline, result.verdict.medal) == ("the champion wins", "bronze")
    assert result.record.against["champion"].losses == 1


@pytest.mark.parametrize("skips", [False, True])
def test_a_goal_is_replayed_and_the_match_waits_for_it(window, driver, skips):
    play = show(driver, PlayScreen, TABLE, ["random"], seed=2)
    let_script_steer(play, load_player("champion", TABLE))
    driver.press(key.ENTER)
    while not play.replays.is_showing:
        driver.send("on_update", 0.02)
    attempt, ticks = play.race.attempt, play.race.attempt.ticks
    driver.frames(20)
    assert attempt.ticks == ticks and attempt.states[-1]["points"] == 1 and "Replay" in play.clock.gap
    driver.press(key.ENTER) if skips else driver.frames(120)
    driver.frames(3)
    assert attempt.ticks > ticks and play.clock.text == "1 – 0"


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("stage", [TABLE, ROOM], ids=lambda stage: stage.id)
def test_two_people_share_a_keyboard_and_each_goes_the_way_that_they_point(driver, stage, seed):
    play = show(driver, PlayScreen, stage, ["person"], seed=seed)
    driver.press(key.ENTER)
    for symbol in key.W, key.LEFT:
        driver.send("on_key_press", symbol, 0)
    driver.frames(4)
    assert speeds(play) == [[0, 1], [-1, 0]]


def test_two_people_with_two_pads_win_no_medal(window, driver):
    play = show(driver, PlayScreen, ROOM, ["person"])
    driver.press(key.ENTER)
    window.pads.on_stick_motion("first", "leftstick", Vec2(1, 0))
    window.pads.on_stick_motion("second", "leftstick", Vec2(0, -1))
    driver.frames(4)
    assert speeds(play) == [[1, 0], [0, -1]]
    for pad in "first", "second":
        window.pads.on_stick_motion(pad, "leftstick", Vec2(0, 0))
    result = play_to_the_result(driver)
    assert result.headline.startswith("Player") and not result.teach.enabled
    assert window.record(score_key(ROOM)).best is None and not list_recordings().entries
    for pad in "first", "second":
        window.pads.on_disconnect(pad)


def test_any_two_models_are_watched_by_name(window, driver):
    briefing = show(driver, DuelBriefingScreen, TABLE, "watch")
    briefing.first.value = briefing.second.value = "wall"
    driver.press(key.ENTER)
    driver.frames(5)
    assert (
        isinstance(window.top, WatchScreen)
        and [row.name for row in window.top.standings.rows] == ["wall"] * 2
    )


def test_the_pupil_learns_from_a_match_meets_the_ladder_and_takes_the_other_seat(window, driver):
    play = show(driver, PlayScreen, ROOM)
    let_script_steer(play)
    play_to_the_result(driver)
    driver.press(key.L, key.J)
    lesson = window.top
    assert isinstance(lesson, LessonScreen)
    wait_for(driver, lambda: lesson.card)
    assert pupil_medals(ROOM) >= 1 and "rookie" in lesson.progress.result.record.wins
    driver.press(key.ENTER)
    assert window.top is play and play.runner.figures()[0].other.pupil.name == "Pip"


def test_the_live_screen_shows_it_against_its_younger_self_with_its_rating(window, driver):
    show(driver, TrainScreen, ROOM)
    driver.press(key.T)
    live = window.top
    wait_for(driver, lambda: live.arenas.player and live.arenas.player.card.steps > 20_000)
    wait_for(driver, lambda: "younger self" in live.status.text and len(live.score_chart.series[0].x))
    assert live.arenas.world.opponent.card.steps < live.arenas.player.card.steps
