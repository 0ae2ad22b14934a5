"""The labyrinth's rules: a board that tilts, a ball that rolls, and holes that swallow it."""

import math
from typing import Any

import numpy as np

from outlearn.levels.labyrinth.board import FINISH_RADIUS, HOLE_RADIUS, STANDARD_SIZE
from outlearn.levels.labyrinth.course_stack import CourseStack
from outlearn.levels.labyrinth.generator import random_course
from outlearn.levels.labyrinth.grid import CELL, CellGrid, as_complex, as_pairs, segment_distance, unit
from outlearn.levels.labyrinth.route import Course
from outlearn.levels.labyrinth.rules import FELL, FINISHED, MAX_TILT_DEGREES
from outlearn.levels.labyrinth.senses import BLIND_READINGS, Sensed, Survey, blind_observation
from outlearn.levels.labyrinth.space import TOP_SPEED, BoardSpace
from outlearn.levels.labyrinth.tight_generator import tight_course
from outlearn.sim import OUT_OF_TIME, TICK_SECONDS, Array, Spec, State, World
from outlearn.sim.per_arena import PerArena, anywhere, at_least, at_most, clamp, rows_where, unbatched, where
from outlearn.sim.physics import X, Y
from outlearn.sim.seeds import TRAINING_SEEDS, uniforms

__all__ = ["MAX_TILT_DEGREES", "TOP_SPEED", "LabyrinthWorld", "follow_command", "ramp_keys", "roll"]

ROLLING_GRAVITY = 5 / 7 * 9810  # mm/s²; the rest goes into a solid ball's spin
TILT_RATE = 90.0  # degrees/s
DRAG = 0.35  # 1/s
KEY_RAMP = 1.8  # full tilts a second while a key is held
KEY_RECENTRE = 5.0  # and while it is not, or its opposite is
RIM_WIDTH = 2.0  # mm outside a hole's edge in which the ball is pulled in
RIM_PULL = 500.0  # mm/s² at the edge
KNOCK = 55.0  # mm/s; a smaller change of speed is only leaning on a wall
RUSH_SPEED = 100.0  # mm/s
SHOVE = 160.0  # mm/s
START_SCATTER = 2.5  # mm
ACTION_STEPS = 128  # each way; a power of two, so that rounded actions are exact in float32
VISIT_CELL = 16.0  # mm
# Pymunk pairs up all the balls that overlap, though they never collide, so a fixed board is laid many times.
BALLS_PER_COPY = 4
GRID_ERROR = 0.75 * CELL  # mm; more than a gap at any point can differ from that at its cell
START_STREAM = 0
TIGHT_OFFSET = TRAINING_SEEDS.stop  # a training seed plus this stands for a tight board

_UP = np.complex128(1j)


