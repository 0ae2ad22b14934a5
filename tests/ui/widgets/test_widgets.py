import numpy as np
import pytest
from arcade import key

from outlearn.errors import UserError
from outlearn.sim import Parameter
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT, Rect
from outlearn.ui.screens.base import Screen
from outlearn.ui.widgets import (
    Button,
    Choice,
    Label,
    LineChart,
    ScrollList,
    Series,
    Slider,
    TextField,
    Toggle,
)
from outlearn.ui.widgets.parameter_sliders import setting_slider


@pytest.fixture
def screen(window):
    window.push(Screen(window))
    return window.top


def test_arrows_and_enter_work_every_control(driver, screen):
    rows, seen = Rect(50, 50, 500, 400).rows(5), []
    screen.add(Button(rows[0], "Go", lambda: seen.append("go")))
    screen.add(Choice(rows[1], "Ghost", ["rookie", "rival"], "rookie", seen.append))
    screen.add(Toggle(rows[2], "Flat", False, seen.append))
    screen.add(Slider(rows[3], "Volume", 0, 1, 0.5, seen.append, step=0.1))
    screen.add(TextField(rows[4], "Seed", on_submit=seen.append, allowed="0123456789"))
    driver.press(key.ENTER, key.DOWN, key.RIGHT, key.DOWN, key.ENTER, key.DOWN, key.LEFT, key.DOWN)
    driver.press(key.RIGHT, key.UP, key.RIGHT, key.DOWN, key.ENTER, key.ENTER)
    assert seen == ["go", "rival", True, 0.4, "19"]


def test_a_real_click_lands_after_a_resize(real_keys, screen):
    window, seen = real_keys.window, []
    screen.add(Button(Rect(1180, 620, 90, 40), "Corner", lambda: seen.append(window.get_size())))
    for size in [(1366, 768), (700, 900), (1900, 500), (1280, 720)]:
        real_keys.xdotool("windowsize", "--sync", window._window, *size)
        x, y = real_keys.at(1225, 640)
        real_keys.xdotool("mousemove", "--window", window._window, x, size[1] - y, "click", 1)
        assert seen[-1] == size
        x, y = real_keys.at(1225, 624)
        assert real_keys.screenshot().getpixel((x, size[1] - y)) == theme.ACCENT


def test_a_real_shift_and_tab_moves_the_focus_back(real_keys, screen):
    buttons = [screen.add(Button(row, "Button", print)) for row in CONTENT.rows(3)]
    real_keys.xdotool("key", "shift+Tab")
    assert screen.ui.focus is buttons[-1]


def test_a_user_error_becomes_a_message(driver, screen):
    def refuse():
        raise UserError("The disk is full. Make room.")

    screen.add(Button(Rect(50, 50, 200, 44), "Save", refuse))
    driver.choose("Save")
    assert driver.messages == ["The disk is full. Make room."]
    driver.frames(60, seconds=0.1)
    assert driver.messages == []


def test_a_dialog_takes_all_input_and_starts_on_cancel(driver, screen):
    seen = []
    screen.add(Button(Rect(50, 50, 200, 44), "Behind", lambda: seen.append("behind")))
    for keys in [(key.ENTER,), (key.ESCAPE,), (key.RIGHT, key.ENTER)]:
        screen.confirm("Delete?", "It cannot be undone.", "Delete", lambda: seen.append("deleted"))
        driver.click(100, 70)
        driver.press(*keys)
    assert seen == ["deleted"]


@pytest.mark.parametrize("wrap", [False, True])
def test_text_stays_inside_its_rectangle(driver, screen, wrap):
    driver.window.settings.text_size = "large"
    screen.add(Label(Rect(100, 100, 200, 50), "Zoë's α-model \x00 was " + "very" * 500 + " long", wrap=wrap))
    rows, columns = np.nonzero((np.array(driver.screenshot())[:600] != theme.BACKGROUND).any(axis=2))
    assert 98 <= columns.min() < columns.max() <= 302
    assert 98 <= rows.min() < rows.max() <= 152


def test_a_list_words_only_the_rows_in_view(driver, screen):
    worded, opened = [], []
    screen.add(
        ScrollList(CONTENT, range(10**9), lambda n: worded.append(n) or [str(n)], on_activate=opened.append)
    )
    driver.press(key.END, key.UP, key.ENTER)
    driver.frames()
    assert opened == [10**9 - 2]
    assert opened[0] in worded and len(worded) < 20


@pytest.mark.parametrize("values", [[5.0], [2.0, 2.0], [np.nan, 1.0, np.inf], [1e300, -1e300], [0, 1e-300]])
def test_a_chart_draws_awkward_data(driver, screen, values):
    screen.add(LineChart(CONTENT, "Reward", [Series("", range(len(values)), values, theme.PINK)]))
    assert (np.array(driver.screenshot()) == theme.PINK).all(axis=2).any()


def test_the_letter_that_opens_a_text_field_is_not_typed_into_it(window, real_keys):
    screen = Screen(window)
    field = TextField(CONTENT, "Name")

    def ask_name():
        screen.open_dialog("Rename", 560, 190)
        screen.top_layer.add(field)

    screen.set_hints((key.N, "Rename", ask_name))
    window.push(screen)
    real_keys.xdotool("key", "n", "o", "n")
    assert field.value == "on"


def test_a_parameters_slider_shows_large_values_in_full():
    slider = setting_slider(CONTENT, Parameter("gravity", 900, 100, 20_000, "", ""), 900, print)
    assert list(map(slider.describe, (100.5, 1250, 20_000))) == ["100.5", "1250", "20000"]
