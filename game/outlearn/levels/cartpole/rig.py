"""The cart, its rail and its pole in Pymunk: what all six stages share."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import pymunk

from outlearn.sim import TICK_SECONDS, Array, Ending, Parameter, Score, Spec, World
from outlearn.sim.actions import STICK_THRESHOLD
from outlearn.sim.per_arena import PerArena, anywhere, at_least, rows_where, unbatched
from outlearn.sim.physics import ANGLE, SPIN, VX, VY, Physics, X, Y

SHOVE_SPIN = 0.35  # rad/s that a spectator's shove gives the pole
CENTRE_SHARE = 0.75  # of the points that are lost by standing at a wall
CART, POLE = range(2)  # all the carts come before all the poles in Pymunk

POINTS = Score("points", "points", higher_is_better=True)
FELL = Ending("fell", "The pole fell.")
HIT_WALL = Ending("hit_wall", "The cart ran into the end of the rail.")

RIG_STATE = (
    ("x", "f8"),  # m, right of the centre
    ("velocity", "f8"),
    ("angle", "f8"),  # rad within ±π; 0 is upright and leaning right is positive
    ("spin", "f8"),
    ("push", "i1"),  # -1, 0 or 1
    ("pole_length", "f4"),
)


@dataclass(frozen=True)
class Rig:
    """A stage's fixed physics, and the defaults of those that can be set."""

    pole_length: float  # m
    rail: float  # m from the centre to either wall
    fall_angle: float  # rad
    force: float  # N
    cart_mass: float = 1.0  # kg
    pole_mass: float = 0.1
    gravity: float = 9.81
    pushes: tuple[int, ...] = (0, -1, 1)  # by action
    substeps: int = 2

    @property
    def settings(self) -> tuple[Parameter, ...]:
        ratio = self.pole_mass / self.cart_mass
        return (
            Parameter("pole_length", self.pole_length, 0.5, 8, "m", "A shorter pole falls faster."),
            Parameter(
                "mass_ratio",
                ratio,
                0.01,
                2,
                "",
                "The pole's mass, as a share of the cart's.",
                title="pole weight",
            ),
        )