class LabyrinthWorld(World):
    """Plays one `course`, or with None a random board for each seed."""

    def __init__(self, spec: Spec, course: Course | None, arenas: int) -> None:
        super().__init__(spec, arenas)
        self._fixed = course
        self._size = course.board.size if course else STANDARD_SIZE
        self._blind = spec.observations is BLIND_READINGS
        self._pool: dict[int, tuple[int, float]] = {}  # by place: a board's seed, and its plays so far
        self.courses = CourseStack(
            self._size, lambda seed: course or generated_course(seed), self._boards_in_use
        )
        self._slots = np.zeros(arenas, np.intp)
        self._finishes = np.zeros(arenas, complex)
        self._lengths = np.ones(arenas)
        self._rim_pull = np.zeros(arenas, complex)
        self._visit_grid = CellGrid(self._size, VISIT_CELL)
        self._visited = np.zeros((arenas, self._visit_grid.points.size), bool)

    def course(self, record: State | np.void) -> Course:
        """The course on which one record of state was played."""
        slot = self.slots(np.reshape(record, -1))[0]
        return self.courses.courses[slot]

    def sensed(self, record: State | np.void) -> Sensed | None:
        return None if self._blind else self.survey(np.reshape(record, -1)).sensed()

    def slots(self, state: State) -> Array:
        """Where each record's course is in `courses`."""
        if self._fixed:
            return self.courses.slots([0]).repeat(len(state))
        return self.courses.slots(state["board_seed"].tolist())

    def survey(self, state: State) -> Survey:
        return Survey(self.courses, self.slots(state), state)

    def observe(self, state: State) -> Array:
        return blind_observation(state, self._size) if self._blind else self.survey(state).observation()

    def steer(self, direction: Array, analog: bool = False) -> Array:
        command = direction if analog else ramp_keys(self.state["command"], direction)
        return _rounded(command).astype(np.float32)

    def shove(self, direction: Array) -> None:
        self._space.kick(self._all_rows, SHOVE * as_complex(direction))

    def layout(self) -> dict[str, Any]:
        return {"board": self.course(self.state[0]).board.as_option()}

    def _build(self, seeds: Array) -> None:
        self._space = BoardSpace(self.arenas)

    def _start(self, rows: Array) -> None:
        state = self.state
        seeds = state["seed"][rows]
        board_seeds = seeds if self._fixed else list(map(self._board_seed, rows, seeds.tolist()))
        state["board_seed"][rows] = board_seeds
        self._slots[rows] = slots = self.slots(state[rows])
        plots = rows // BALLS_PER_COPY if self._fixed else slots
        chance, along, scatter, angle = uniforms(seeds, START_STREAM, 4).T
        along = np.where(chance < self.parameters["random_starts"][rows], 0.95 * along, 0)
        starts = np.zeros(len(rows), complex)
        places = zip(rows.tolist(), slots.tolist(), plots.tolist(), along.tolist(), strict=True)
        for index, (row, slot, plot, share) in enumerate(places):
            course = self.courses.courses[slot]
            self._space.lay(plot, course.board)
            self._finishes[row], self._lengths[row] = complex(*course.board.finish), course.length
            starts[index] = complex(*course.route[int(share * len(course.route))].tolist())
        wall_gaps, hole_gaps = self.courses.gaps(self.courses.cell_at(unbatched(slots), unbatched(starts)))
        room = at_most(wall_gaps, hole_gaps - RIM_WIDTH) - CELL
        starts += clamp(room, 0, START_SCATTER) * np.sqrt(scatter) * np.exp(2j * np.pi * angle)
        self._space.place(rows, plots, starts)
        self._retune(rows)
        state["position"][rows] = as_pairs(starts)
        state["to_go"][rows] = self.courses.to_go(self.courses.cell_at(slots, unbatched(starts)))
        self._rim_pull[rows] = 0
        # A start partway counts the board behind it as visited, or going back would pay as well as going on.
        self._visited[rows] = False
        if anywhere(partway := along > 0):
            squares = self.courses.cell_at(slots[partway, None], self._visit_grid.points)
            self._visited[rows[partway]] = self.courses.to_go(squares) > state["to_go"][rows[partway], None]
        self._visited[rows, self._visit_grid.cell_at(unbatched(starts))] = True

    def _retune(self, rows: Array) -> None:
        self._space.set_bounce(self.parameters["bounce"])

    def _advance(self, actions: Array) -> None:
        state, each, space, parameters = self.state, self._each, self._space, self.parameters
        jerk = np.abs(self._tilt_towards(actions, X) + _UP * self._tilt_towards(actions, Y))
        self._emit("jerk", jerk * jerk)
        self._emit("time", TICK_SECONDS)

        before, velocity = space.position[each], space.velocity[each]
        pulled = velocity + self._rim_pull[each] * TICK_SECONDS
        unhindered = roll(pulled, state["tilt"][each], parameters["rolling_resistance"][each])
        space.step((unhindered - velocity) / TICK_SECONDS)
        after, velocity = space.position[each], space.velocity[each]
        state["position"][each, X], state["position"][each, Y] = after.real, after.imag
        state["velocity"][each, X], state["velocity"][each, Y] = velocity.real, velocity.imag
        knock, rush = np.abs(velocity - unhindered), np.abs(velocity) / RUSH_SPEED
        self._emit("rush", rush * rush * TICK_SECONDS)
        self._emit("wall_hit", where(knock > KNOCK, knock / 1000, 0))

        self._meet_holes(before, after)
        self._track_progress(before, after)
        self._end(self._seconds() >= parameters["practice_seconds"][each], OUT_OF_TIME)

    def _tilt_towards(self, actions: Array, axis: int) -> PerArena:
        """Carry out the command on one axis, and return how far it differs from the last."""
        commands, tilts, each = self.state["command"], self.state["tilt"], self._each
        command = _rounded(actions[each, axis])
        change = command - commands[each, axis]
        commands[each, axis] = command
        tilts[each, axis] = _follow(tilts[each, axis], command * self.parameters["max_tilt"][each])
        return change

    def _meet_holes(self, before: PerArena, after: PerArena) -> None:
        hole, gap = self._nearest_hole(before, after)
        if not anywhere(gap < RIM_WIDTH):
            self._rim_pull[self._each] = 0
            return
        graze = where(gap >= 0, at_least(1 - gap / RIM_WIDTH, 0.0), 0.0)
        self._rim_pull[self._each] = unit(hole - after) * (RIM_PULL * graze)
        self._emit("rim", graze)
        if anywhere(fell := (gap < 0) & (self._now["ending"] == 0)):
            for row, centre in zip(rows_where(fell), hole[fell], strict=True):
                holes = as_complex(self.courses.courses[self._slots[row]].holes)
                self.state["hole"][row] = np.abs(holes - centre).argmin() + 1
            self._emit("fell", fell)
            self._end(fell, FELL)

    def _nearest_hole(self, before: PerArena, after: PerArena) -> tuple[PerArena, PerArena]:
        """Its centre, and the gap to its edge, which is infinite for a path that is far from any.

        The whole of the tick's path counts, so that no speed carries a ball over a hole.
        """
        slots, middle = self._slots[self._each], (before + after) / 2
        least_gap = self.courses.hole_gap(self.courses.cell_at(slots, middle)) - GRID_ERROR
        if not anywhere(close := abs(after - middle) + RIM_WIDTH > least_gap):
            return 0, math.inf
        rows, near = rows_where(close), self.courses.holes_near(slots, middle)[close]
        distances = segment_distance(near, before[close][:, None], after[close][:, None])
        nearest = np.arange(len(rows)), distances.argmin(axis=1)
        holes, gaps = np.zeros(self.arenas, complex), np.full(self.arenas, math.inf)
        holes[rows], gaps[rows] = near[nearest], distances[nearest] - HOLE_RADIUS
        return holes[self._each], gaps[self._each]

    def _track_progress(self, before: PerArena, after: PerArena) -> None:
        now, each = self._now, self._each
        to_go = self.courses.to_go(self.courses.cell_at(self._slots[each], after))
        finish = self._finishes[each]
        if anywhere(abs(finish - after) < FINISH_RADIUS + abs(after - before)):
            finished = (segment_distance(finish, before, after) < FINISH_RADIUS) & (now["ending"] == 0)
            to_go = where(finished, 0, to_go)
            self._emit("finished", finished)
            self._end(finished, FINISHED, success=True)
        self._emit("progress", now["to_go"] - to_go)
        now["to_go"] = to_go
        now["progress"] = at_least(now["progress"], 1 - to_go / self._lengths[each])
        square = self._all_rows[each], self._visit_grid.cell_at(after)
        self._emit("new_cell", ~self._visited[square])
        self._visited[square] = True

    def _board_seed(self, row: int, seed: int) -> int:
        """Training episodes share a pool of boards, because a board takes longer to build than to play."""
        if seed not in TRAINING_SEEDS:
            return seed
        pool_size = int(self.parameters["board_pool"][row])
        place = seed % pool_size
        board_seed, plays = self._pool.get(place, (0, math.inf))
        if plays >= self.parameters["board_reuse"][row]:
            is_tight = place < self.parameters["tight_boards"][row] * pool_size
            board_seed, plays = (TIGHT_OFFSET + seed if is_tight else seed), 0
        self._pool[place] = board_seed, plays + 1
        return board_seed

    def _boards_in_use(self) -> set[int]:
        return {*self.state["board_seed"].tolist(), *(seed for seed, _ in self._pool.values())}


