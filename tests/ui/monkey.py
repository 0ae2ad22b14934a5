"""Seeded random input, of every kind that the window takes."""

import random
from collections import Counter

from arcade import key
from pyglet.math import Vec2

from outlearn import paths
from outlearn.levels import find_stage
from outlearn.players import opponents
from tests.ui.tour import record_one

COMMON_KEYS = [key.LEFT, key.RIGHT, key.UP, key.DOWN, key.ENTER, key.TAB]
ALL_KEYS = [
    *range(key.A, key.Z + 1),
    *range(key.KEY_0, key.KEY_9 + 1),
    *(
        key.SPACE,
        key.PERIOD,
        key.COMMA,
        key.BACKSPACE,
        key.DELETE,
        key.HOME,
        key.END,
        key.PAGEUP,
        key.PAGEDOWN,
    ),
    *(key.ESCAPE, key.LSHIFT, key.F1, key.MINUS, key.EQUAL, 24 << 32),
]
TEXTS = ["a", "7", "-", ".", " ", "é", "漢", "😀", "'\";--", "../", "\r", "[red]", "9" * 30]
PAD_BUTTONS = ["a", "b", "x", "y", "start", "back", "leftshoulder", "rightshoulder", "guide"]
RETURN_EVERY = 25  # inputs
DRAW_EVERY = 20  # inputs; drawing is most of the cost


class Monkey:
    def __init__(self, driver, seed):
        self.driver, self.window, self.random = driver, driver.window, random.Random(seed)
        self.inputs = Counter()  # by the screen that got them
        junk = [
            paths.home() / name for name in ("cut short.onnx", "junk.npz", "junk.toml", "junk.yaml", "a.zip")
        ]
        stage = find_stage("cartpole/classic")
        self.files = [
            record_one(stage),
            *opponents(stage).values(),
            *junk,
            paths.home(),
            paths.home() / "gone.onnx",
        ]
        for path in junk:
            path.write_bytes(b"\x08\x09junk\xff")

    def visit(self, open_screen, count):
        """Open a screen and send `count` inputs, opening it again whenever it is closed."""
        kinds = {
            self.common_key: 30, self.hinted_key: 12, self.any_key: 10, self.hold_or_release: 6, self.type: 4,
            self.click_control: 10, self.click_anywhere: 6, self.drag: 5, self.hover: 4, self.scroll: 3,
            self.pad: 8, self.interrupt: 1, self.drop_file: 0.2,
        }  # fmt: skip
        for number, kind in enumerate(self.random.choices(list(kinds), list(kinds.values()), k=count)):
            if not self.window.screens:
                self.window.held.clear()
                self.window.settings.keys = {}  # the ways in press the usual keys
                open_screen(self.driver)
                depth = len(self.window.screens)
            # Races keep whatever wanders in, so the screen being visited must get its turn again.
            while number % RETURN_EVERY == 0 and len(self.window.screens) > depth:
                self.window.pop()
            self.inputs[type(self.window.top).__name__] += 1
            kind()
            self.driver.send("on_update", self.random.choice([0.0, 0.016, 0.016, 0.1]))
            if number % DRAW_EVERY == 0:
                self.driver.frames(0)
        self.window.close_screens()

    def place(self):
        return self.random.uniform(-20, 1300), self.random.uniform(-20, 740)

    def common_key(self):
        self.driver.press(self.random.choice(COMMON_KEYS))

    def hinted_key(self):
        keys = [
            caps for caps, _ in self.window.top.hint_bar.hints if isinstance(caps, int) and caps != key.ESCAPE
        ]
        self.driver.press(self.random.choice(keys or COMMON_KEYS))

    def any_key(self):
        modifiers = self.random.choice([0, 0, 0, key.MOD_SHIFT, key.MOD_CTRL])
        self.driver.press(self.random.choice(ALL_KEYS), modifiers=modifiers)

    def hold_or_release(self):
        symbol = self.random.choice([*COMMON_KEYS[:4], key.W, key.A, key.E])
        self.driver.send("on_key_release" if symbol in self.window.held else "on_key_press", symbol, 0)

    def type(self):
        self.driver.type(self.random.choice(TEXTS))

    def click_control(self):
        if controls := self.window.top.top_layer.controls:
            x, y, width, height = self.random.choice(controls).rect
            self.driver.click(x + self.random.random() * width, y + self.random.random() * height)

    def click_anywhere(self):
        self.driver.click(*self.place(), self.random.choice([1, 1, 2, 4]))

    def drag(self):
        self.driver.drag(self.place(), self.place(), self.random.choice([1, 1, 4]))

    def hover(self):
        self.driver.send("on_mouse_motion", *self.driver.at(*self.place()), 0, 0)

    def scroll(self):
        self.driver.send("on_mouse_motion", *(place := self.driver.at(*self.place())), 0, 0)
        self.driver.send("on_mouse_scroll", *place, 0, self.random.uniform(-3, 3))

    def pad(self):
        pads, roll = self.window.pads, self.random.random()
        if roll < 0.4:
            pads.on_button_press(None, self.random.choice(PAD_BUTTONS))
        else:
            tilt = Vec2(self.random.uniform(-1, 1), self.random.uniform(-1, 1))
            pads.on_stick_motion(None, "leftstick", tilt if roll < 0.6 else Vec2(0.05, -0.1))

    def interrupt(self):
        self.random.choice(
            [
                lambda: self.driver.send("on_deactivate"),
                lambda: self.driver.send("on_update", 3.0),
                lambda: self.window.pads.on_disconnect(None),
            ]
        )()

    def drop_file(self):
        self.driver.send("on_file_drop", 0, 0, [str(self.random.choice(self.files))])