class CartPole(World):
    """Every cart stands at the origin: the bodies have no shapes, so they never meet."""

    def __init__(self, spec: Spec, rig: Rig, arenas: int) -> None:
        super().__init__(spec, arenas)
        self.rig = rig
        self._pushes = np.array(rig.pushes)
        self._forces = self._pushes * float(rig.force)
        self._loads = np.zeros((2, arenas, 3))
        self._kicks = np.zeros(arenas)  # m/s of impulse per kg of pole, due in the next tick

    @abstractmethod
    def _first_pose(self, rows: Array, seeds: Array) -> Array:
        """The x, velocity, angle and spin that each of these arenas starts from."""

    @abstractmethod
    def _judge(self) -> None:
        """The stage's rules, after a tick of physics."""

    def _build(self, seeds: Array) -> None:
        rig, space = self.rig, pymunk.Space()
        space.gravity = 0, -rig.gravity
        carts = [pymunk.Body(rig.cart_mass, float("inf")) for _ in seeds]
        self._poles = [pymunk.Body(1, 1) for _ in seeds]
        reach = 100 * rig.rail  # an arena that has ended rolls on until it is reset
        grooves = [pymunk.GrooveJoint(space.static_body, c, (-reach, 0), (reach, 0), (0, 0)) for c in carts]
        pairs = zip(carts, self._poles, strict=True)
        self._pivots = [pymunk.PivotJoint(cart, pole, (0, 0), (0, 0)) for cart, pole in pairs]
        space.add(*carts, *self._poles, *grooves, *self._pivots)
        self._physics = Physics(space, carts + self._poles)
        self._lengths, self._masses = np.zeros(self.arenas), np.zeros(self.arenas)  # of the poles in Pymunk

    def _start(self, rows: Array) -> None:
        state = self.state
        pose = self._first_pose(rows, state["seed"][rows])
        for column, name in enumerate(("x", "velocity", "angle", "spin")):
            state[name][rows] = pose[:, column]
        self._kicks[rows] = 0
        self._retune(rows)

    def _retune(self, rows: Array) -> None:
        self._fit_poles()
        state, chosen = self.state, unbatched(rows)
        state["pole_length"][chosen] = length = self._lengths[chosen]
        x, velocity = state["x"][chosen], state["velocity"][chosen]
        angle, spin = state["angle"][chosen], state["spin"][chosen]
        across, up = length / 2 * np.sin(angle), length / 2 * np.cos(angle)
        motion = np.zeros((2, len(rows), 6))
        motion[CART, :, X], motion[CART, :, VX] = x, velocity
        motion[POLE, :, X], motion[POLE, :, VX] = x + across, velocity + up * spin
        motion[POLE, :, Y], motion[POLE, :, VY] = up, -across * spin
        motion[POLE, :, ANGLE], motion[POLE, :, SPIN] = -angle, -spin
        self._physics.write(np.concatenate((rows, rows + self.arenas)), motion.reshape(-1, 6))

    def _fit_poles(self) -> None:
        lengths, masses = self.parameters["pole_length"], self.parameters["mass_ratio"] * self.rig.cart_mass
        for row in rows_where((lengths != self._lengths) | (masses != self._masses)).tolist():
            self._lengths[row] = length = lengths.item(row)
            self._masses[row] = self._poles[row].mass = mass = masses.item(row)
            self._poles[row].moment = mass * length**2 / 12
            self._pivots[row].anchor_b = 0, -length / 2

    def _advance(self, actions: Array) -> None:
        now, each, loads = self._now, self._each, self._loads
        action = actions[each]
        now["push"] = self._pushes[action]
        loads[CART, each, X] = self._forces[action]
        loads[POLE, each, X] = self._kicks[each] * self._masses[each] / TICK_SECONDS
        self._kicks[each] = 0.0
        self._physics.step(loads.reshape(-1, 3), self.rig.substeps)
        motion = self._physics.read().reshape(2, -1, 6)
        now["x"], now["velocity"] = motion[CART, each, X], motion[CART, each, VX]
        now["angle"] = (np.pi - motion[POLE, each, ANGLE]) % (2 * np.pi) - np.pi
        now["spin"] = -motion[POLE, each, SPIN]
        self._judge()

    def _end_crashes(self) -> PerArena:
        """End the arenas whose pole is down or whose cart is at a wall, and return their mask."""
        fell = abs(self._now["angle"]) > self.rig.fall_angle
        hit_wall = abs(self._now["x"]) > self.rig.rail
        crashed = fell | hit_wall
        if anywhere(crashed):
            for where, ending in ((fell, FELL), (hit_wall, HIT_WALL)):
                self._emit(ending.name, where)
                self._end(where, ending)
        return crashed

    def _poise(self) -> PerArena:
        """1 for an upright pole in the centre, and less for any lean or distance."""
        upright = at_least(1 - abs(self._now["angle"]) / self.rig.fall_angle, 0)
        return upright * upright * (1 - CENTRE_SHARE / self.rig.rail * abs(self._now["x"]))

    def _judge_balancing(self) -> None:
        """The rules of the stages that are won by lasting to the time limit, and scored in points."""
        now, crashed = self._now, self._end_crashes()
        points = self._poise()
        self._emit("points", points)
        now["score"] += points
        now["progress"] = progress = now["tick"] / self.spec.max_ticks
        if anywhere(lasted := progress >= 1):
            now["success"] = lasted & ~crashed

    def steer(self, direction: Array, analog: bool = False) -> Array:
        push = np.sign(direction[:, 0]) * (np.abs(direction[:, 0]) > STICK_THRESHOLD)
        if 0 not in self.rig.pushes:
            push = np.where(push == 0, self.state["tick"] % 2 * 2 - 1, push)
        return (push[:, None] == self._pushes).argmax(axis=1)

    def shove(self, direction: Array) -> None:
        self._kicks += (direction[0] or direction[1]) * SHOVE_SPIN * self.pendulum_length

    @property
    def pendulum_length(self) -> PerArena:
        """The length of the simple pendulum that swings like each pole."""
        return self.parameters["pole_length"][self._each] * (2 / 3)
