"""The Unity ML-Agents Sorter, seen from above: x is right, y is up, and headings run clockwise from up."""

from itertools import pairwise

import numpy as np
import pymunk
from gymnasium import spaces

from outlearn.sim import (
    OUT_OF_TIME,
    TICK_SECONDS,
    Array,
    Controls,
    Ending,
    Event,
    ItemSet,
    Parameter,
    Reading,
    Spec,
    State,
    World,
)
from outlearn.sim.per_arena import PerArena, anywhere, at_least, rows_where, side_by_side, unbatched, whole
from outlearn.sim.physics import ANGLE, POSITION, VX, VY, Physics, X, Y, add_scattered, plot_origins
from outlearn.sim.seeds import uniform, uniforms

ROOM_RADIUS = 20.0
SLOTS = 20
SLOT_ANGLE = 2 * np.pi / SLOTS
TILE_WIDTH = 3.5
TILE_FACE_RADIUS = 19.74
TILE_CENTRE_RADIUS = 20.5
AGENT_SIZE = 1.0
TOUCH_MARGIN = 0.01  # resting against a tile counts as touching it

SPEED_STEP = 2.0  # units/s that a move adds in a tick
DRAG_LEAVES = 0.92
TOP_SPEED = SPEED_STEP * DRAG_LEAVES / (1 - DRAG_LEAVES)
GRAVITY = 2.5 * 9.81  # units/s², as in Unity's scene; it presses the agent onto the floor
UNITY_FRICTION = 0.6
TURN_RATE = np.radians(200)
SHOVE_SPEED = 30.0  # units/s
STICK_DEAD_ZONE = 0.2

WALL_SEGMENTS = 60
WALL_THICKNESS = 4.0
ARENAS_PER_ROOM = 8
ROOM_SPACING = 64.0

SLOT_STREAM, NUMBER_STREAM, COUNT_STREAM = range(3)

# The way from the centre to each slot.
SLOT_DIRECTIONS = np.stack((np.sin(np.arange(SLOTS) * SLOT_ANGLE), np.cos(np.arange(SLOTS) * SLOT_ANGLE)), 1)
_SLOT_X, _SLOT_Y = (SLOT_DIRECTIONS.T * (TILE_FACE_RADIUS / ROOM_RADIUS)).astype(np.float32, order="C")
_TILE_HALF_DEPTH = TILE_CENTRE_RADIUS - TILE_FACE_RADIUS
_WALL_CATEGORY = 1 << SLOTS  # each slot's tile has the bit of its index
_SIGN_OF_CHOICE = np.array([0.0, 1.0, -1.0])

SORTED = Ending("finished", "Every tile, in order!")
WRONG_TILE = Ending("wrong_tile", "That tile was not the smallest one left.")

_OWN = (Reading("speed_right"), Reading("speed_ahead"), Reading("centre_right"), Reading("centre_ahead"))
_PER_TILE = ("present", "number", "visited", "right", "ahead")

SPEC = Spec(
    observations=(*_OWN, *(Reading(f"slot_{slot}_{name}") for slot in range(SLOTS) for name in _PER_TILE)),
    item_set=ItemSet(SLOTS, len(_PER_TILE), key_width=3),
    action_space=spaces.MultiDiscrete([3, 3, 3]),
    action_names=(
        *("no move", "forward", "back"),
        *("no strafe", "right", "left"),
        *("no turn", "turn left", "turn right"),
    ),
    controls=Controls(
        tank={
            "forward": "forward",
            "back": "back",
            "strafe_left": "left",
            "strafe_right": "right",
            "turn_left": "turn left",
            "turn_right": "turn right",
        }
    ),
    decision_period=5,
    max_ticks=5000,
    state_fields=(
        ("x", "f8"),
        ("y", "f8"),
        ("heading", "f8"),  # rad, not wrapped
        ("vx", "f8"),
        ("vy", "f8"),
        ("numbers", "i1", SLOTS),  # 0 in an empty slot
        ("visited", "?", SLOTS),
        ("last_slot", "i1"),  # of the last right or wrong tile; -1 before the first
    ),
    events=(
        Event("right_tile", 1, "The smallest tile left is touched.", "right tiles"),
        Event("wrong_tile", -1, "Any other new tile is touched.", "wrong tiles"),
        Event("tick", -1 / 5000, "Each fiftieth of a second that the round lasts.", "time passing"),
        Event("finished", 0, "The last tile is touched.", "finishing"),
        Event(
            "haste", 0, "Each tick, times the square of the speed as a share of top speed.", "driving fast"
        ),
        Event("wall_hit", 0, "Each unit/s of speed lost against the wall or a tile.", "bumping"),
    ),
    endings=(SORTED, WRONG_TILE, OUT_OF_TIME),
    settings=(
        Parameter("friction", 0, 0, 1, "", f"The grip of floor and walls. Unity's is {UNITY_FRICTION}."),
        Parameter(
            "num_tiles",
            0,
            0,
            SLOTS,
            "",
            "Practice rooms have from 1 to this many tiles.",
            training_only=True,
            title="practice tiles",
        ),
    ),
)


