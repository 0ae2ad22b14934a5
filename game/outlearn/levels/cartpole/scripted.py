"""Scripted cart-pole controllers: pole placement to balance, and energy pumping to swing up."""

from dataclasses import dataclass

import numpy as np

from outlearn.levels.cartpole.exact import Classic, Tutorial
from outlearn.levels.cartpole.outdoors import (
    Balance,
    Outdoors,
    Storm,
    SwingUp,
    Targets,
    gust_warning,
    target_position,
)
from outlearn.levels.cartpole.rig import CartPole
from outlearn.sim import TICK_SECONDS, Array, State


@dataclass(frozen=True)
class Gains:
    pole_rate: float = 3.0  # 1/s: how fast a lean is corrected
    cart_rate: float = 0.8  # 1/s: how fast the cart is brought home
    cart_damping: float = 0.9
    reach: float = 5.0  # m: the most distance that is chased at once
    bracing: float = 0.5  # the share of a coming gust that is leaned into
    pumping: float = 12.0  # how hard missing energy is swung for
    surplus: float = 0.05  # energy aimed for beyond what reaches the top, as in SwingUp.spare_energy
    centring: float = 1.1  # 1/s: the pull to the centre while swinging
    catch_angle: float = 0.6  # rad within which balancing takes over


# The best that tests/benchmarks/cartpole_script.py finds.
GAINS: dict[type[CartPole], Gains] = {
    Classic: Gains(32.76, 1.48, 1.05, 4.69),
    Tutorial: Gains(7.46, 0.75, 0.92, 5.84),
    Balance: Gains(3.5, 3.42, 3.27, 8.76, 1.07),
    Storm: Gains(2.44, 0.63, 1.28, 11.54, 0.68),
    Targets: Gains(1.89, 1.21, 0.61, 6.64, 0.44),
    SwingUp: Gains(2.44, 0.36, 0.51, 3.25, 0.13, 84.72, 0.4, 3.59, 0.56),
}
KEYBOARD_GAINS = Gains(cart_rate=0.9, bracing=0.0)  # it does not lean into a gust


def script(world: CartPole, gains: Gains | None = None) -> Array:
    dead_zone = 0.5 if 0 in world.rig.pushes else 0
    return world.steer(_keys(world, world.state, gains or GAINS[type(world)], dead_zone))


def keyboard_script(world: CartPole, seen: State, held: Array) -> Array:
    """Like a practised person, it reckons where its own last presses have taken the pole by now."""
    guess, rig = seen.copy(), world.rig
    for keys in held:
        acceleration = keys[:, 0] * rig.force / (rig.cart_mass + rig.pole_mass)
        torque = rig.gravity * np.sin(guess["angle"]) - acceleration * np.cos(guess["angle"])
        guess["x"] += guess["velocity"] * TICK_SECONDS
        guess["angle"] += guess["spin"] * TICK_SECONDS
        guess["velocity"] += acceleration * TICK_SECONDS
        guess["spin"] += torque / world.pendulum_length * TICK_SECONDS
    return _keys(world, guess, GAINS[SwingUp] if isinstance(world, SwingUp) else KEYBOARD_GAINS)


def _keys(world: CartPole, state: State, gains: Gains, dead_zone: float = 0.5) -> Array:
    wanted = _balancing(world, state, gains)
    if isinstance(world, SwingUp):
        wanted = np.where(np.abs(state["angle"]) < gains.catch_angle, wanted, _swinging(world, state, gains))
    pushing = np.abs(wanted) > dead_zone * world.rig.force / world.rig.cart_mass
    return np.stack((np.sign(wanted) * pushing, np.zeros(len(state))), 1)


def _balancing(world: CartPole, state: State, gains: Gains) -> Array:
    """The acceleration that gives the linearised pole the roots (s + p)² (s² + 2 ζ q s + q²)."""
    length, gravity = world.pendulum_length, world.rig.gravity
    p, q, drag = gains.pole_rate, gains.cart_rate, 2 * gains.cart_damping * gains.cart_rate
    per_metre = length / gravity * (p * q) ** 2
    per_speed = length / gravity * (2 * p * q**2 + p**2 * drag)
    per_lean = length * (p**2 + 2 * p * drag + q**2 + per_metre) + gravity
    per_spin = length * (2 * p + drag + per_speed)

    home = target_position(state) if isinstance(world, Targets) else 0
    spin = state["spin"]
    if isinstance(world, Outdoors):
        spin = spin + gains.bracing * gust_warning(state) * state["gust_speed"] / length
    away = np.clip(state["x"] - home, -gains.reach, gains.reach)
    return per_lean * state["angle"] + per_spin * spin + per_metre * away + per_speed * state["velocity"]


def _swinging(world: SwingUp, state: State, gains: Gains) -> Array:
    swing = np.copysign(1, state["spin"]) * np.cos(state["angle"])
    pump = gains.pumping * (world.spare_energy(state) - gains.surplus) * swing
    return pump - gains.centring**2 * state["x"] - 2 * gains.centring * state["velocity"]
