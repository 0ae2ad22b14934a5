"""Air hockey: two mallets and a puck. Each seat plays from left to right."""

import numpy as np
import pymunk

from outlearn.levels.hockey import table
from outlearn.levels.hockey.rules import (
    BUMPER_HIGH,
    BUMPER_LOW,
    HOLD_SECONDS,
    HOME,
    HOT_PUCK_GAIN,
    HOT_PUCK_SPEED,
    MALLET_RESPONSE,
    MALLET_SPEED,
    PAUSE_TICKS,
    PUCK,
    PUCK_SPEED,
    SERVE_SPREAD,
    SERVE_X,
    SHOVE_SPEED,
    SPEC,
)
from outlearn.levels.hockey.table import (
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HALF_WIDTH,
    MALLET_RADIUS,
    PUCK_LIMIT,
    PUCK_RADIUS,
)
from outlearn.sim import TICK_SECONDS, Array, State
from outlearn.sim.actions import STICK_THRESHOLD
from outlearn.sim.duel import OTHER, OWN, PLACE, REACTION_SECONDS, SPEED, Duel, sensed_late
from outlearn.sim.per_arena import anywhere, side_by_side
from outlearn.sim.physics import add_scattered
from outlearn.sim.seeds import uniform, uniforms

TABLE_SPACING = 4.0  # m
SUBSTEPS = 2
NO_BUMPER = (0.0, HALF_WIDTH + table.RAIL_THICKNESS / 2)  # inside a rail, where nothing can reach it
TOUCH_REACH = MALLET_RADIUS + PUCK_RADIUS + 0.06  # m; a hit puck has moved on by the tick's end
LEAST_KNOCK = 0.02  # m/s
HOLD_TICKS = round(HOLD_SECONDS / TICK_SECONDS)
FIRST_SERVE_STREAM, SERVE_STREAM, BUMPER_STREAM = range(3)

MALLET_LOW = np.array([MALLET_RADIUS - HALF_LENGTH, MALLET_RADIUS - HALF_WIDTH])
MALLET_HIGH = np.array([-MALLET_RADIUS, HALF_WIDTH - MALLET_RADIUS])
_SIGNS = np.array([(x, y) for x in (0, 1, -1) for y in (0, 1, -1)])  # by 3 × the first choice + the second
_WANTED_SPEEDS = MALLET_SPEED * _SIGNS / np.maximum(np.hypot(*_SIGNS.T), 1)[:, None]


def mallet_speed(speed: Array, actions: Array) -> Array:
    """After a tick of these actions, with nothing in the way."""
    wanted = _WANTED_SPEEDS.take(3 * actions[:, 0] + actions[:, 1], axis=0)
    return speed + MALLET_RESPONSE * (wanted - speed)


def puck_after(puck: Array, seconds: Array | float) -> Array:
    """Its place and velocity if it meets only rails."""
    x, y, vx, vy = puck.T
    x = x + vx * seconds
    y, way = table.between_rails(y + vy * seconds)
    beyond = x - x.clip(-PUCK_LIMIT[0], PUCK_LIMIT[0])
    return np.array((x - 2 * beyond, y, np.where(beyond, -vx, vx), vy * way)).T


