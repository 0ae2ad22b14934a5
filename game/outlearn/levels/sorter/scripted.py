"""Scripted sorters. Unlike a policy, they are told which tile comes next."""

import numpy as np

from outlearn.levels.sorter.world import (
    DRAG_LEAVES,
    SLOT_DIRECTIONS,
    SPEED_STEP,
    TILE_FACE_RADIUS,
    TURN_RATE,
    Sorter,
    in_own_frame,
    next_slot,
)
from outlearn.sim import TICK_SECONDS, Array, State
from outlearn.sim.actions import KEY_THRESHOLD

SAFE_RADIUS = 17.0  # it keeps inside this until it is in front of its tile
LINED_UP = 3.0  # units to the side of a tile from which it turns in
LEAD_SECONDS = 0.15  # it steers from where its speed is taking it


def script(world: Sorter) -> Array:
    way = _way_to_next_tile(world.state)
    actions = world.steer(way)
    # A turn lasts a whole decision, so small errors are better left alone.
    error = np.arctan2(*in_own_frame(way[:, 0], way[:, 1], world.state["heading"]))
    actions[np.abs(error) < TURN_RATE * TICK_SECONDS * world.spec.decision_period / 2, 2] = 0
    return actions


def keyboard_script(world: Sorter, seen: State, held: Array) -> Array:
    """Like a practised person, it reckons where its own last presses have taken it by now."""
    guess = seen.copy()
    for keys in held:
        push = keys / np.maximum(np.hypot(*keys.T), 1)[:, None]
        for axis, (place, speed) in enumerate((("x", "vx"), ("y", "vy"))):
            guess[speed] = (guess[speed] + SPEED_STEP * push[:, axis]) * DRAG_LEAVES
            guess[place] += guess[speed] * TICK_SECONDS
    way = _way_to_next_tile(guess)
    return np.sign(way) * (np.abs(way) > KEY_THRESHOLD)


def _way_to_next_tile(state: State) -> Array:
    outward = SLOT_DIRECTIONS[next_slot(state)]
    place = np.stack((state["x"], state["y"]), 1)
    place += LEAD_SECONDS * np.stack((state["vx"], state["vy"]), 1)
    aside = np.abs(place[:, 0] * outward[:, 1] - place[:, 1] * outward[:, 0])
    along = (place * outward).sum(axis=1)
    lined_up = (aside < LINED_UP) & (along > 0)
    radius = np.where(lined_up, np.maximum(TILE_FACE_RADIUS, along + 2), SAFE_RADIUS)
    way = outward * radius[:, None] - place
    return way / np.hypot(*way.T)[:, None]
