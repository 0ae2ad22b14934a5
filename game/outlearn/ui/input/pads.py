"""Gamepads. Buttons become keys, so that every screen works with one."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyglet
from arcade import key
from pyglet.math import Vec2

DEAD_ZONE = 0.2  # of the stick's travel
PRESS_AT, RELEASE_AT = 0.6, 0.4  # where the stick counts as an arrow key in menus
BUTTON_KEYS = {"a": key.ENTER, "b": key.ESCAPE, "start": key.ESCAPE}
ARROW_AXES = {key.RIGHT: (0, 1), key.LEFT: (0, -1), key.UP: (1, 1), key.DOWN: (1, -1)}
CENTRED = 0.0, 0.0


@dataclass
class _Pad:
    stick: tuple[float, float] = CENTRED
    cross: tuple[float, float] = CENTRED

    @property
    def direction(self) -> tuple[float, float]:
        """Where the cross or the left stick points, as (right, up), beyond the dead zone."""
        if any(self.cross):
            return self.cross
        length = math.hypot(*self.stick)
        gain = (min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length if length > DEAD_ZONE else 0.0
        return self.stick[0] * gain, self.stick[1] * gain


class Pads:
    """Listens to every pad that is, or later gets, plugged in."""

    def __init__(
        self,
        on_key: Callable[[int, bool], object],
        spare_keys: Callable[[], dict[str, int]],
        on_unplugged: Callable[[], object],
    ) -> None:
        self._on_key, self._spare_keys, self._on_unplugged = on_key, spare_keys, on_unplugged
        self._pads: dict[Any, _Pad] = defaultdict(_Pad)  # in the order in which they were plugged in
        self._arrows: set[int] = set()

    def listen(self) -> None:
        try:
            self._manager = pyglet.input.ControllerManager()
            self._manager.push_handlers(on_connect=self.on_connect, on_disconnect=self.on_disconnect)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)
        except Exception:
            # Each system fails in its own way where it has no input devices. The keyboard still works.
            return

    @property
    def direction(self) -> tuple[float, float]:
        """That of the first pad that points anywhere."""
        return next((pad.direction for pad in self._pads.values() if any(pad.direction)), CENTRED)

    def direction_of(self, number: int) -> tuple[float, float]:
        pads = list(self._pads.values())
        return pads[number].direction if number < len(pads) else CENTRED

    def on_connect(self, controller: Any) -> None:
        try:
            controller.open()
        except (OSError, pyglet.input.DeviceException):
            return
        controller.remove_handlers(self)  # a pad that wakes is the same object, and still has them
        controller.push_handlers(self)
        self._pads[controller] = _Pad()

    def on_disconnect(self, controller: Any) -> None:
        self._pads.pop(controller, None)
        self._update_arrows()
        self._on_unplugged()

    def on_button_press(self, controller: Any, button: str) -> None:
        if symbol := (BUTTON_KEYS | self._spare_keys()).get(button):
            for down in (True, False):
                self._on_key(symbol, down)

    def on_stick_motion(self, controller: Any, stick: str, vector: Vec2) -> None:
        if stick == "leftstick":
            self._pads[controller].stick = vector.x, vector.y
            self._update_arrows()

    def on_dpad_motion(self, controller: Any, vector: Vec2) -> None:
        self._pads[controller].cross = vector.x, vector.y
        self._update_arrows()

    def _update_arrows(self) -> None:
        pointings = (pad.cross if any(pad.cross) else pad.stick for pad in self._pads.values())
        pointing = max(pointings, key=lambda way: math.hypot(*way), default=CENTRED)
        for symbol, (axis, sign) in ARROW_AXES.items():
            held = symbol in self._arrows
            if (pointing[axis] * sign > (RELEASE_AT if held else PRESS_AT)) != held:
                self._arrows ^= {symbol}
                self._on_key(symbol, not held)
