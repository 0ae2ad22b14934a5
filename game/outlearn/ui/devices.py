"""Describes this computer's graphics, sound and pads. What is missing raises UserError with advice."""

import faulthandler
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from outlearn.errors import UserError, cause_of, lacks_runtime

STANDARD_ERROR = 2
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software")


@contextmanager
def window_advice() -> Iterator[None]:
    """Without a display or OpenGL even importing Arcade fails, in a way that varies by system."""
    # Windows reports even a fault that is handled, as pyglet handles the one from having no speaker.
    pauses_reports = sys.platform == "win32" and faulthandler.is_enabled()
    if pauses_reports:
        faulthandler.disable()
    try:
        yield
    except Exception as error:
        if lacks_runtime(error):
            raise
        cause = cause_of(error)
        raise UserError(
            f"Cannot open a window ({cause}). The game needs a display and OpenGL 3.3: run it on a desktop "
            "and update the graphics driver. Training and evaluation need neither."
        ) from error
    finally:
        if pauses_reports:
            faulthandler.enable(STANDARD_ERROR)


def graphics() -> str:
    with window_advice():
        import arcade
        from pyglet.gl import gl_info

        window = arcade.Window(64, 64, visible=False, antialiasing=False)
    try:
        renderer, (major, minor) = gl_info.get_renderer(), gl_info.get_version()
    finally:
        window.close()
    software = any(name in renderer.lower() for name in SOFTWARE_RENDERERS)
    return f"OpenGL {major}.{minor} on {renderer}{', in software' if software else ''}"


def sound() -> str:
    from pyglet.media import get_audio_driver

    driver = get_audio_driver()
    name = type(driver).__name__.removesuffix("Driver")
    if driver is None or name == "Silent":
        raise UserError("No sound device answers, so the game will be silent.")
    return f"through {name}"


def pads() -> str:
    try:
        import pyglet

        names = [controller.name for controller in pyglet.input.get_controllers()]
    except Exception:  # Each system fails in its own way where it has no input devices.
        names = []
    if not names:
        raise UserError("No gamepad is plugged in. The keyboard and the mouse reach everything.")
    return ", ".join(map(str, names))