class Hockey(Duel):
    def __init__(self, has_bumpers: bool, arenas: int) -> None:
        super().__init__(SPEC, arenas, TABLE_SPACING)
        self._has_bumpers = has_bumpers

    def _build(self, seeds: Array) -> None:
        self._space = space = pymunk.Space()
        space.collision_slop = 0.001
        space.collision_bias = 0.1 ** (1 / TICK_SECONDS)  # a tenth of an overlap is left after a tick
        self._bumper_places = np.tile(NO_BUMPER, (self.arenas, 1))
        self._bumpers = [
            [table.bumper(space, origin + side * np.array(NO_BUMPER)) for side in (1, -1)]
            for origin in self._origins
        ]
        fixed = [shape for origin in self._origins for shape in table.rails(space, origin)]
        add_scattered(space, [*fixed, *(shape for pair in self._bumpers for shape in pair)])
        self._add_bodies(space, [shape for _ in self._origins for shape in table.pieces()])

    def _start(self, rows: Array) -> None:
        firsts = rows[::2]
        seeds = self.state["seed"][firsts]
        wants_bumpers = self._has_bumpers or self.parameters["other_table"].any()
        if wants_bumpers or (self._bumper_places != NO_BUMPER).any():  # those of an earlier match must go
            self._place_bumpers(firsts, uniforms(seeds, BUMPER_STREAM, 4))
        self._serve(firsts, uniform(seeds, FIRST_SERVE_STREAM) < 0.5)
        self._begin_sensing(rows)

    def _place_bumpers(self, firsts: Array, draws: Array) -> None:
        """They stand opposite each other, so both seats see the same table."""
        places = BUMPER_LOW + draws[:, :2] * np.subtract(BUMPER_HIGH, BUMPER_LOW)
        places[:, 1] *= np.where(draws[:, 2] < 0.5, -1, 1)
        present = (draws[:, 3:] < self.parameters["other_table"][firsts, None]) != self._has_bumpers
        self.state["bumper"][firsts] = self.state["bumper"][firsts + 1] = places * present
        for arena, place in zip((firsts // 2).tolist(), np.where(present, places, NO_BUMPER), strict=True):
            if (place != self._bumper_places[arena]).any():
                self._bumper_places[arena] = place
                for shape, side in zip(self._bumpers[arena], (1, -1), strict=True):
                    shape.unsafe_set_offset((self._origins[arena] + side * place).tolist())
                    self._space.reindex_shape(shape)

    def _serve(self, firsts: Array, to_first: Array) -> None:
        state = self.state
        number = state["points"][firsts] + state["other_points"][firsts]
        draws = uniform(state["seed"][firsts, None], SERVE_STREAM, 2 * number[:, None] + np.arange(2))
        bodies = np.zeros((len(firsts), 3, 4))
        bodies[:, OWN, PLACE], bodies[:, OTHER, PLACE] = HOME, np.negative(HOME)
        spot = (SERVE_X, 0) + (2 * draws - 1) * np.array(SERVE_SPREAD)
        bodies[:, PUCK, PLACE] = spot * np.where(to_first, 1, -1)[:, None]
        self._put(firsts, bodies)

    def _play(self, actions: Array) -> None:
        state, before = self.state, self.state["bodies"].copy()
        state["clock"] += 1
        clock, place, puck_speed = state["clock"], before[:, OWN, PLACE], before[:, PUCK, SPEED]
        speed, live = mallet_speed(before[:, OWN, SPEED], actions), clock > 0
        heat = table.overtime(clock)
        kept = 1 + (HOT_PUCK_GAIN * heat - self.parameters["puck_drag"]) * TICK_SECONDS
        fastest = PUCK_SPEED + (HOT_PUCK_SPEED - PUCK_SPEED) * heat
        puck_speed *= (np.minimum(fastest / (np.hypot(*puck_speed.T) + 1e-9), kept) * live)[:, None]
        if is_paused := not live.all():
            homeward = (HOME - place) / (TICK_SECONDS * np.maximum(-clock, 1))[:, None]
            speed = np.where(live[:, None], speed, homeward)
        for axis in (0, 1):
            room = (MALLET_LOW[axis] - place[:, axis], MALLET_HIGH[axis] - place[:, axis])
            speed[:, axis] = speed[:, axis].clip(room[0] / TICK_SECONDS, room[1] / TICK_SECONDS)
        bodies = self._move(speed, puck_speed[::2, None], SUBSTEPS)
        was_banked = state["shot"] == 2  # asked first, since the knock of a goal may pass for a save
        self._note_play(before, bodies, live)
        self._judge(before[:, PUCK], bodies[:, PUCK], live, was_banked)
        if is_paused and anywhere(due := clock[::2] == 0):
            firsts = 2 * np.flatnonzero(due)
            self._serve(firsts, state["last_point"][firsts] < 0)

    def _note_play(self, before: Array, bodies: Array, live: Array) -> None:
        state = self.state
        x, y, vx, vy = bodies[:, OWN].T
        puck_x, puck_y, puck_vx, puck_vy = bodies[:, PUCK].T
        to_x, to_y = puck_x - x, puck_y - y
        distance = np.hypot(to_x, to_y)
        change = np.hypot(puck_vx - before[:, PUCK, 2], puck_vy - before[:, PUCK, 3])
        knocked = (change > LEAST_KNOCK) & live
        if anywhere(knocked):
            touched = knocked & (distance < TOUCH_REACH)
            self._emit("touch", change * touched)
            self._emit("knock", change * (knocked & ~touched))
            banked = (
                knocked & (state["shot"] > 0) & (np.abs(puck_y) > PUCK_LIMIT[1] - PUCK_SPEED * TICK_SECONDS)
            )
            state["shot"] = np.where(
                touched, 1, np.where(banked, 2, state["shot"] * ~self._of_other(touched))
            )
        is_here = (puck_x < 0) & live
        if anywhere(crosses := (state["held"] > 0) & ~is_here & (state["shot"] > 0)):
            self._emit("crossing", puck_vx * crosses)
            seconds = (PUCK_LIMIT[0] - puck_x) / np.maximum(puck_vx, 0.1)
            arrival_y, way = table.between_rails(puck_y + puck_vy * seconds)
            by_one_rail = (state["shot"] == 2) != (way < 0)
            self._emit("bank_shot", puck_vx * (crosses & by_one_rail & (np.abs(arrival_y) < GOAL_HALF_WIDTH)))
        self._emit("approach", (vx * to_x + vy * to_y) / (distance + 1e-9) * is_here * TICK_SECONDS)
        self._emit("forward", (1 + x / HALF_LENGTH) * TICK_SECONDS)
        self._emit("possession", is_here * TICK_SECONDS)
        held = (np.maximum(state["held"], 0) + 1) * is_here
        state["held"] = held - self._of_other(held)

    def _judge(self, puck_before: Array, puck: Array, live: Array, was_banked: Array) -> None:
        state = self.state
        # It may have met the end and come away again between two ticks.
        furthest = np.maximum(puck[:, 0], puck_before[:, 0] + puck_before[:, 2] * (TICK_SECONDS / SUBSTEPS))
        goal, for_holding = (furthest >= PUCK_LIMIT[0]) & live, state["held"] <= -HOLD_TICKS
        if anywhere(goal):
            goal &= np.abs(puck[:, 1]) < table.goal_half_width(state["clock"])
        scored = goal | (for_holding & ~self._of_other(goal))
        if anywhere(scored):
            self._emit("bank_goal", goal & was_banked)
            self._award(scored)
            kind = scored * np.where(goal, 1, 2)
            point = kind - self._of_other(kind)
            over = point != 0
            state["last_point"][over], state["clock"][over] = point[over], -PAUSE_TICKS
            state["held"][over] = state["shot"][over] = 0

    def _glimpse(self) -> Array:
        state = self.state
        return np.column_stack((state["bodies"][:, OTHER:].reshape(-1, 8), state["held"] / HOLD_TICKS))

    def observe(self, state: State) -> Array:
        """It feels its own mallet. It sees the rest late, and reckons where the puck has got to since."""
        late = sensed_late(state)
        own, puck = state["bodies"][:, OWN], puck_after(late[:, 4:8], REACTION_SECONDS)
        to_x, to_y = puck[:, 0] - own[:, 0], puck[:, 1] - own[:, 1]
        nearness = 1 / (np.hypot(to_x, to_y) + 0.1)
        arrival = (to_x / np.maximum(-puck[:, 2], 0.1)).clip(0, 0.6)
        passing_y, _ = table.between_rails(puck[:, 1] + puck[:, 3] * arrival)
        return side_by_side(
            *own.T,
            *late[:, :4].T,
            *puck.T,
            to_x * nearness,
            to_y * nearness,
            0.2 * nearness,
            passing_y - own[:, 1],
            table.overtime(state["clock"]),
            late[:, 8],
            *state["bumper"].T,
        )

    def steer(self, direction: Array, analog: bool = False) -> Array:
        return (direction > STICK_THRESHOLD) + 2 * (direction < -STICK_THRESHOLD)

    def shove(self, direction: Array) -> None:
        """The puck, in the first seat's frame."""
        pushes = self._as_each_sees(direction)
        self.state["bodies"][:, PUCK, SPEED] += SHOVE_SPEED * pushes * ~self.ended[:, None]
