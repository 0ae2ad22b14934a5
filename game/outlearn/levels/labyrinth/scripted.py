"""Scripted players, which follow the painted route."""

from dataclasses import dataclass

import numpy as np

from outlearn.levels.labyrinth.grid import as_complex, as_pairs, unit
from outlearn.levels.labyrinth.world import (
    DRAG,
    ROLLING_GRAVITY,
    LabyrinthWorld,
    follow_command,
    ramp_keys,
    roll,
)
from outlearn.sim import TICK_SECONDS, Array, State

LOOK_AHEAD_HOPS = 4
KEYBOARD_SPEED = 95.0  # mm/s, with no hole near
KEYBOARD_CAREFUL_SPEED = 45.0  # mm/s, beside one
KEYBOARD_SLACK = 0.06  # of full tilt; within this of what it wants, it leaves the keys alone


@dataclass(frozen=True)
class Follower:
    """Tilts so as to roll at `speed` towards a point on the route. Each setting may be one per arena."""

    speed: float | Array = 70.0  # mm/s
    gain: float | Array = 9.0  # 1/s: the acceleration asked for each mm/s of error
    look_ahead: float | Array = 1.5  # hops along the route, of about 10 mm each
    damping: float | Array = 0.04  # s; it reckons with the speed that the present tilt adds in this time

    def __call__(self, world: LabyrinthWorld) -> Array:
        state = world.state
        ball, velocity = as_complex(state["position"]), as_complex(state["velocity"])
        return self.command(world, ball, velocity, state["tilt"]).astype(np.float32)

    def command(self, world: LabyrinthWorld, ball: Array, velocity: Array, tilt: Array) -> Array:
        velocity = velocity + self.damping * ROLLING_GRAVITY * as_complex(np.radians(tilt))
        route = world.courses.route_ahead(world.slots(world.state), ball, LOOK_AHEAD_HOPS)
        hops = np.arange(1, LOOK_AHEAD_HOPS + 1)
        weights = np.maximum(1 - np.abs(hops - np.reshape(self.look_ahead, (-1, 1))), 0)
        direction = unit((route * weights).sum(axis=1) - ball)
        losses = world.parameters["rolling_resistance"] + DRAG * self.speed
        acceleration = self.gain * (self.speed * direction - velocity) + losses * direction
        command = as_pairs(acceleration / (ROLLING_GRAVITY * np.radians(world.parameters["max_tilt"])))
        return command / np.maximum(np.abs(command).max(axis=1, keepdims=True), 1)


def keyboard_script(world: LabyrinthWorld, seen: State, held: Array) -> Array:
    """Guesses where its keys have taken the ball since it last saw it, knowing nothing of bounces."""
    ball, velocity = as_complex(seen["position"]), as_complex(seen["velocity"])
    command, tilt = seen["command"], seen["tilt"]
    courses, slots = world.courses, world.slots(seen)
    for keys in held:
        command = ramp_keys(command, keys)
        tilt = follow_command(tilt, command, world.parameters["max_tilt"])
        velocity = roll(velocity, tilt, world.parameters["rolling_resistance"])
        moved = ball + velocity * TICK_SECONDS
        ball = np.where(courses.wall_gap(courses.cell_at(slots, moved)) > -2, moved, ball)
    room = courses.hole_gap(courses.cell_at(slots, courses.route_ahead(slots, ball, 3).T)).min(axis=0)
    speed = np.interp(room, (6, 14), (KEYBOARD_CAREFUL_SPEED, KEYBOARD_SPEED))
    wanted = Follower(speed, gain=5.0, look_ahead=2.0, damping=0.08).command(world, ball, velocity, tilt)
    return np.sign(wanted) * ((np.abs(wanted) > KEYBOARD_SLACK) & (np.sign(wanted) * (wanted - command) > 0))
