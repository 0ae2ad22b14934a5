import os
import subprocess
import sys

import pytest
from arcade import key
from pyglet.math import Vec2

from outlearn.campaign.medals import daily_challenge
from outlearn.levels import find_level, find_stage
from outlearn.runs.models import load_player
from outlearn.ui.screens.menu import destinations
from outlearn.ui.screens.menu.briefing import BriefingScreen
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.menu.stages import StagesScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.settings import SettingsFile
from tests.ui.tour import show


@pytest.fixture
def menu(driver):
    return show(driver, MenuScreen)


@pytest.mark.parametrize("words", destinations.DESTINATIONS)
def test_each_choice_opens_a_screen_that_escape_closes(driver, menu, words):
    driver.choose(words)
    driver.frames()
    assert len(driver.window.screens) == 2
    driver.press(key.ESCAPE)
    assert driver.window.top is menu


def test_the_ai_plays_behind_the_menu(driver, menu):
    driver.frames()
    driver.frames(30)
    assert menu.backdrop.runner.ticks > 20


def test_a_pad_alone_gets_into_a_race(driver, menu):
    pads = driver.window.pads
    pads.on_button_press(None, "a")
    for way in (Vec2(1, 0), Vec2(0, 0)):
        pads.on_dpad_motion(None, way)
    pads.on_button_press(None, "a")
    pads.on_button_press(None, "a")
    assert isinstance(driver.window.top, PlayScreen)
    assert driver.window.top.stage.id == "cartpole/tutorial"


def test_a_typed_seed_and_chosen_ghosts_are_raced_and_the_ghosts_remembered(driver, menu):
    driver.press(key.ENTER, key.ENTER, key.M, key.DOWN, key.DOWN, *[key.LEFT] * 4, key.DOWN)
    driver.type("9999999999")
    driver.press(key.ENTER)
    assert "A seed is a whole number" in driver.messages[0]
    driver.press(key.DELETE)
    driver.type(" 12x34")
    driver.press(key.ENTER)
    race = driver.window.top.race
    assert race.seed == 1234
    assert race.shown[-1].name == SettingsFile().settings.ghosts["cartpole/balance"][-1] == "random"


def test_the_dailys_time_is_not_the_campaigns_best(driver, released_home):
    stages = show(driver, StagesScreen)
    stages.show_level("fetch")
    assert next(card.summary for card in stages.cards if card.stage.name == "steady") == "18.56 s"
    briefing = show(driver, BriefingScreen, find_stage("fetch/steady"))
    assert briefing.ladder.best.score == pytest.approx(18.56)
    driver.press(key.M)
    briefing.ui.focus = briefing.seed
    driver.type("2026123")
    assert briefing.ladder.best is None and briefing.ladder.record.best
    driver.type("1")
    assert briefing.ladder.best.score == pytest.approx(18.48)


def test_a_picked_run_shows_its_physics_and_races_with_the_stages(driver, released_home):
    driver.window.settings.ghosts["cartpole/balance"] = ["short pole"]
    briefing = show(driver, BriefingScreen, find_stage("cartpole/balance"))
    assert briefing.ghosts[0].describe("short pole") == "short pole · other physics"
    assert "pole length 2 m" in briefing.note.text
    driver.choose("Race")
    assert driver.window.top.race.counts


def test_the_daily_challenge_and_recording_start_from_the_menu(driver, menu):
    driver.choose("Daily challenge")
    assert driver.window.top.race.seed == daily_challenge()[1]
    driver.window.pop()
    driver.choose("Teach by playing")
    driver.press(key.ENTER, key.ENTER)
    assert driver.window.top.record


@pytest.mark.parametrize("symbol", [key.T, key.KEY_1, key.F5, 24 << 32, 0xE9])
def test_a_rebound_key_is_saved_works_and_shows_in_the_prompt(driver, menu, symbol):
    driver.choose("Settings")
    bindings = driver.window.top.ui.focus = driver.window.top.bindings
    bindings.select(bindings.items.index("restart"))
    driver.press(key.ENTER, key.UP)
    assert "menus need" in driver.messages[0]
    driver.press(key.ENTER, symbol, key.ESCAPE)
    driver.window.load_user_data()
    driver.choose("Next challenge")
    play = driver.window.top
    attempt = play.race.attempt
    driver.press(key.R)
    assert play.race.attempt is attempt
    driver.press(symbol)
    assert play.race.attempt is not attempt
    assert (symbol, "Restart") in play.hint_bar.hints


def test_a_tip_is_shown_once(driver, menu):
    tips = []
    for _ in range(2):
        driver.choose("Next challenge")
        driver.press(key.ENTER)
        driver.frames()
        tips.append(driver.window.top.notes.tip)
        driver.window.pop()
    assert tips[0] == find_level("cartpole").tip != tips[1]


def test_the_keyboard_works_when_listing_pads_fails(driver, menu, monkeypatch):
    monkeypatch.setattr("pyglet.input.ControllerManager", lambda: open("/no/such/devices"))  # noqa: PTH123, SIM115
    driver.window.pads.listen()
    driver.press(key.ENTER)
    assert driver.window.top.title == "Campaign"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_no_display_gets_one_line_of_advice():
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "ARCADE_HEADLESS")
    }
    done = subprocess.run([sys.executable, "-m", "outlearn"], env=environment, capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs a display" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_the_briefing_gives_the_scores_to_beat_on_its_seed(driver):
    stage = find_stage("sorter/3")
    briefing = show(driver, BriefingScreen, stage)
    while len(briefing.ladder.outcomes) < 3:
        driver.frames(10)
    rival = stage.attempt(1).finish(load_player("rival", stage))
    assert briefing.ladder.target("gold") == f"under {rival.score:.2f} s"
    assert briefing.summary.text == "You race the rookie." and not briefing.seed.visible
