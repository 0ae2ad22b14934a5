import numpy as np
import pytest
from arcade import key

from outlearn.levels import find_stage, level_names
from outlearn.ui.screens.recordings.replay import JUMP_TICKS, ReplayScreen
from tests.recorded import record


def open_replay(window, path):
    window.push(screen := ReplayScreen(window, path))
    return screen, screen.shown.playback


def test_it_plays_pauses_steps_and_slows(window, driver):
    _, playback = open_replay(window, record()[0])
    driver.frames(60)
    assert playback.ticks == 50
    driver.press(key.P)
    driver.frames(10)
    driver.press(key.RIGHT, key.PERIOD, key.RIGHT, key.LEFT)
    assert playback.ticks == 52
    driver.press(key.Z, key.P)
    driver.frames(60)
    assert playback.ticks == 77
    driver.press(key.LEFT)
    assert playback.ticks == 77 - JUMP_TICKS


def test_dragging_the_playhead_scrubs_and_the_end_plays_again(window, driver):
    path, attempt = record()
    screen, playback = open_replay(window, path)
    strip = screen.playhead.rect
    driver.drag((strip.x + 20, strip.center[1]), strip.center)
    assert playback.ticks == pytest.approx(attempt.ticks / 2, abs=1)
    driver.drag(strip.center, (2000, 0))
    driver.frames()
    assert screen.banner.sentence == attempt.outcome.sentence(attempt.spec)
    driver.press(key.P)
    driver.frames(6)
    assert playback.ticks == 5


def test_a_take_over_shows_who_is_in_control(window):
    _, attempt = record()
    screen, _ = open_replay(
        window, record(name="person", helped="rookie", in_control=np.arange(attempt.ticks) >= 30)[0]
    )
    labels = []
    for tick in (30, 31):
        screen.shown.seek(tick)
        labels.append(screen.shown.figures()[0].label)
    assert labels == ["rookie", "you"]


@pytest.mark.parametrize("level", level_names())
def test_every_level_replays_with_its_inspector(level, window, driver):
    open_replay(window, record(find_stage(level).id)[0])
    pictures = []
    for symbol in (key.HOME, key.END, key.I):
        driver.press(symbol)
        driver.frames()
        pictures.append(driver.screenshot().tobytes())
    assert len(set(pictures)) == 3 and not driver.messages
