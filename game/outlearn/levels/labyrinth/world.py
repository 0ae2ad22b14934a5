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
START_STREAM = 0
TIGHT_SEEDS = TRAINING_SEEDS.stop  # from here on, a board's seed stands for a tight board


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
        places = zip(rows.tolist(), slots.tolist(), plots.tolist(), strict=True)
        for index, (row, slot, plot) in enumerate(places):
            course = self.courses.courses[slot]
            self._space.lay(plot, course.board)
            self._finishes[row], self._lengths[row] = complex(*course.board.finish), course.length
            starts[index] = complex(*course.route[int(along[index] * len(course.route))])
        cells = self.courses.cell_at(slots, starts)
        room = np.minimum(self.courses.wall_gap(cells), self.courses.hole_gap(cells) - RIM_WIDTH) - CELL
        starts += np.clip(room, 0, START_SCATTER) * np.sqrt(scatter) * np.exp(2j * np.pi * angle)
        self._space.place(rows, plots, starts)
        self._retune(rows)
        state["position"][rows] = as_pairs(starts)
        state["to_go"][rows] = self.courses.to_go(self.courses.cell_at(slots, starts))
        self._rim_pull[rows] = 0
        # A start partway counts the board behind it as visited, or going back would pay as well as going on.
        squares_to_go = self.courses.to_go(self.courses.cell_at(slots[:, None], self._visit_grid.points))
        self._visited[rows] = (squares_to_go > state["to_go"][rows, None]) & (along[:, None] > 0)
        self._visited[rows, self._visit_grid.cell_at(starts)] = True

    def _retune(self, rows: Array) -> None:
        self._space.set_bounce(self.parameters["bounce"])

    def _advance(self, actions: Array) -> None:
        state, space, parameters = self.state, self._space, self.parameters
        command = _rounded(actions)
        self._emit("jerk", np.abs(as_complex(command - state["command"])) ** 2)
        self._emit("time", TICK_SECONDS)
        state["command"] = command
        state["tilt"] = tilt = follow_command(state["tilt"], command, parameters["max_tilt"])

        before = space.position
        pulled = space.velocity + self._rim_pull * TICK_SECONDS
        unhindered = roll(pulled, tilt, parameters["rolling_resistance"])
        space.step((unhindered - space.velocity) / TICK_SECONDS)
        state["position"], state["velocity"] = as_pairs(space.position), as_pairs(space.velocity)
        knock = np.abs(space.velocity - unhindered)
        self._emit("rush", (np.abs(space.velocity) / RUSH_SPEED) ** 2 * TICK_SECONDS)
        self._emit("wall_hit", np.where(knock > KNOCK, knock / 1000, 0))

        self._meet_holes(before, space.position)
        self._track_progress(before, space.position)
        self._end(state["tick"] * TICK_SECONDS >= parameters["practice_seconds"], OUT_OF_TIME)

    def _meet_holes(self, before: Array, after: Array) -> None:
        """The whole of the tick's path counts, so that no speed carries a ball over a hole."""
        near = self.courses.holes_near(self._slots, (before + after) / 2)
        distances = segment_distance(near, before[:, None], after[:, None])
        nearest = self._all_rows, distances.argmin(axis=1)
        hole, gap = near[nearest], distances[nearest] - HOLE_RADIUS
        if gap.min() >= RIM_WIDTH:  # as in most ticks of a single arena
            self._rim_pull.fill(0)
            return
        graze = np.where(gap >= 0, np.maximum(1 - gap / RIM_WIDTH, 0), 0)
        self._rim_pull = unit(hole - after) * (RIM_PULL * graze)
        self._emit("rim", graze)
        fell = (gap < 0) & ~self.ended
        for row in np.flatnonzero(fell):
            holes = as_complex(self.courses.courses[self._slots[row]].holes)
            self.state["hole"][row] = np.abs(holes - hole[row]).argmin() + 1
        self._emit("fell", fell)
        self._end(fell, FELL)

    def _track_progress(self, before: Array, after: Array) -> None:
        state = self.state
        finished = (segment_distance(self._finishes, before, after) < FINISH_RADIUS) & ~self.ended
        to_go = self.courses.to_go(self.courses.cell_at(self._slots, after))
        to_go[finished] = 0
        self._emit("progress", state["to_go"] - to_go)
        state["to_go"] = to_go
        state["progress"] = np.maximum(state["progress"], 1 - to_go / self._lengths)
        square = self._all_rows, self._visit_grid.cell_at(after)
        self._emit("new_cell", ~self._visited[square])
        self._visited[square] = True
        self._emit("finished", finished)
        self._end(finished, FINISHED, success=True)

    def _board_seed(self, row: int, seed: int) -> int:
        """Training episodes share a pool of boards, because a board takes longer to build than to play."""
        if seed < TRAINING_SEEDS.start:
            return seed
        pool_size = int(self.parameters["board_pool"][row])
        place = seed % pool_size
        board_seed, plays = self._pool.get(place, (0, math.inf))
        if plays >= self.parameters["board_reuse"][row]:
            is_tight = place < self.parameters["tight_boards"][row] * pool_size
            board_seed, plays = (TIGHT_SEEDS + seed % TIGHT_SEEDS if is_tight else seed), 0
        self._pool[place] = board_seed, plays + 1
        return board_seed

    def _boards_in_use(self) -> set[int]:
        return {*self.state["board_seed"].tolist(), *(seed for seed, _ in self._pool.values())}


def generated_course(board_seed: int) -> Course:
    return random_course(board_seed) if board_seed < TIGHT_SEEDS else tight_course(board_seed)


def ramp_keys(command: Array, keys: Array) -> Array:
    """The wanted tilt a tick later. A tap nudges, a hold builds up, and letting go levels the board."""
    rate = np.where((keys * command >= 0) & (np.abs(keys) > np.abs(command)), KEY_RAMP, KEY_RECENTRE)
    return _approach(command, keys, rate * TICK_SECONDS)


def follow_command(tilt: Array, command: Array, max_tilt: Array) -> Array:
    """The board's tilt a tick later."""
    return _approach(tilt, command * max_tilt[:, None], TILT_RATE * TICK_SECONDS)


def roll(velocity: Array, tilt: Array, resistance: Array) -> Array:
    """The velocity a tick later, if no wall is in the way."""
    velocity = velocity + as_complex(np.sin(np.radians(tilt))) * (ROLLING_GRAVITY * TICK_SECONDS)
    speed = np.abs(velocity) * (1 - DRAG * TICK_SECONDS) - resistance * TICK_SECONDS
    return unit(velocity) * np.minimum(np.maximum(speed, 0), TOP_SPEED)


def _approach(value: Array, target: Array | float, most: Array | float) -> Array:
    return value + np.minimum(np.maximum(target - value, -most), most)


def _rounded(actions: Array) -> Array:
    return np.rint(np.minimum(np.maximum(actions, -1.0, dtype=float), 1.0) * ACTION_STEPS) / ACTION_STEPS