def next_slot(state: State) -> Array:
    """The slot of the smallest tile left. The rules and the scripts use this; no observation does."""
    waiting = (state["numbers"] > 0) & ~state["visited"]
    return np.where(waiting, state["numbers"], SLOTS + 1).argmin(axis=1)


def in_own_frame(x: Array, y: Array, heading: Array) -> tuple[Array, Array]:
    """A vector's parts to the right of a heading, and along it."""
    sine, cosine = np.sin(heading), np.cos(heading)
    return x * cosine - y * sine, x * sine + y * cosine


def slowed_by_floor(vx: PerArena, vy: PerArena, friction: PerArena) -> tuple[PerArena, PerArena]:
    """The velocity after a tick of sliding. The floor takes a fixed speed, down to a stop."""
    share_lost = friction * (GRAVITY * TICK_SECONDS) / at_least(np.hypot(vx, vy), 1e-9)
    share_left = at_least(1 - share_lost, 0)
    return vx * share_left, vy * share_left


class Sorter(World):
    """Every room has all twenty tiles, and an agent's collision mask picks out those of its own arena."""

    def __init__(self, tiles: int, arenas: int) -> None:
        super().__init__(SPEC, arenas)
        self.tiles = tiles
        rooms = np.arange(arenas) // ARENAS_PER_ROOM
        self._origins = plot_origins(rooms, ROOM_SPACING, per_column=int(np.sqrt(rooms[-1])) + 1)

    def _build(self, seeds: Array) -> None:
        space = pymunk.Space()
        space.collision_slop = TOUCH_MARGIN
        space.collision_bias = 0.2 ** (1 / TICK_SECONDS)  # a fifth of an overlap is left after a tick
        rooms = [shape for origin in self._origins[::ARENAS_PER_ROOM] for shape in _room(space, origin)]
        add_scattered(space, rooms)
        bodies = [pymunk.Body(1, float("inf")) for _ in seeds]
        for body, origin in zip(bodies, self._origins.tolist(), strict=True):
            body.position = origin
        self._shapes = [pymunk.Poly.create_box(body, (AGENT_SIZE, AGENT_SIZE)) for body in bodies]
        space.add(*bodies, *self._shapes)
        self._physics = Physics(space, bodies)
        self._frictions = np.zeros(self.arenas)  # of each agent's shape in Pymunk

    def _start(self, rows: Array) -> None:
        seeds, most = self.state["seed"][rows], np.round(self.parameters["num_tiles"][rows])
        counts = np.where(most > 0, 1 + np.floor(uniform(seeds, COUNT_STREAM) * most), self.tiles)
        occupied = uniforms(seeds, SLOT_STREAM, SLOTS).argsort(axis=1) < counts[:, None]
        self.state["numbers"][rows] = occupied * (uniforms(seeds, NUMBER_STREAM, SLOTS).argsort(axis=1) + 1)
        self.state["last_slot"][rows] = -1
        for row, tiles in zip(rows.tolist(), (occupied @ (1 << np.arange(SLOTS))).tolist(), strict=True):
            self._shapes[row].filter = pymunk.ShapeFilter(group=1, mask=tiles | _WALL_CATEGORY)
        motion = np.zeros((len(rows), 6))
        motion[:, POSITION] = self._origins[rows]
        self._physics.write(rows, motion)
        self._retune(rows)

    def _retune(self, rows: Array) -> None:
        wanted = self.parameters["friction"]
        for row in np.flatnonzero(wanted != self._frictions).tolist():
            self._shapes[row].friction = self._frictions[row] = wanted[row]
        self._has_friction = bool(wanted.any())

    def _advance(self, actions: Array) -> None:
        now, each = self._now, self._each
        signs = _SIGN_OF_CHOICE.take(actions)
        ahead, right, turn_left = signs[each, 0], signs[each, 1], signs[each, 2]
        push_x, push_y = in_own_frame(right, ahead * (right == 0), -now["heading"])
        free_vx = (now["vx"] + SPEED_STEP * push_x) * DRAG_LEAVES
        free_vy = (now["vy"] + SPEED_STEP * push_y) * DRAG_LEAVES
        if self._has_friction:
            free_vx, free_vy = slowed_by_floor(free_vx, free_vy, self._frictions[each])
        self._physics.coast(np.array((free_vx, free_vy, turn_left * TURN_RATE)).T)

        motion = self._physics.read()
        now["x"] = x = motion[each, X] - self._origins[each, X]
        now["y"] = y = motion[each, Y] - self._origins[each, Y]
        now["vx"], now["vy"] = vx, vy = motion[each, VX], motion[each, VY]
        now["heading"] = -motion[each, ANGLE]
        self._emit("tick", 1)
        self._emit("haste", (vx * vx + vy * vy) / TOP_SPEED**2)
        near_wall = x * x + y * y > (TILE_FACE_RADIUS - AGENT_SIZE) ** 2
        if anywhere(near_wall):
            lost_x, lost_y = vx - free_vx, vy - free_vy
            self._emit("wall_hit", np.sqrt(lost_x * lost_x + lost_y * lost_y))
            self._find_touches(unbatched(rows_where(near_wall)))

    def _find_touches(self, rows: PerArena) -> None:
        state = self.state
        x, y = state["x"][rows], state["y"][rows]
        # Tiles are further apart than the agent is wide, so only the nearest can be touched.
        slots = whole(np.rint(np.arctan2(x, y) / SLOT_ANGLE)) % SLOTS
        fresh = (state["numbers"][rows, slots] > 0) & ~state["visited"][rows, slots]
        if anywhere(fresh):
            touched = fresh & _touches_tile(x, y, state["heading"][rows], slots)
            if anywhere(touched):
                self._judge_touches(rows[touched], np.asarray(slots)[touched])

    def _judge_touches(self, rows: Array, slots: Array) -> None:
        state = self.state
        right = slots == next_slot(state[rows])
        state["visited"][rows, slots] = right
        state["last_slot"][rows] = slots
        tiles = (state["numbers"][rows] > 0).sum(axis=1)
        state["progress"][rows] = state["visited"][rows].sum(axis=1) / tiles
        right_tile, wrong_tile = np.zeros((2, self.arenas), bool)
        right_tile[rows], wrong_tile[rows] = right, ~right
        finished = right_tile & (state["progress"] == 1)
        self._emit("right_tile", right_tile)
        self._emit("wrong_tile", wrong_tile)
        self._emit("finished", finished)
        self._end(wrong_tile, WRONG_TILE)
        self._end(finished, SORTED, success=True)

    def observe(self, state: State) -> Array:
        record = unbatched(state)
        heading = record["heading"]
        velocity = in_own_frame(record["vx"] / TOP_SPEED, record["vy"] / TOP_SPEED, heading)
        to_centre = in_own_frame(record["x"] / -ROOM_RADIUS, record["y"] / -ROOM_RADIUS, heading)
        own = side_by_side(*velocity, *to_centre)
        wrapped = np.asarray(heading % (2 * np.pi), np.float32)
        right, ahead = in_own_frame(_SLOT_X, _SLOT_Y, wrapped[..., None])
        numbers = record["numbers"].astype(np.float32)
        present = np.sign(numbers)
        observation = np.empty((len(state), len(SPEC.observations)), np.float32)
        observation[:, : len(_OWN)] = own
        tiles = observation[:, len(_OWN) :].reshape(len(state), SLOTS, len(_PER_TILE))
        tiles[..., 0] = present
        tiles[..., 1] = numbers / SLOTS
        tiles[..., 2] = np.float32(2) * record["visited"] - present
        tiles[..., 3] = (right + unbatched(own[:, 2:3])) * present
        tiles[..., 4] = (ahead + unbatched(own[:, 3:4])) * present
        return observation

    def steer(self, direction: Array, analog: bool = False) -> Array:
        """Direct steering: push whichever of the four ways is nearest, and turn to face the direction."""
        right, ahead = in_own_frame(direction[:, 0], direction[:, 1], self.state["heading"])
        strafing = np.abs(right) > np.abs(ahead)
        turning = np.abs(np.arctan2(right, ahead)) > TURN_RATE * TICK_SECONDS * 0.6
        choices = (
            ~strafing * np.where(ahead > 0, 1, 2),
            strafing * np.where(right > 0, 1, 2),
            turning * np.where(right > 0, 2, 1),
        )
        return np.stack(choices, 1) * (np.hypot(right, ahead) > STICK_DEAD_ZONE)[:, None]

    def shove(self, direction: Array) -> None:
        playing = ~self.ended
        for name, part in zip(("vx", "vy"), direction, strict=True):
            speed = self.state[name][playing] + SHOVE_SPEED * part
            self.state[name][playing] = np.clip(speed, -SHOVE_SPEED, SHOVE_SPEED)


