"""A real window on a virtual display. Each test process starts its own Xvfb."""

import atexit
import os
import shutil
import subprocess
import sys
import time

import pytest


def start_display():
    """Arcade connects to the display when it is imported, so this must precede the collection of tests."""
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        return
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1080x24"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    atexit.register(server.terminate)
    os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"


start_display()


class Driver:
    """Sends a window the events that a person's input would cause, and runs its frames."""

    def __init__(self, window):
        self.window = window

    def frames(self, count=1, seconds=1 / 60):
        """Run `count` frames. Only the last is drawn."""
        for _ in range(count):
            self.send("on_update", seconds)
        self.send("on_draw")
        self.window.ctx.gc()

    def send(self, event, *arguments):
        # Outside its own loop, pyglet would queue the event.
        self.window._enable_event_queue = False
        self.window.dispatch_event(event, *arguments)

    def press(self, *symbols, modifiers=0):
        for symbol in symbols:
            self.send("on_key_press", symbol, modifiers)
            self.send("on_key_release", symbol, modifiers)

    def hold(self, symbol, seconds):
        self.send("on_key_press", symbol, 0)
        self.frames(round(seconds * 60))
        self.send("on_key_release", symbol, 0)

    def type(self, text):
        self.send("on_text", text)

    def at(self, x, y):
        """The window's pixel for a place in the layout."""
        left, bottom, width, height = self.window.frame
        return round(left + x * width / 1280), round(bottom + height - y * width / 1280)

    def click(self, x, y, button=1):
        self.send("on_mouse_press", *self.at(x, y), button, 0)
        self.send("on_mouse_release", *self.at(x, y), button, 0)

    def drag(self, start, end, button=1):
        self.send("on_mouse_press", *self.at(*start), button, 0)
        self.send("on_mouse_drag", *self.at(*end), 0, 0, button, 0)
        self.send("on_mouse_release", *self.at(*end), button, 0)

    def find(self, words):
        """The visible widget on top whose text or label is `words`."""
        shown = [widget for widget in self.window.top.top_layer.widgets if widget.visible]
        found = [w for w in shown if words in (getattr(w, "text", None), getattr(w, "label", None))]
        assert found, f"Nothing on {type(self.window.top).__name__} says {words!r}"
        return found[-1]

    def choose(self, words):
        self.click(*self.find(words).rect.center)

    @property
    def messages(self):
        return list(self.window.toasts.messages)

    @property
    def errors(self):
        """The messages on show that report a failure."""
        from outlearn.ui import theme

        return [message for message, color in self.window.toasts.messages.items() if color == theme.BAD]

    def screenshot(self):
        import arcade

        self.window.flip()  # After a resize, only this gives the window a buffer of its new size.
        self.send("on_draw")
        return arcade.get_image().convert("RGB")

    def xdotool(self, *words):
        """Real input through the X server, such as `xdotool("keydown", "Left")`."""
        subprocess.run(["xdotool", *map(str, words)], check=True)
        time.sleep(0.03)
        self.window.dispatch_events()


@pytest.fixture(scope="session")
def shared_window(tmp_path_factory):
    from outlearn.ui.app import open_window

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OUTLEARN_HOME", str(tmp_path_factory.mktemp("home")))
        return open_window()


@pytest.fixture
def window(shared_window, home):
    """The game's window, with no screen yet and this test's own data folder."""
    import arcade

    arcade.set_window(shared_window)
    shared_window.switch_to()
    arcade.ArcadeContext.activate(shared_window.ctx)
    shared_window.pads.on_disconnect(None)  # which also lets go of every key
    shared_window.using_pad = False
    shared_window.toasts.messages = {}
    shared_window.load_user_data()
    yield shared_window
    shared_window.close_screens()


@pytest.fixture
def driver(window):
    return Driver(window)


@pytest.fixture
def real_keys(driver):
    """A driver whose window has the X server's focus, ready for `xdotool`."""
    if not shutil.which("xdotool"):
        pytest.skip("xdotool is not installed")
    driver.xdotool("windowfocus", "--sync", driver.window._window)
    return driver
