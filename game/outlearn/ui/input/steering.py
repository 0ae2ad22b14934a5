"""From keys, pad and mouse to a level's action."""

from collections.abc import Callable, Mapping
from typing import Protocol, get_args

import numpy as np
from arcade import key

from outlearn.sim import Array, World
from outlearn.sim.actions import POINTING
from outlearn.sim.spec import Spec, TankKey
from outlearn.ui.input.pads import Pads
from outlearn.ui.settings import Settings

ARROWS = {"left": key.LEFT, "right": key.RIGHT, "up": key.UP, "down": key.DOWN}
# Unless the person drives like a tank, those keys are a second set of arrows.
SECOND_ARROWS = {"forward": "up", "back": "down", "turn_left": "left", "turn_right": "right"}
STEERING_KEYS = (*POINTING, *get_args(TankKey))
OWN_KEYS = (("forward", "turn_left", "back", "turn_right"), tuple(POINTING))  # of each of two people


class Inputs(Protocol):
    """What steering reads of the window."""

    held: set[int]
    pads: Pads
    settings: Settings

    def binding(self, action: str) -> int: ...


class Steering:
    """A key counts for at least one tick, however short the tap."""

    def __init__(
        self, window: Inputs, world: World, pointing: Callable[[World], Array], person: int | None = None
    ) -> None:
        """`pointing` gives the direction that the mouse asks for.

        Where two people play, `person` is 0 or 1. Each has some keys and a pad, and the first the mouse.
        """
        self._window, self._pointing, self._person = window, pointing, person
        self._keys = STEERING_KEYS if person is None else OWN_KEYS[person]
        self._controls = world.spec.controls
        # The screen shows the first seat's view.
        self._turn = -1 if person == 1 and self._controls.second_seat_turned else 1
        self.tapped: set[int] = set()
        self.button_down = False
        self._pointer_moved = False

    @property
    def hints(self) -> list[tuple[tuple[int, ...], str]]:
        binding, controls = self._window.binding, self._controls
        if self._person is not None:
            return [(tuple(map(binding, self._keys)), f"Player {self._person + 1}")]
        arrows = POINTING if controls.vertical else ("left", "right")
        hints = [(tuple(map(binding, arrows)), "Steer")]
        if self._tank:
            hints.append((tuple(map(binding, self._tank)), "Drive"))
        return hints

    @property
    def active(self) -> bool:
        """Whether the person is holding, or has just tapped, any control."""
        return bool(self._pressed()) or self.button_down or any(self._pad_direction)

    def tap(self, symbol: int) -> None:
        # The pad's stick sends arrows too, but is read as the analogue control that it is.
        if symbol in self._window.held and symbol in map(self._window.binding, self._keys):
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
        if driven := {action for name, action in self._tank.items() if name in pressed}:
            return _tank_action(world.spec, driven)
        direction = None if pressed else self._analog_direction(world)
        if direction is None:
            arrows = [POINTING[name] for name in pressed & POINTING.keys()]
            return world.steer(self._turn * np.sum([(0.0, 0.0), *arrows], axis=0)[None])[0]
        direction = np.clip(direction * window.settings.sensitivity, -1, 1)
        return world.steer(self._turn * direction[None], analog=True)[0]

    @property
    def _tank(self) -> Mapping[TankKey, str]:
        return self._controls.tank if self._window.settings.tank_driving else {}

    @property
    def _pad_direction(self) -> tuple[float, float]:
        pads = self._window.pads
        return pads.direction if self._person is None else pads.direction_of(self._person)

    def _analog_direction(self, world: World) -> Array | None:
        """The stick's, or else the mouse's, if either is in use."""
        window = self._window
        if any(self._pad_direction):
            return np.array(self._pad_direction)
        if self.button_down or (window.settings.mouse_steering and self._pointer_moved):
            return self._pointing(world)
        return None

    def _pressed(self) -> set[str]:
        down = self._window.held | self.tapped
        if not down:
            return set()
        names = {name for name in self._keys if self._window.binding(name) in down}
        if self._tank:
            return names
        return {SECOND_ARROWS.get(name, name) for name in names} & POINTING.keys()


def steered_arrow(window: Inputs, symbol: int) -> int:
    """The arrow that a steering key stands for. Any other key is itself."""
    for name in (*POINTING, *SECOND_ARROWS):
        if window.binding(name) == symbol:
            return ARROWS[SECOND_ARROWS.get(name, name)]
    return symbol


def _tank_action(spec: Spec, wanted: set[str]) -> Array:
    """In each branch, the one choice that is wanted. Opposite keys cancel."""
    choices = []
    for branch in np.split(np.isin(spec.action_names, list(wanted)), np.cumsum(spec.branches)[:-1]):
        choices.append(branch.argmax() if branch.sum() == 1 else 0)
    return np.array(choices).reshape(spec.action_shape)
