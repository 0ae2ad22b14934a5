"""The four stages made for people: a long pole, a neutral action, and wind."""

from typing import Any

import numpy as np
from gymnasium import spaces

from outlearn.levels.cartpole.rig import FELL, HIT_WALL, POINTS, RIG_STATE, CartPole, Rig
from outlearn.sim import (
    OUT_OF_TIME,
    TICK_SECONDS,
    TIME_TAKEN,
    Array,
    Controls,
    Ending,
    Event,
    Parameter,
    Reading,
    Score,
    Spec,
    State,
)
from outlearn.sim.per_arena import (
    PerArena,
    anywhere,
    at_least,
    at_most,
    rows_where,
    side_by_side,
    unbatched,
    where,
)
from outlearn.sim.seeds import uniform, uniforms

FORCE = 7.0  # N
RAIL = 9.0  # m
FALL_ANGLE = np.radians(50)
START_SPREAD = (0.5, 0, np.radians(2), 0)  # m, m/s, rad, rad/s

GUST_WARNING_TICKS = 40
GUST_GAP_TICKS = (100, 175)
WEAKEST_GUST = 0.6  # as a share of the strongest
STORM_DOUBLING_SECONDS = 17
STORM_GOAL_SECONDS = 30

TARGET_COUNT = 5
TARGET_RANGE = (1.5, 5.5)  # m from the centre, on alternate sides
TARGET_RADIUS = 0.9  # m
TARGET_LEAN = np.radians(20)
TARGET_HOLD_TICKS = 25

SWINGUP_LEAN = np.radians(20)
SWINGUP_HOLD_TICKS = 100

POSE_STREAM, GUST_STREAM, TARGET_STREAM, HEAD_START_STREAM = range(4)

FINISHED = Ending("finished", "Done!")
TIME_SURVIVED = Score("time survived", "s", higher_is_better=True)
GUST_STATE = (
    ("gusts", "i2"),  # how many have struck
    ("gust_tick", "i4"),  # when the next one strikes
    ("gust_speed", "f4"),  # m/s that it gives the pole; right is positive
)
HELD_STATE = (("held", "i2"),)  # ticks in a row spent in the goal


def gust_warning(state: PerArena) -> PerArena:
    """0 until the next gust is shown, then rising to 1 as it strikes."""
    return at_least(1 - (state["gust_tick"] - state["tick"]) / GUST_WARNING_TICKS, 0)


def target_position(state: PerArena, ahead: int = 0) -> PerArena:
    """Where the present target is, or one further `ahead`. The last stands in for any beyond it."""
    targets, index = state["targets"], at_most(state["reached"] + ahead, TARGET_COUNT - 1)
    return targets[index] if targets.ndim == 1 else targets[np.arange(len(targets)), index]


class Outdoors(CartPole):
    gust_speed = 0.0  # m/s, at a gust_strength of 1

    def _first_pose(self, rows: Array, seeds: Array) -> Array:
        return (uniforms(seeds, POSE_STREAM, 4) * 2 - 1) * START_SPREAD

    def _start(self, rows: Array) -> None:
        super()._start(rows)
        self._plan_gusts(rows)

    def _advance(self, actions: Array) -> None:
        now = self._now
        if anywhere(struck := now["tick"] == now["gust_tick"]):
            gusts = where(struck, now["gust_speed"], 0)
            self._kicks += gusts
            self._emit("gust", abs(gusts))
            now["gusts"] += struck
            self._plan_gusts(rows_where(struck))
        self._emit("tick", 1)
        super()._advance(actions)

    def _plan_gusts(self, rows: Array) -> None:
        state, chosen = self.state, unbatched(rows)
        index = state["gusts"][chosen] * 3 + np.arange(3)[:, None]
        gap, size, side = map(unbatched, uniform(state["seed"][chosen], GUST_STREAM, index))
        soonest, latest = GUST_GAP_TICKS
        state["gust_tick"][chosen] += (soonest + gap * (latest - soonest)).astype(int)
        share = (WEAKEST_GUST + (1 - WEAKEST_GUST) * size) * where(side < 0.5, -1, 1)
        strength = self.parameters["gust_strength"][chosen]
        state["gust_speed"][rows] = share * self._strongest_gust(rows) * strength

    def _strongest_gust(self, rows: Array) -> Array | float:
        return self.gust_speed

    def _hold(self, in_goal: PerArena) -> PerArena:
        """Count the ticks in a row spent in the goal."""
        self._emit("holding", in_goal)
        self._now["held"] = held = (self._now["held"] + 1) * in_goal
        return held

    def _finish(self, finished: PerArena) -> None:
        self._emit("finished", finished)
        self._end(finished, FINISHED, success=True)

    def _readings(self, record: PerArena) -> tuple[PerArena, ...]:
        """The stage's own observations, which follow the shared ones."""
        return ()

    def observe(self, state: State) -> Array:
        record = unbatched(state)
        angle, warning = record["angle"], gust_warning(record)
        gust = record["gust_speed"] * (warning > 0)
        shared = record["x"], record["velocity"], np.sin(angle), np.cos(angle), record["spin"]
        return side_by_side(*shared, gust, gust * warning, *self._readings(record))


