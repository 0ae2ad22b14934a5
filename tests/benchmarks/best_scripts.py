"""The strongest hand-written scripts for `cartpole/balance` and `fetch/park`, to compare champions with.

Each is a feedback controller that reads only what a model observes, and decides as often.
`python -m tests.benchmarks.champions --tune` finds their gains, starting from each class's defaults.
"""

from dataclasses import dataclass

import numpy as np

from outlearn.levels.cartpole.outdoors import gust_warning
from outlearn.levels.fetch.park import REACH, SITES, in_the_way, length, unit
from outlearn.levels.fetch.rules import MOMENTUM_SECONDS, TOP_SPEED
from outlearn.sim import TICK_SECONDS

TYPICAL_LEAN, TYPICAL_DRIFT = 0.01, 0.05  # rad and m/s that a curve leaves unchanged
BEARINGS = unit(SITES - SITES[:, None])  # [from, to]


@dataclass(frozen=True)
class BalanceGains:
    lean: float = 6.3  # rad/s of spin that a radian of lean counts as
    lean_curve: float = 1.0  # the power that the lean is raised to
    drift: float = 1.25  # rad/s of spin that 1 m/s of drift counts as
    drift_curve: float = 1.0
    homing: float = 0.4  # 1/s: the drift wanted for each metre from the centre
    homing_speed: float = 0.2  # m/s: the most that is wanted
    dead_zone: float = 0.06  # rad/s within which it coasts
    bracing: float = 1.0  # the share of a coming gust that counts as drift already
    bracing_curve: float = 1.0  # the power of the warning: the higher, the later
    flinch: float = 0.3  # rad/s of spin that 1 m/s of gust counts as, just before it strikes
    flinch_curve: float = 4.0


BALANCE_GAINS = BalanceGains(8.25, 0.99, 1.23, 0.97, 0.58, 0.18, 0.04, 1.2, 0.28, 0.21, 4.14)


def balance_script(world, gains):
    """Steers the pole's centre of percussion, which a push does not move, and leans into each gust."""
    state, height = world.state, world.pendulum_length
    warning = gust_warning(state)
    gust = state["gust_speed"] * (warning > 0)
    away = state["x"] + height * state["angle"]
    drift = state["velocity"] + height * state["spin"]
    drift += np.clip(gains.homing * away, -gains.homing_speed, gains.homing_speed)
    drift += gains.bracing * gust * warning**gains.bracing_curve
    wanted = state["spin"] + gains.flinch * gust * warning**gains.flinch_curve
    wanted += gains.lean * curved(state["angle"], TYPICAL_LEAN, gains.lean_curve)
    wanted += gains.drift * curved(drift, TYPICAL_DRIFT, gains.drift_curve)
    push = np.sign(wanted) * (np.abs(wanted) > gains.dead_zone)
    return world.steer(push[:, None])


def curved(value, typical, power):
    return np.sign(value) * typical * np.abs(value / typical) ** power


@dataclass(frozen=True)
class ParkGains:
    corner: float = 0.3  # m from the site, towards the next, that it aims
    turn: float = 2.5  # how hard it turns for the next site before it has the stick
    turn_seconds: float = 0.15  # how long before
    run_up: float = 1.0  # m behind the site that it aims, for each second to spare
    hedge: float = 0.4  # the weight of the less likely sites
    idle_hedge: float = 3.0  # and its growth with each second to spare
    foresight: float = 1.0  # the share of the rest's run after which those sites' bearings are taken
    drift: float = 1.5  # how strongly it steers against its own momentum
    swerve: float = 1.3  # from a trunk on the way to the site
    dodge: float = 2.0  # from a trunk that it is running at
    dodge_seconds: float = 0.5  # how far ahead it looks for one


PARK_GAINS = ParkGains(0.19, 4.62, 0.11, 0.41, 0.32, 3.7, 0.84, 1.81, 1.28, 1.41, 0.52)


def park_script(world, gains):
    """Runs for the likeliest site, hedges towards the others, and takes each stick turning for the next."""
    state = world.state
    position, velocity = state["position"], state["velocity"]
    rest = np.maximum(-state["timer"], 0) * TICK_SECONDS
    chances = np.where(rest[:, None] > 0, state["chances"], state["sticks"])
    rows, site = np.arange(world.arenas), chances.argmax(axis=1)
    onward = np.einsum("as,asx->ax", state["matrix"][rows, site], BEARINGS[site])

    seconds = seconds_to_reach(SITES[site] - position, velocity)
    spare = np.maximum(rest - seconds, 0)
    offset = SITES[site] + scaled(onward, gains.corner - gains.run_up * spare) - position
    offset -= scaled(in_the_way(position, offset), gains.swerve * length(offset))
    heading = unit(offset - scaled(velocity, gains.drift * coasting_seconds(seconds + spare)))

    at_throw = position + velocity * MOMENTUM_SECONDS
    at_throw += scaled(heading, gains.foresight * TOP_SPEED * (rest - spare))
    others = chances / np.maximum(chances[rows, site], 1e-9)[:, None]
    others[rows, site] = 0
    hedge = np.einsum("as,asx->ax", others, unit(SITES - at_throw[:, None]))

    action = heading + scaled(hedge, gains.hedge + gains.idle_hedge * spare)
    # Only momentum can carry it to the stick while it turns away.
    closing = np.maximum((velocity * unit(SITES[site] - position)).sum(axis=1), 0) / TOP_SPEED
    action += scaled(onward, gains.turn * closing * np.exp(-(seconds + spare) / gains.turn_seconds))
    action -= scaled(in_the_way(position, scaled(velocity, gains.dodge_seconds)), gains.dodge)
    return unit(action).astype(np.float32)


def seconds_to_reach(offset, velocity):
    """The soonest that the dog can be within reach of `offset`, but for trees, by bisection."""
    early, late = np.zeros(len(offset)), np.full(len(offset), 4.0)
    for _ in range(9):
        seconds = (early + late) / 2
        coasting = coasting_seconds(seconds)
        reached = length(offset - scaled(velocity, coasting)) < REACH + TOP_SPEED * (seconds - coasting)
        early, late = np.where(reached, early, seconds), np.where(reached, seconds, late)
    return late


def coasting_seconds(seconds):
    """How many seconds' worth of its present velocity the dog covers in `seconds`."""
    return MOMENTUM_SECONDS * (1 - np.exp(-seconds / MOMENTUM_SECONDS))


def scaled(vectors, factors):
    return vectors * np.reshape(factors, (-1, 1))
