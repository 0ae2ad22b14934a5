"""The one window: a stack of screens, their input, and messages on top."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import arcade
import pyglet
from arcade import key
from pyglet.window.key import user_key

from outlearn import paths
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Record, Scores
from outlearn.errors import LevelError, UserError
from outlearn.levels import all_stages
from outlearn.ui import theme
from outlearn.ui.audio import SPEAKER
from outlearn.ui.graphics import painting
from outlearn.ui.graphics.layout import FULL, Pixels, letterbox
from outlearn.ui.graphics.surface import clear
from outlearn.ui.input.keys import stored_symbol
from outlearn.ui.input.pads import Pads
from outlearn.ui.input.shortcuts import Fixed, stand_ins
from outlearn.ui.scenes import SceneOptions
from outlearn.ui.settings import DEFAULT_KEYS, SettingsFile
from outlearn.ui.widgets import Layer
from outlearn.ui.widgets.toasts import Toasts
from outlearn.ui.window.frame_tasks import FrameTasks
from outlearn.ui.window.memory import release_memory
from outlearn.ui.window.mistakes import show_mistake
from outlearn.ui.window.page import Page

LONGEST_FRAME_SECONDS = 0.1  # time beyond this is dropped, not caught up
STALL_SECONDS = 1.0
RELEASE_EVERY_SECONDS = 10.0  # at most, and only in a frame that loads something anyway
REPEAT_AFTER_SECONDS, REPEAT_EVERY_SECONDS = 0.35, 0.06
REPEATING_KEYS = (key.LEFT, key.RIGHT, key.UP, key.DOWN, key.PAGEUP, key.PAGEDOWN)
RESERVED_KEYS = (key.ENTER, key.ESCAPE, key.F11)
COMMAND_KEYS = (key.LCOMMAND, key.RCOMMAND)
SAME_AS = {key.NUM_ENTER: key.ENTER, user_key(23): key.TAB}  # X11 gives Shift+Tab only its scan code
SMALLEST_SIZE = 640, 360
SCREEN_SHARE = 0.9  # the most of a small display that the window takes at first


class GameWindow(arcade.Window):
    MENU_KEYS = (key.LEFT, key.RIGHT, key.UP, key.DOWN, key.ENTER, key.ESCAPE)

    def __init__(self, open_file: Callable[["GameWindow", Path], None]) -> None:
        """`open_file` takes a dropped file that the screen on show has no use for."""
        self._open_file = open_file
        self.screens: list[Page] = []
        self.held: set[int] = set()  # the keyboard's keys that are down
        self.pointer = theme.WIDTH / 2, theme.HEIGHT / 2
        self.using_pad = False
        self._repeating: int | None = None
        self._repeat_in = 0.0
        self._opening_key: int | None = None  # the last key pressed, if it moved the focus
        self._release_in = RELEASE_EVERY_SECONDS
        self._stall_excused = True
        self._mistake: tuple[Layer | None, str] = None, ""
        self._stand_ins: dict[Fixed, int] = {}
        self._stand_ins_for: dict[str, str] = {}  # the bindings that those were chosen for
        self.tasks = FrameTasks()
        self._wheel = 0.0  # the part of a step that is left over
        screen = pyglet.display.get_display().get_default_screen()
        # macOS gives a display's size in points, which need no scaling.
        scale = 1.0 if arcade.headless or sys.platform == "darwin" else screen.get_scale()
        size = first_size(screen.width, screen.height, scale)
        # Edges are smoothed in the shaders, since multisampling is slow in software and not always there.
        super().__init__(
            *size, "Outlearn", resizable=True, antialiasing=False, vsync=True, enable_polling=False
        )
        self._overlay = Layer()
        self.toasts = self._overlay.add(Toasts())
        self.pads = Pads(self._on_pad_key, self._spare_pad_keys, self._interrupt)
        if not arcade.headless:
            self.set_minimum_size(*SMALLEST_SIZE)
            self.set_icon(pyglet.image.load(str(paths.ICON)))
            self.pads.listen()
        self.load_user_data()

    def _create(self) -> None:
        self._file_drops = True  # Arcade does not pass this option on to pyglet
        super()._create()

    def load_user_data(self) -> None:
        self._settings_file = SettingsFile()
        self.settings = self._settings_file.settings
        self.scores = Scores(report=lambda message: self.toast(message, theme.BAD))
        if self._settings_file.problem:
            self.toast(self._settings_file.problem, theme.BAD)
        for action, name in self.settings.keys.items():
            if self.binding(action) != stored_symbol(name):
                message = f"settings.json gives {action} the key {name!r}, which cannot be used."
                self.toast(f"{message} It stays on {DEFAULT_KEYS[action]}; rebind it in Settings.", theme.BAD)
        self.apply_settings()

    def apply_settings(self) -> None:
        """Put changed settings into effect, and save them."""
        SPEAKER.volume = self.settings.volume
        if self.settings.full_screen != self.fullscreen:
            self.set_fullscreen(self.settings.full_screen)
        with self.reporting():
            self._settings_file.save()

    def record(self, stage_key: str, seed: int | None = None) -> Record:
        """The player's record, or an empty one and a message if the scores cannot be read."""
        with self.reporting():
            return self.scores.record(stage_key, seed)
        return Record()

    def records(self) -> dict[str, Record]:
        return {stage.id: self.record(score_key(stage)) for stage in all_stages()}

    def excuse_stall(self) -> None:
        """This frame loads something, and its length is no reason to pause."""
        self._stall_excused = True

    def binding(self, action: str) -> int:
        """The key for one of the actions in `DEFAULT_KEYS`."""
        symbol = stored_symbol(self.settings.keys[action])
        return symbol if symbol and symbol not in RESERVED_KEYS else getattr(key, DEFAULT_KEYS[action])

    def shortcut(self, shortcut: Fixed) -> int:
        """Its own key, or a spare one if the person has given that to a rebindable action."""
        if self._stand_ins_for != self.settings.keys:
            self._stand_ins_for = dict(self.settings.keys)
            self._stand_ins = stand_ins({self.binding(action) for action in DEFAULT_KEYS})
        return self._stand_ins.get(shortcut, shortcut.value)

    def toast(self, message: str, color: theme.Color = theme.AI) -> None:
        self.toasts.show(message, color)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a UserError as a message, and carry on."""
        try:
            yield
        except LevelError as error:
            self._show_mistake(error)
        except UserError as error:
            self.toast(str(error), theme.BAD)

    def _show_mistake(self, error: LevelError) -> None:
        """It stays until it is read. A later one takes its place only if it is another."""
        if not self.screens or (self.top.dialog and self._mistake == (self.top.dialog, str(error))):
            return
        self.top.on_interrupt()
        show_mistake(self.top, error)
        self._mistake = self.top.dialog, str(error)

    # The stack of screens. The game ends when it is empty.

    @property
    def top(self) -> Page:
        return self.screens[-1]

    def push(self, screen: Page) -> None:
        self.screens.append(screen)
        self._show_top()

    def pop(self) -> None:
        self._close_top()
        self._show_top()

    def replace(self, screen: Page) -> None:
        self._close_top()
        self.push(screen)

    def close_screens(self) -> None:
        while self.screens:
            self._close_top()
        self._save_pending()

    def _close_top(self) -> None:
        with self.reporting():
            self.screens.pop().on_close()

    def _save_pending(self) -> None:
        self.finish_tasks()
        with self.reporting():
            self._settings_file.save()

    def finish_tasks(self) -> None:
        while self.tasks:
            with self.reporting():
                self.tasks.work()

    def _show_top(self) -> None:
        self._repeating = None
        self.excuse_stall()
        if self.screens:
            self.top.on_show()

    # From the layout's units to pixels, and back.

    @property
    def frame(self) -> Pixels:
        """The part of the window that holds the layout."""
        return letterbox(*self.get_size())

    def scene_options(self, audible: bool = False) -> SceneOptions:
        return SceneOptions(self.settings.reduced_motion, self.settings.flat_view, audible)

    def _point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, width, height = self.frame
        self.pointer = (x - left) * theme.WIDTH / width, (bottom + height - y) * theme.WIDTH / width
        return self.pointer

    # Events.

    def dispatch_event(self, *event: object) -> None:
        if self.screens:
            with self.reporting():
                super().dispatch_event(*event)

    def _dispatch_frame(self, delta_time: float) -> None:
        # Arcade's own skips a drawing whenever a frame comes early, and catches up after a stall.
        self.dispatch_event("on_update", delta_time)
        if self.screens:
            self.draw(delta_time)
        else:
            arcade.exit()

    def on_update(self, delta_time: float) -> None:
        if delta_time > STALL_SECONDS and not self._stall_excused:
            self._interrupt()
        seconds = min(delta_time, LONGEST_FRAME_SECONDS)
        self._release_in -= seconds
        if self._stall_excused and self._release_in <= 0:
            self._release_in = RELEASE_EVERY_SECONDS
            release_memory()
        self._stall_excused = False
        self.toasts.update(seconds)
        self._repeat_in -= seconds
        if self._repeating and self._repeat_in <= 0:
            self._repeat_in = REPEAT_EVERY_SECONDS
            self.top.press(self._repeating)
        if self.screens:
            self.top.update(seconds)
        self.tasks.work()

    def on_draw(self) -> None:
        self.ctx.screen.use()
        self.viewport = (0, 0, *self.get_size())
        if not (self.top.fills_layout and self.frame == (0, 0, *self.get_size())):
            clear(theme.BACKGROUND)  # Arcade's own also clears the depth buffer, which nothing uses
        self.top.hint_bar.for_pad = self.using_pad
        size = self.get_framebuffer_size()
        with painting(FULL, letterbox(*size), theme.TEXT_SCALES[self.settings.text_size]) as painter:
            painter.renderer.begin_frame(*size)
            with self.reporting():
                self.top.draw(painter)
            self._overlay.draw(painter)

    def on_key_press(self, symbol: int | None, modifiers: int) -> None:
        if symbol is None:  # on macOS, a key outside ASCII, whose letter still arrives as text
            return
        if symbol in COMMAND_KEYS:  # Q may follow, and macOS then ends the process without a word to us
            self._save_pending()
        self.using_pad = False
        self.held.add(symbol)
        if symbol == key.F11:
            self.settings.full_screen = not self.settings.full_screen
            self.apply_settings()
        else:
            self._press(SAME_AS.get(symbol, symbol), modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.held.discard(symbol)
        if symbol == self._repeating:
            self._repeating = None

    def on_text(self, text: str) -> None:
        # A shortcut's letter arrives as text too, and must not land in the field that it has opened.
        if self._opening_key not in self.held and (focus := self.top.top_layer.focus):
            focus.on_text(text)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.top.click(*self._point(x, y), button)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.top.release(*self._point(x, y))

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.top.drag(*self._point(x, y))

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.top.hover(*self._point(x, y))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        # Windows gives an unscaled place here, and a touchpad gives fractions of a step.
        self._wheel, steps = math.modf(self._wheel + scroll_y)
        if steps:
            self.top.scroll(*self.pointer, steps)

    def on_deactivate(self) -> None:
        self._interrupt()

    def on_close(self) -> None:
        self.close_screens()

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self.excuse_stall()
        if paths and not self.top.on_file(Path(paths[0])):
            self._open_file(self, Path(paths[0]))

    def _press(self, symbol: int, modifiers: int) -> None:
        self._repeating = symbol if symbol in REPEATING_KEYS else None
        self._repeat_in = REPEAT_AFTER_SECONDS
        focus = self.top.top_layer.focus
        self.top.press(symbol, modifiers)
        self._opening_key = symbol if self.screens and self.top.top_layer.focus is not focus else None

    def _spare_pad_keys(self) -> dict[str, int]:
        return self.top.hint_bar.pad_keys() if self.screens else {}

    def _on_pad_key(self, symbol: int, down: bool) -> None:
        if down and self.screens:
            self.using_pad = True
            with self.reporting():
                self._press(symbol, 0)
        elif symbol == self._repeating:
            self._repeating = None

    def _interrupt(self) -> None:
        self.held.clear()
        self._repeating = None
        if self.screens:
            self.top.on_interrupt()


def first_size(width: int, height: int, scale: float) -> tuple[int, int]:
    """The layout's own size, or less if pyglet would scale that past a display of these pixels."""
    pixels = min(theme.WIDTH * scale, letterbox(int(width * SCREEN_SHARE), int(height * SCREEN_SHARE))[2])
    if width >= theme.WIDTH and height >= theme.HEIGHT:
        pixels = max(pixels, theme.WIDTH * min(scale, 1))
    return round(pixels / scale), round(pixels / scale * theme.HEIGHT / theme.WIDTH)
