"""One key means one thing on every screen."""

import re
from pathlib import Path

import numpy as np
import pytest
from arcade import key

from outlearn import ui
from outlearn.levels import find_stage, level_names
from outlearn.ui.input.keys import key_name, stored_symbol
from outlearn.ui.input.shortcuts import Fixed, stand_ins
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.editor.screen import EditorScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.settings import DEFAULT_KEYS
from tests.ui.tour import show, stand_in_trainer, tour

SIGHTS = tour([find_stage("sorter/3")])
# These move about, choose and go back, whatever is on the screen.
NAVIGATION = {"LEFT", "RIGHT", "UP", "DOWN", "ENTER", "ESCAPE", "TAB", "HOME", "END", "PAGEUP", "PAGEDOWN"}
# Far from any key that a screen might name by itself.
REBOUND = {action: str((200 + index) << 32) for index, action in enumerate(DEFAULT_KEYS)}
# What a hint may say only of that action's key.
RESERVED_WORDS = {"pause": "pause", "faster": "faster", "slower": "slower", "restart": "restart"}


def test_no_two_meanings_share_a_key():
    symbols = [*Fixed, *map(stored_symbol, DEFAULT_KEYS.values())]
    assert len(set(symbols)) == len(symbols)


@pytest.mark.parametrize("name", SIGHTS)
def test_every_key_on_a_screen_comes_from_the_table_or_a_binding(driver, monkeypatch, name):
    listed, set_hints = [], Screen.set_hints
    monkeypatch.setattr(Screen, "set_hints", lambda self, *all: listed.append(all) or set_hints(self, *all))
    with stand_in_trainer():
        SIGHTS[name](driver)
        screen = driver.window.top
        # Those that are listed again after a rebinding must follow it.
        driver.window.settings.keys = REBOUND
        as_opened = list(listed)
        listed.clear()
        screen.on_show()
        driver.frames()
    bindings = {stored_symbol(symbol): action for action, symbol in DEFAULT_KEYS.items()}
    for entries in as_opened:
        check_meanings(entries, bindings)
    for entries in listed:
        check_meanings(entries, {int(symbol): action for action, symbol in REBOUND.items()})


def check_meanings(entries, bindings):
    navigation = {getattr(key, name) for name in NAVIGATION}
    acting = [entry[0] for entry in entries if len(entry) == 3]
    assert len(set(acting)) == len(acting), "A key has two actions"
    for caps, words, *_ in entries:
        for cap in caps if isinstance(caps, tuple) else [caps]:
            if isinstance(cap, int):
                is_known = isinstance(cap, Fixed) or cap in navigation or cap in bindings
                assert is_known, f"{key_name(cap)} ({words}) is not in the table"
                if owner := RESERVED_WORDS.get(words.lower()):
                    assert bindings.get(cap) == owner, f"{key_name(cap)} says {words}"


def test_no_screen_names_a_key_of_its_own():
    """This also covers the screens and states that the tour does not reach."""
    allowed = NAVIGATION | {"BACKSPACE", "DELETE"}  # which edit text
    strays = [
        f"{path.parent.name}/{path.name}: {name}"
        for path in (Path(ui.__file__).parent / "screens").rglob("*.py")
        for name in re.findall(r"\bkey\.(?!MOD_)([A-Z][A-Z0-9_]*)\b", path.read_text(encoding="utf-8"))
        if name not in allowed
    ]
    assert strays == []


@pytest.mark.parametrize("level", level_names())
def test_w_a_s_d_do_what_the_arrows_do(driver, level):
    play, runs = show(driver, PlayScreen, find_stage(level), []), []
    for keys in (key.LEFT, key.UP, key.RIGHT, key.DOWN), (key.A, key.W, key.D, key.S):
        driver.press(key.R, key.ENTER)
        for symbol in keys:
            driver.hold(symbol, 0.1)
        runs.append(play.race.attempt.actions)
    np.testing.assert_array_equal(*runs)
    assert len(np.unique(runs[0], axis=0)) > 2


def test_a_released_binding_keeps_its_key_and_the_shortcut_takes_the_one_it_left(driver, released_home):
    window = driver.window
    window.load_user_data()
    assert (window.binding("restart"), window.shortcut(Fixed.TRAIN)) == (key.T, key.R)
    editor = show(driver, EditorScreen)
    with stand_in_trainer():
        driver.press(key.T)
        assert window.top is editor
        driver.press(key.R)
        assert window.top is not editor


def test_every_shortcut_keeps_a_key_of_its_own_whatever_is_rebound():
    bound = set(Fixed)
    moved = stand_ins(bound)
    assert len(set(moved.values()) - bound) == len(Fixed)


def test_the_editor_takes_the_usual_chords_and_leaves_the_plain_letters(driver):
    editor = show(driver, EditorScreen)
    driver.click(*editor.canvas.rect.center)
    drawn = editor.draft.board
    driver.press(key.Z, key.S)
    assert editor.draft.board is drawn and editor.draft.unsaved
    driver.press(key.Z, modifiers=key.MOD_ACCEL)
    assert editor.draft.board != drawn
    driver.press(key.Z, modifiers=key.MOD_ACCEL | key.MOD_SHIFT)
    driver.press(key.S, modifiers=key.MOD_ACCEL)
    assert editor.draft.board == drawn and not editor.draft.unsaved
