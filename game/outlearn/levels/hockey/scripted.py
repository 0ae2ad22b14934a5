"""Scripted hockey players. They guard the goal, and strike when the puck is slow and in their half."""

from dataclasses import dataclass

import numpy as np

from outlearn.levels.hockey.rules import PUCK
from outlearn.levels.hockey.table import HALF_LENGTH, MALLET_RADIUS, PUCK_LIMIT, PUCK_RADIUS, goal_half_width
from outlearn.levels.hockey.world import MALLET_HIGH, MALLET_LOW, mallet_speed, puck_after
from outlearn.sim import TICK_SECONDS, Array, State, World
from outlearn.sim.actions import KEY_THRESHOLD
from outlearn.sim.duel import OTHER, OWN, PLACE, REACTION_SECONDS, SPEED, sensed_late

CONTACT = MALLET_RADIUS + PUCK_RADIUS


@dataclass(frozen=True)
class Tactics:
    """`python -m tests.benchmarks.duel_scripts` tunes these. Lengths are in metres, and times in seconds."""

    guard_x: float = -0.89
    guard_follow: float = 0.24  # the share of the puck's y that it copies while the opponent has the puck
    danger_speed: float = 0.9  # m/s towards its end, above which it only blocks
    strike_lead: float = 0.04  # it goes for where the puck will be
    run_up: float = 0.056
    lined_up: float = 0.79  # the cosine from which it drives through the puck
    aim: float = 0.7  # the share of the way to the post
    bank_beyond: float = 0.41  # it shoots off the rail if the puck is this far from the middle
    braking: float = 0.04
    near_enough: float = 0.014

    def __call__(self, world: World) -> Array:
        """It senses just what a model does."""
        late = sensed_late(world.state)
        puck = puck_after(late[:, 4:8], REACTION_SECONDS)
        return world.steer(self.keys(world.state["bodies"][:, OWN], late[:, :4], puck, world.state["clock"]))

    def keys(self, own: Array, other: Array, puck: Array, clock: Array) -> Array:
        place, mouth = own[:, PLACE], goal_half_width(clock)
        is_loose = (puck[:, 0] < PUCK_RADIUS / 2) & (puck[:, 2] > -self.danger_speed)
        target = np.where(
            is_loose[:, None], self._attack(place, other, puck, mouth), self._guard(puck, mouth)
        )
        way = target.clip(MALLET_LOW - CONTACT, MALLET_HIGH + CONTACT) - place - self.braking * own[:, SPEED]
        distance = np.hypot(*way.T)[:, None]
        return np.sign(way) * (np.abs(way) > KEY_THRESHOLD * distance) * (distance > self.near_enough)

    def _guard(self, puck: Array, mouth: Array) -> Array:
        is_coming = puck[:, 2] < -0.3
        arrival = (puck[:, 0] - self.guard_x - PUCK_RADIUS) / np.maximum(-puck[:, 2], 0.3)
        y = np.where(is_coming, puck_after(puck, arrival.clip(0))[:, 1], self.guard_follow * puck[:, 1])
        return np.stack((np.full(len(y), self.guard_x), y.clip(-mouth, mouth)), axis=1)

    def _attack(self, place: Array, other: Array, puck: Array, mouth: Array) -> Array:
        ball = puck_after(puck, self.strike_lead)[:, PLACE]
        post = np.where(other[:, 1] > 0, -self.aim, self.aim) * mouth
        # A bank shot aims at the goal's mirror image in the nearer rail.
        post = np.where(
            np.abs(ball[:, 1]) > self.bank_beyond, np.copysign(2 * PUCK_LIMIT[1], ball[:, 1]) - post, post
        )
        shot = _unit(np.stack((HALF_LENGTH - ball[:, 0], post - ball[:, 1]), axis=1))
        behind = ball - (CONTACT + self.run_up) * shot
        reachable = behind.clip(MALLET_LOW, MALLET_HIGH)
        alignment = (_unit(ball - place) * shot).sum(axis=1)
        is_as_near_as_it_gets = np.hypot(*(reachable - place).T) < 2 * self.near_enough
        # From the wrong side it goes round the puck, so as not to knock it into its own goal.
        round_it = ball + np.stack(
            (-np.full(len(ball), CONTACT), np.copysign(2 * CONTACT, place[:, 1] - ball[:, 1])), 1
        )
        setting_up = np.where((alignment < -0.2)[:, None], round_it, reachable)
        strikes = (
            (alignment > self.lined_up) | is_as_near_as_it_gets | (ball[:, 0] < MALLET_LOW[0] + PUCK_RADIUS)
        )
        return np.where(strikes[:, None], ball + _unit(ball - place) * 3 * CONTACT, setting_up)


TACTICS = Tactics()


def keyboard_script(world: World, seen: State, held: Array) -> Array:
    """Like a practised person, it reckons where the puck and its own last presses have got to by now."""
    own = seen["bodies"][:, OWN].copy()
    for keys in held:
        own[:, SPEED] = mallet_speed(own[:, SPEED], world.steer(keys))
        own[:, PLACE] = (own[:, PLACE] + own[:, SPEED] * TICK_SECONDS).clip(MALLET_LOW, MALLET_HIGH)
    puck = puck_after(seen["bodies"][:, PUCK], len(held) * TICK_SECONDS)
    return TACTICS.keys(own, seen["bodies"][:, OTHER], puck, seen["clock"])


def _unit(vectors: Array) -> Array:
    return vectors / (np.hypot(*vectors.T)[:, None] + 1e-9)
