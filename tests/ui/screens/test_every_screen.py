import numpy as np
import pytest
from arcade import key

from outlearn.levels import find_stage
from outlearn.ui.widgets import Choice, Slider, TextField
from tests.ui.monkey import Monkey
from tests.ui.tour import stand_in_trainer, tour

SIGHTS = tour([find_stage("sorter/3")])


@pytest.mark.parametrize("name", SIGHTS)
def test_it_opens_and_draws_its_content_with_no_error(driver, name):
    with stand_in_trainer():
        SIGHTS[name](driver)
        assert driver.errors == []
        for _ in range(3):
            driver.frames(4, seconds=0.05)
            assert driver.errors == []
    driver.window.toasts.messages = {}
    # Without the header and the key hints, which every screen has.
    picture = driver.screenshot()
    content = np.asarray(picture)[picture.height // 6 : -picture.height // 6].reshape(-1, 3)
    assert (content != np.median(content, axis=0)).any(axis=1).mean() > 0.05


@pytest.mark.parametrize("name", SIGHTS)
def test_random_input_crashes_nothing(driver, name):
    monkey = Monkey(driver, seed=name)
    with stand_in_trainer():
        monkey.visit(SIGHTS[name], 50)
    assert monkey.inputs.total() == 50


@pytest.mark.parametrize(
    "name",
    [
        "menu",
        "stages",
        "briefing",
        "settings",
        "pause",
        "watch panel",
        "train",
        "train in full",
        "pupil",
        "puzzles",
        "puzzle",
        "result sorter/3",
    ],
)
def test_arrows_alone_reach_every_control(driver, name):
    SIGHTS[name](driver)
    layer = driver.window.top.top_layer
    reached = [layer.focus]
    for control in reached:
        adjusts = isinstance(control, Choice | Slider | TextField) or type(control).__name__ == "Tabs"
        for arrow in (key.UP, key.DOWN, key.LEFT, key.RIGHT)[: 2 if adjusts else 4]:
            layer.focus = control
            layer.move_focus(arrow)
            if layer.focus not in reached:
                reached.append(layer.focus)
    assert set(reached) == set(layer.controls)