class Balance(Outdoors):
    gust_speed = 0.35

    def _judge(self) -> None:
        self._judge_balancing()


class Storm(Outdoors):
    gust_speed = 0.5

    def _strongest_gust(self, rows: Array) -> Array:
        state = self.state
        head_start = uniform(state["seed"][rows], HEAD_START_STREAM) * self.parameters["head_start"][rows]
        seconds = state["gust_tick"][rows] * TICK_SECONDS + head_start
        return self.gust_speed * 2 ** (seconds / STORM_DOUBLING_SECONDS)

    def _judge(self) -> None:
        now = self._now
        self._end_crashes()
        self._emit("points", self._poise())
        now["score"] = seconds = self._seconds()
        now["progress"] = at_most(seconds / STORM_GOAL_SECONDS, 1)
        self._emit("weathered", now["tick"] == round(STORM_GOAL_SECONDS / TICK_SECONDS))
        now["success"] = seconds >= STORM_GOAL_SECONDS


class Targets(Outdoors):
    gust_speed = 0.45

    def _start(self, rows: Array) -> None:
        super()._start(rows)
        draws = uniforms(self.state["seed"][rows], TARGET_STREAM, TARGET_COUNT + 1)
        sides = np.where(draws[:, :1] < 0.5, -1, 1) * (-1) ** np.arange(TARGET_COUNT)
        nearest, farthest = TARGET_RANGE
        self.state["targets"][rows] = sides * (nearest + draws[:, 1:] * (farthest - nearest))

    def _advance(self, actions: Array) -> None:
        self._target = target_position(self._now)
        self._distance = abs(self._target - self._now["x"])
        super()._advance(actions)

    def _judge(self) -> None:
        now = self._now
        self._end_crashes()
        distance = abs(self._target - now["x"])
        self._emit("approach", self._distance - distance)
        held = self._hold((distance < TARGET_RADIUS) & (abs(now["angle"]) < TARGET_LEAN))
        nearness = at_least(1 - distance / (2 * TARGET_RANGE[1]), 0)
        so_far = (0.9 * nearness + now["reached"]) / TARGET_COUNT
        arrived = (held >= TARGET_HOLD_TICKS) & (now["reached"] < TARGET_COUNT)
        if anywhere(arrived):
            self._emit("target", arrived)
            now["reached"] += arrived
            now["held"] = where(arrived, 0, held)
            so_far = at_least(so_far, now["reached"] / TARGET_COUNT)
            self._finish(now["reached"] == TARGET_COUNT)
        now["progress"] = at_least(now["progress"], so_far)

    def _readings(self, record: PerArena) -> tuple[PerArena, ...]:
        target = target_position(record)
        return (
            target - record["x"],
            target_position(record, ahead=1) - target,
            record["held"] / TARGET_HOLD_TICKS,
            TARGET_COUNT - record["reached"],
        )


class SwingUp(Outdoors):
    gust_speed = 0.15

    def _first_pose(self, rows: Array, seeds: Array) -> Array:
        pose = super()._first_pose(rows, seeds)
        pose[:, 2] -= np.copysign(np.pi, pose[:, 2])
        chance, height = uniforms(seeds, HEAD_START_STREAM, 2).T
        pose[:, 2] *= np.where(chance < self.parameters["raised_start"][rows], height**2, 1)
        return pose

    def _judge(self) -> None:
        now = self._now
        self._end_crashes()
        height = (1 + np.cos(now["angle"])) / 2
        self._emit("height", height)
        self._emit("wrong_energy", at_most(abs(self.spare_energy(now)) / 2, 1))
        held = self._hold(abs(now["angle"]) < SWINGUP_LEAN)
        so_far = where(held > 0, 1 + held / SWINGUP_HOLD_TICKS, height) / 2
        now["progress"] = at_least(now["progress"], so_far)
        self._finish(held >= SWINGUP_HOLD_TICKS)

    def spare_energy(self, state: PerArena) -> PerArena:
        """0 where the pole would just coast to the top, and -2 where it hangs still."""
        spin = state["spin"]
        return self.pendulum_length * (spin * spin) / (2 * self.rig.gravity) + np.cos(state["angle"]) - 1

    def _readings(self, record: PerArena) -> tuple[PerArena, ...]:
        return (record["held"] / SWINGUP_HOLD_TICKS,)


