"""From keys, pad and mouse to a level's action."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from outlearn.sim import Array, World
from outlearn.ui.input.pads import Pads
from outlearn.ui.settings import Settings

POINTING = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
# A level whose actions have all these names can be driven like a tank.
TANK = {
    "forward": "forward",
    "back": "back",
    "strafe_left": "left",
    "strafe_right": "right",
    "turn_left": "turn left",
    "turn_right": "turn right",
}
# Elsewhere the same keys are a second set of arrows.
SECOND_ARROWS = {"forward": "up", "back": "down", "turn_left": "left", "turn_right": "right"}


class Inputs(Protocol):
    """What steering reads of the window."""

    held: set[int]
    pads: Pads
    settings: Settings

    def binding(self, action: str) -> int: ...


class Steering:
    """A key counts for at least one tick, however short the tap."""

    def __init__(self, window: Inputs, world: World, pointing: Callable[[World], Array]) -> None:
        """`pointing` gives the direction that the mouse asks for."""
        self._window, self._pointing = window, pointing
        self._is_tank = set(TANK.values()) <= set(world.spec.action_names)
        resting, raised = (world.steer(np.array([[0.0, up]])) for up in (0.0, 1.0))
        self._uses_height = not np.array_equal(resting, raised)
        self.tapped: set[int] = set()
        self.button_down = False
        self._pointer_moved = False

    @property
    def hints(self) -> list[tuple[tuple[int, ...], str]]:
        arrows = tuple(map(self._window.binding, list(POINTING)[: 4 if self._uses_height else 2]))
        tank = tuple(map(self._window.binding, TANK))
        return [(arrows, "Steer"), (tank, "Drive")] if self._is_tank else [(arrows, "Steer")]

    @property
    def active(self) -> bool:
        """Whether the person is holding, or has just tapped, any control."""
        return bool(self._pressed()) or self.button_down or any(self._window.pads.direction)

    def tap(self, symbol: int) -> None:
        # The pad's stick sends arrows too, but is read as the analogue control that it is.
        if symbol in self._window.held and symbol in map(self._window.binding, (*POINTING, *TANK)):
            self.tapped.add(symbol)

    def pointer_moved(self) -> None:
        self._pointer_moved = True

    def forget_taps(self) -> None:
        self.tapped.clear()

    def release(self) -> None:
        self.forget_taps()
        self.button_down = self._pointer_moved = False

    def action(self, world: World) -> Array:
        """This tick's action."""
        window, pressed = self._window, self._pressed()
        self.forget_taps()
        if pressed:
            self._pointer_moved = False
        if pressed & TANK.keys():
            return _tank_action(world, {TANK[name] for name in pressed & TANK.keys()})
        if any(window.pads.direction) and not pressed:
            direction = np.array(window.pads.direction)
        elif not pressed and (self.button_down or (window.settings.mouse_steering and self._pointer_moved)):
            direction = self._pointing(world)
        else:
            return world.steer(np.sum([(0.0, 0.0), *map(POINTING.__getitem__, pressed)], axis=0)[None])[0]
        return world.steer(np.clip(direction * window.settings.sensitivity, -1, 1)[None], analog=True)[0]

    def _pressed(self) -> set[str]:
        down = self._window.held | self.tapped
        if not down:
            return set()
        names = {name for name in (*POINTING, *TANK) if self._window.binding(name) in down}
        return names if self._is_tank else {SECOND_ARROWS.get(name, name) for name in names} & POINTING.keys()


def _tank_action(world: World, wanted: set[str]) -> Array:
    """In each branch, the one choice that is wanted. Opposite keys cancel."""
    branches = np.split(np.array(world.spec.action_names), np.cumsum(world.spec.branches)[:-1])
    chosen = ([index for index, name in enumerate(names) if name in wanted] for names in branches)
    return np.array([indices[0] if len(indices) == 1 else 0 for indices in chosen])
