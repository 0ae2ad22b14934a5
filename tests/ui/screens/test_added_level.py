"""A level that is registered at run time, and has no models or recipe, in the window."""

import pytest
from arcade import key
from PIL import Image

from outlearn.campaign.medals import medal_count, next_medal_task
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.ui import scenes
from outlearn.ui.screens.menu.briefing import BriefingScreen
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.menu.stages import StagesScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.train.screen import TrainScreen
from tests.added_level import SCENE_PROGRAM, puck_level  # noqa: F401
from tests.ui.tour import show


@pytest.fixture
def stage(puck, monkeypatch):
    monkeypatch.setattr(scenes, "_loaders", dict(scenes._loaders))
    exec(SCENE_PROGRAM, {"__name__": "puck_window"})
    return find_stage("puck")


def test_it_is_found_in_the_menus_and_won_with_the_keys(driver, stage):
    window = driver.window
    show(driver, MenuScreen)
    driver.frames()
    stages = show(driver, StagesScreen)
    driver.press(key.TAB, modifiers=key.MOD_SHIFT)
    driver.frames()
    assert [card.stage for card in stages.cards] == [stage]
    assert stages.tabs.tallies["puck"] == "0 / 1"
    driver.press(key.ENTER)
    driver.frames()
    driver.frames(5)
    assert isinstance(window.top, BriefingScreen)
    driver.choose("Race")
    play = window.top
    assert isinstance(play, PlayScreen)
    assert play.steering.hints == [((key.LEFT, key.RIGHT), "Steer")]
    driver.hold(key.RIGHT, 6)
    assert play.race.attempt.outcome.success
    window.finish_tasks()
    driver.frames(200)
    records = window.records()
    assert medal_count([stage], records) == (1, 1)
    assert next_medal_task(stage, records[stage.id]) == "Beat your own best"
    assert not driver.errors


def test_render_draws_it(stage, window, outlearn, tmp_path):
    assert outlearn("render", "puck", "--model", "scripted", "--out", tmp_path / "puck.png").status == 0
    with Image.open(tmp_path / "puck.png") as picture:
        assert len(picture.convert("RGB").getcolors(100_000)) > 3


def test_a_level_with_no_scene_gets_one_line(stage):
    del scenes._loaders["puck"]
    with pytest.raises(UserError, match="puck has no scene"):
        scenes.make_scene(stage)


def test_the_window_offers_to_train_only_the_levels_that_its_trainer_knows(driver, stage):
    show(driver, TrainScreen)
    assert "puck" not in driver.find("Level").options
    briefing = show(driver, BriefingScreen, stage)
    assert "Train" not in [getattr(widget, "text", "") for widget in briefing.ui.widgets]