def _spec(
    rig: Rig,
    seconds: int,
    score: Score,
    tick_weight: float,
    events: tuple[Event, ...],
    readings: tuple[Reading, ...] = (),
    state_fields: tuple[tuple[Any, ...], ...] = (),
    settings: tuple[Parameter, ...] = (),
) -> Spec:
    return Spec(
        observations=(
            Reading("position", "m"),
            Reading("velocity", "m/s"),
            Reading("angle_sine"),
            Reading("angle_cosine"),
            Reading("spin", "rad/s"),
            Reading("coming_gust", "m/s"),
            Reading("gust_urgency", "m/s"),
            *readings,
        ),
        action_space=spaces.Discrete(3),
        action_names=("coast", "left", "right"),
        controls=Controls(vertical=False),
        decision_period=4,
        max_ticks=round(seconds / TICK_SECONDS),
        state_fields=RIG_STATE + GUST_STATE + state_fields,
        events=(
            Event("tick", tick_weight, "Each fiftieth of a second that the round lasts.", "time passing"),
            *events,
            Event("fell", -5, "The pole falls.", "falling"),
            Event("hit_wall", -5, "The cart reaches the end of the rail.", "crashing"),
            Event("gust", 0, "Each m/s of a gust that strikes.", "gusts"),
        ),
        endings=(FELL, HIT_WALL, FINISHED, OUT_OF_TIME),
        settings=(
            *rig.settings,
            Parameter("gust_strength", 1, 0, 10, "×", "How hard the wind strikes the pole."),
            *settings,
        ),
        score=score,
    )


BALANCE_RIG = Rig(pole_length=5, rail=RAIL, fall_angle=FALL_ANGLE, force=FORCE)
WINDY_RIG = Rig(pole_length=4, rail=RAIL, fall_angle=FALL_ANGLE, force=FORCE)
SWINGUP_RIG = Rig(pole_length=3, rail=RAIL, fall_angle=np.inf, force=FORCE, substeps=4)

_POINTS = Event("points", 0.02, "Each point scored by standing upright near the centre.", "scoring points")
_HELD = Reading("held")
_FINISHED = Event("finished", 2, "The round is won.", "finishing")

BALANCE = _spec(BALANCE_RIG, 20, POINTS, tick_weight=0, events=(_POINTS,))
STORM = _spec(
    WINDY_RIG,
    120,
    TIME_SURVIVED,
    tick_weight=0,
    events=(_POINTS, Event("weathered", 0, f"Lasting {STORM_GOAL_SECONDS} s.", "lasting")),
    settings=(
        Parameter(
            "head_start", 0, 0, 90, "s", "Practice starts up to this far into the storm.", training_only=True
        ),
    ),
)
TARGETS = _spec(
    WINDY_RIG,
    60,
    TIME_TAKEN,
    tick_weight=-0.002,
    events=(
        Event("approach", 0.2, "Each metre gained on the target.", "nearing a flag"),
        Event("holding", 0, "Each tick on the target with the pole up.", "waiting at a flag"),
        Event("target", 1.5, "A target is reached.", "taking a flag"),
        _FINISHED,
    ),
    readings=(Reading("to_target", "m"), Reading("then_to_next", "m"), _HELD, Reading("targets_left")),
    state_fields=(*HELD_STATE, ("targets", "f4", TARGET_COUNT), ("reached", "i1")),
)
SWINGUP = _spec(
    SWINGUP_RIG,
    40,
    TIME_TAKEN,
    tick_weight=-0.008,
    events=(
        Event("height", 0.005, "Each tick, times the pole's height from 0 to 1.", "a high pole"),
        Event(
            "wrong_energy",
            -0.015,
            "Each tick, times how far the swing is from just reaching the top.",
            "a poor swing",
        ),
        Event("holding", 0.003, "Each tick with the pole within 20° of upright.", "staying upright"),
        _FINISHED,
    ),
    readings=(_HELD,),
    state_fields=HELD_STATE,
    settings=(
        Parameter(
            "raised_start",
            0,
            0,
            1,
            "",
            "The share of practice that starts part of the way up.",
            training_only=True,
            title="raised starts",
        ),
    ),
)
