"""The scripted dog and the keyboard script."""

import numpy as np

from outlearn.levels.fetch.park import REACH, SITES, in_the_way, length, unit
from outlearn.levels.fetch.rules import MOMENTUM_SECONDS, TOP_SPEED
from outlearn.sim import TICK_SECONDS, Array, State, World
from outlearn.sim.actions import KEY_THRESHOLD

CHASE_GAIN, PARKING_GAIN = 1.5, 4.0  # how hard speed errors are corrected; m/s wanted per metre to go


def run_to(position: Array, velocity: Array, offset: Array, stop: Array) -> Array:
    """The action that covers `offset` round any tree: at full tilt, or braking where `stop` is set."""
    speed = np.where(stop, np.minimum(PARKING_GAIN * length(offset), TOP_SPEED), TOP_SPEED)
    wanted = unit(unit(offset) - in_the_way(position, offset)) * speed[:, None]
    action = (wanted + CHASE_GAIN * (wanted - velocity)) / TOP_SPEED
    return action / np.maximum(length(action), 1)[:, None]


def wait_in_the_centre(world: World) -> Array:
    """Never reads the matrix. Of several sticks, it edges towards them all until only one is left."""
    state = world.state
    count = state["sticks"].sum(axis=1, keepdims=True)
    target = state["sticks"] @ SITES / np.maximum(count, 1)
    action = run_to(state["position"], state["velocity"], target - state["position"], count[:, 0] != 1)
    return action.astype(np.float32)


def read_and_run(world: World, seen: State, held: Array) -> Array:
    """Heads for the likeliest site, allowing for the keys that it has held since it last saw the dog."""
    position, velocity = seen["position"], seen["velocity"]
    for keys in held:
        effort = keys / np.maximum(length(keys), 1)[:, None]
        position = position + velocity * TICK_SECONDS
        velocity = velocity + (effort * TOP_SPEED - velocity) * TICK_SECONDS / MOMENTUM_SECONDS
    resting = seen["timer"] < 0
    offset = SITES[(seen["chances"] + seen["sticks"]).argmax(axis=1)] - position
    action = run_to(position, velocity, offset, resting)
    worth_a_key = np.abs(action) > KEY_THRESHOLD * length(action)[:, None]
    coasting_there = resting & (length(offset - velocity * MOMENTUM_SECONDS) < REACH)
    return np.where(worth_a_key & ~coasting_there[:, None], np.sign(action), 0)