def _room(space: pymunk.Space, origin: Array) -> list[pymunk.Shape]:
    angles = np.linspace(0, 2 * np.pi, WALL_SEGMENTS + 1)
    radius = ROOM_RADIUS / np.cos(np.pi / WALL_SEGMENTS) + WALL_THICKNESS / 2
    ring = (origin + radius * np.stack((np.sin(angles), np.cos(angles)), 1)).tolist()
    shapes: list[pymunk.Shape] = []
    for start, end in pairwise(ring):
        shapes.append(pymunk.Segment(space.static_body, start, end, WALL_THICKNESS / 2))
        shapes[-1].filter = pymunk.ShapeFilter(categories=_WALL_CATEGORY)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (TILE_WIDTH / 2, _TILE_HALF_DEPTH)
    turns = np.arange(SLOTS)[:, None] * -SLOT_ANGLE
    x, y = in_own_frame(corners[:, 0], corners[:, 1] + TILE_CENTRE_RADIUS, turns)
    for slot, outline in enumerate((origin + np.stack((x, y), 2)).tolist()):
        shapes.append(pymunk.Poly(space.static_body, outline))
        shapes[-1].filter = pymunk.ShapeFilter(categories=1 << slot)
    for shape in shapes:
        shape.friction = 1.0  # Pymunk multiplies this by the agent's
    return shapes


def _touches_tile(x: PerArena, y: PerArena, heading: PerArena, slots: PerArena) -> PerArena:
    """Whether no axis of the agent's square or of the tile's rectangle separates the two."""
    bearing = slots * SLOT_ANGLE
    across, out = in_own_frame(x, y, bearing)
    out -= TILE_CENTRE_RADIUS
    turned = heading - bearing
    right, ahead = in_own_frame(across, out, turned)
    sine, cosine = abs(np.sin(turned)), abs(np.cos(turned))
    half_agent, half_width = AGENT_SIZE / 2 + TOUCH_MARGIN, TILE_WIDTH / 2
    return (
        (abs(across) <= half_width + half_agent * (sine + cosine))
        & (abs(out) <= _TILE_HALF_DEPTH + half_agent * (sine + cosine))
        & (abs(right) <= half_agent + half_width * cosine + _TILE_HALF_DEPTH * sine)
        & (abs(ahead) <= half_agent + half_width * sine + _TILE_HALF_DEPTH * cosine)
    )