def generated_course(board_seed: int) -> Course:
    is_tight = board_seed - TIGHT_OFFSET in TRAINING_SEEDS
    return tight_course(board_seed) if is_tight else random_course(board_seed)


def ramp_keys(command: Array, keys: Array) -> Array:
    """The wanted tilt a tick later. A tap nudges, a hold builds up, and letting go levels the board."""
    rate = np.where((keys * command >= 0) & (np.abs(keys) > np.abs(command)), KEY_RAMP, KEY_RECENTRE)
    return _approach(command, keys, rate * TICK_SECONDS)


def follow_command(tilt: Array, command: Array, max_tilt: Array) -> Array:
    """The board's tilt a tick later."""
    return _follow(tilt, command * max_tilt[:, None])


def roll(velocity: PerArena, tilt: PerArena, resistance: PerArena) -> PerArena:
    """The velocity a tick later, if no wall is in the way."""
    slope = np.sin(np.radians(tilt)).T
    velocity = velocity + (slope[X] + _UP * slope[Y]) * (ROLLING_GRAVITY * TICK_SECONDS)
    speed = np.abs(velocity)
    slowed = speed * (1 - DRAG * TICK_SECONDS) - resistance * TICK_SECONDS
    return velocity / at_least(speed, 1e-9) * clamp(slowed, 0.0, TOP_SPEED)


def _follow(tilt: PerArena, wanted: PerArena) -> PerArena:
    return _approach(tilt, wanted, TILT_RATE * TICK_SECONDS)


def _approach(value: PerArena, target: PerArena, most: PerArena) -> PerArena:
    return value + clamp(target - value, -most, most)


def _rounded(actions: PerArena) -> PerArena:
    return np.rint(clamp(np.float64(actions), -1.0, 1.0) * ACTION_STEPS) / ACTION_STEPS
