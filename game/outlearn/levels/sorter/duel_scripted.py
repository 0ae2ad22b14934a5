"""Scripted robots for the duel. One that is losing the race for a tile waits by the one after it."""

from dataclasses import dataclass

import numpy as np

from outlearn.levels.sorter.duel import REACH, as_sensed, robot_speed, tile_places
from outlearn.sim import TICK_SECONDS, Array, State, World
from outlearn.sim.actions import KEY_THRESHOLD
from outlearn.sim.duel import OTHER, OWN, PLACE, SPEED


@dataclass(frozen=True)
class Tactics:
    """`python -m tests.benchmarks.duel_scripts` tunes these. Lengths are in the room's units."""

    lead_seconds: float = 0.09  # it steers from where its speed is taking it
    race_seconds: float = 0.055  # and judges a race from where both will be by then
    give_up: float = 1.0  # how far behind it must be to skip a tile
    patience: float = 1.9  # s, after which it stops waiting, and goes for the tile itself
    wait_gap: float = 0.87  # that it keeps from a tile whose turn has not come
    wait_braking: float = 0.1  # s
    wall_gap: float = 0.8  # that it keeps from other tiles on its way
    lined_up: float = 3.3  # to the side of its tile, from where it turns in
    overshoot: float = 4.7

    def __call__(self, world: World) -> Array:
        """It senses just what a model does."""
        other, tiles = as_sensed(world.state)
        return world.steer(self.way(world.state["bodies"][:, OWN], other, tiles, world.state["clock"]))

    def way(self, own: Array, other: Array, tiles: Array, clock: Array) -> Array:
        mine, theirs = (
            np.hypot(*(tiles[:, 0] - each[:, PLACE] - self.race_seconds * each[:, SPEED]).T)
            for each in (own, other)
        )
        skips = (mine > theirs + self.give_up) & (tiles[:, 1] != tiles[:, 0]).any(axis=1)
        skips &= clock * TICK_SECONDS < self.patience
        outward = np.where(skips[:, None], tiles[:, 1], tiles[:, 0]) / REACH
        place = own[:, PLACE] + np.where(skips, self.wait_braking, self.lead_seconds)[:, None] * own[:, SPEED]
        aside = np.abs(place[:, 0] * outward[:, 1] - place[:, 1] * outward[:, 0])
        turns_in = (aside < self.lined_up) & ((place * outward).sum(axis=1) > 0)
        gap = np.where(skips, self.wait_gap, np.where(turns_in, -self.overshoot, self.wall_gap))
        way = outward * (REACH - gap)[:, None] - place
        return way / np.maximum(np.hypot(*way.T), np.where(skips, 2.1, 1e-9))[:, None]


TACTICS = Tactics()


def keyboard_script(world: World, seen: State, held: Array) -> Array:
    """Like a practised person, it reckons where its own last presses have taken it by now."""
    own, other = seen["bodies"][:, OWN].copy(), seen["bodies"][:, OTHER].copy()
    for keys in held:
        own[:, SPEED] = robot_speed(own[:, SPEED], keys)
        own[:, PLACE] += own[:, SPEED] * TICK_SECONDS
    other[:, PLACE] += len(held) * TICK_SECONDS * other[:, SPEED]
    way = TACTICS.way(own, other, tile_places(seen, seen["points"] + seen["other_points"]), seen["clock"])
    return np.sign(way) * (np.abs(way) > KEY_THRESHOLD)
