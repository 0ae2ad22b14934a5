"""The window overrides private methods of Arcade and pyglet. An upgrade must not stop calling them."""

import ctypes
import subprocess
import sys

import pytest

RUN_WITH_NO_SCREEN = """
import os
from outlearn.ui.app import open_window
window = open_window()
import pyglet
pyglet.clock.schedule_once(lambda _: os._exit(3), 20)  # only so that a hang fails
window.run()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it asks the X server")
def test_pyglet_calls_create_and_reads_file_drops(window):
    from pyglet.libs.x11 import xlib

    display, count = window._x_display, ctypes.c_int()
    properties = xlib.XListProperties(display, window._window, ctypes.byref(count))
    takes_drops = xlib.XInternAtom(display, b"XdndAware", False)
    assert takes_drops in properties[: count.value]


def test_arcade_runs_frames_through_dispatch_frame():
    """Only our own ends the loop when no screen is left."""
    game = subprocess.run([sys.executable, "-c", RUN_WITH_NO_SCREEN], capture_output=True, text=True)
    assert game.returncode == 0, game.stderr
