"""Two robots in one room race for each next tile. The second seat sees the room turned half a turn."""

from itertools import pairwise

import numpy as np
import pymunk
from gymnasium import spaces

from outlearn.levels.sorter.world import (
    DRAG_LEAVES,
    NUMBER_STREAM,
    ROOM_SPACING,
    SHOVE_SPEED,
    SLOT_ANGLE,
    SLOT_DIRECTIONS,
    SLOT_STREAM,
    SLOTS,
    SPEED_STEP,
    STICK_DEAD_ZONE,
    TILE_FACE_RADIUS,
    TILE_WIDTH,
    TOP_SPEED,
    WALL_THICKNESS,
)
from outlearn.sim import TICK_SECONDS, Array, Event, Parameter, Reading, Spec, State
from outlearn.sim.duel import (
    DECISION_TICKS,
    ENDINGS,
    OTHER,
    OWN,
    PLACE,
    POINT_EVENTS,
    REACTION_SECONDS,
    SPEED,
    Duel,
    duel_state,
    first_to,
    match_length,
    sensed_late,
)
from outlearn.sim.per_arena import anywhere, side_by_side
from outlearn.sim.physics import add_scattered
from outlearn.sim.seeds import uniforms

SCORE = first_to(10)
TILES = 2 * SCORE.to_win - 1
TILES_SENSED = 3  # the next, and the two after it
ROBOT_RADIUS = 1.6
REACH = TILE_FACE_RADIUS - ROBOT_RADIUS  # of a robot's centre, from the room's
TOUCH_MARGIN = 0.05
START_RADIUS = 4.0
FULL_PUSH = 0.7  # the length of an action that gives all of a robot's force
STUN_TICKS = 50  # after a wrong tile
STUN_KICK = 14.0  # units/s, away from that tile
TILE_TICKS = 250  # after which the robot that is nearer to a tile forfeits it, so that nobody stalls
BUMP_REACH = 2 * ROBOT_RADIUS + 0.1
NEAR = 3.0  # the distance at which a nearness is a half
MATCH_SECONDS = 100
START_STREAM = 3

_FRAME = ("ahead", "left")
SPEC = Spec(
    seats=2,
    observations=(
        *(Reading(f"heading_{axis}") for axis in "xy"),
        Reading("next_distance"),
        *(
            Reading(f"{thing}_{axis}")
            for thing in ("speed", "centre", "opponent", "opponent_speed", "second", "third")
            for axis in _FRAME
        ),
        *(Reading(f"{which}_lead") for which in ("next", "second")),
        *(Reading(f"{thing}_nearness") for thing in ("next", "second", "opponent", "wall")),
        *(Reading(name) for name in ("second_distance", "outward_speed", "stunned", "opponent_stunned")),
    ),
    heading_first=True,
    action_space=spaces.Box(-1, 1, (2,), np.float32),
    action_names=("push right", "push up"),
    decision_period=DECISION_TICKS,
    max_ticks=round(MATCH_SECONDS / TICK_SECONDS),
    state_fields=(
        *duel_state(bodies=2, glimpsed=6, action_shape=(2,)),
        ("numbers", "i1", SLOTS),  # 0 in an empty slot
        ("order", "i1", TILES),  # the slots, from the smallest number up
        ("owners", "i1", SLOTS),  # 1 where this seat took the tile, and -1 where the other did
        ("stunned", "i1", 2),  # ticks left, for this seat and the other
        ("clock", "i2"),  # ticks since the last tile was taken
        ("last_slot", "i1"),  # of the last right or wrong tile that either touched
    ),
    events=(
        *POINT_EVENTS,
        Event("wrong_tile", 0, "Touching a tile out of turn, which stuns it.", "wrong tiles"),
        Event("other_stunned", 0, "The opponent touches a tile out of turn.", "a stunned opponent"),
        Event("approach", 0, "Each unit that it moves towards the next tile.", "nearing the tile"),
        Event(
            "haste", 0, "Each tick, times the square of the speed as a share of top speed.", "driving fast"
        ),
        Event("bump", 0, "Each unit/s by which the opponent changes its velocity.", "bumping"),
    ),
    endings=ENDINGS,
    settings=(
        Parameter("bounce", 1.6, 0, 2, "×", "How fast the robots part, against how fast they met."),
        match_length(SCORE),
    ),
    score=SCORE,
)


def tile_places(state: State, taken: Array) -> Array:
    """[row, tile, 2]: where a robot touches the next few, once so many are `taken`. The last repeats."""
    turns = np.minimum(taken.astype(int)[:, None] + np.arange(TILES_SENSED), TILES - 1)
    return REACH * SLOT_DIRECTIONS[np.take_along_axis(state["order"], turns, axis=1)]


def robot_speed(speed: Array, pushes: Array) -> Array:
    """After a tick of these pushes, with nothing in the way."""
    return (speed + SPEED_STEP * pushes / np.maximum(np.hypot(*pushes.T), FULL_PUSH)[:, None]) * DRAG_LEAVES


def as_sensed(state: State) -> tuple[Array, Array]:
    """The opponent and the next tiles. A robot knows at once of a tile of its own."""
    late = sensed_late(state)
    other = late[:, :4].copy()
    other[:, PLACE] += REACTION_SECONDS * other[:, SPEED]
    return other, tile_places(state, state["points"] + late[:, 4])


class SorterDuel(Duel):
    def __init__(self, arenas: int) -> None:
        super().__init__(SPEC, arenas, ROOM_SPACING)

    def _build(self, seeds: Array) -> None:
        space = pymunk.Space()
        space.collision_slop = TOUCH_MARGIN / 5
        space.collision_bias = 0.2 ** (1 / TICK_SECONDS)
        add_scattered(space, [shape for origin in self._origins for shape in _wall(space, origin)])
        self._robots = [pymunk.Circle(pymunk.Body(1, float("inf")), ROBOT_RADIUS) for _ in seeds]
        self._add_bodies(space, self._robots)

    def _start(self, rows: Array) -> None:
        state, firsts = self.state, rows[::2]
        seeds = state["seed"][firsts]
        slots = uniforms(seeds, SLOT_STREAM, SLOTS).argsort(axis=1)[:, :TILES]
        numbers = np.sort(uniforms(seeds, NUMBER_STREAM, SLOTS).argsort(axis=1)[:, :TILES] + 1, axis=1)
        for seat in (0, 1):
            state["order"][firsts + seat] = order = _opposite(slots) if seat else slots
            state["numbers"][firsts[:, None] + seat, order] = numbers
        bearing = 2 * np.pi * uniforms(seeds, START_STREAM, 1)
        across = np.hstack((np.sin(bearing), np.cos(bearing)))
        bodies = np.zeros((len(firsts), 2, 4))
        bodies[:, OWN, PLACE], bodies[:, OTHER, PLACE] = START_RADIUS * across, -START_RADIUS * across
        self._put(firsts, bodies)
        self._retune(rows)
        self._begin_sensing(rows)

    def _retune(self, rows: Array) -> None:
        for row in rows.tolist():  # Pymunk multiplies the two robots' values
            self._robots[row].elasticity = np.sqrt(self.parameters["bounce"][row])

    def _play(self, actions: Array) -> None:
        state = self.state
        is_free = state["stunned"][:, OWN] == 0
        state["stunned"] -= state["stunned"] > 0
        free_speed = robot_speed(state["bodies"][:, OWN, SPEED], actions * is_free[:, None])
        bodies = self._move(free_speed)
        place, speed = bodies[:, OWN, PLACE], bodies[:, OWN, SPEED]
        taken = np.minimum(state["points"] + state["other_points"], TILES - 1)
        next_slot = state["order"][self._all_rows, taken]
        way = REACH * SLOT_DIRECTIONS[next_slot] - place
        distance = np.hypot(*way.T)
        self._emit("approach", (way * speed).sum(axis=1) / (distance + 1e-9) * TICK_SECONDS)
        self._emit("haste", (speed * speed).sum(axis=1) / TOP_SPEED**2)
        if anywhere(together := np.hypot(*(bodies[:, OTHER, PLACE] - place).T) < BUMP_REACH):
            self._emit("bump", np.hypot(*(speed - free_speed).T) * together)
        state["clock"] += 1
        claims = (state["clock"] >= TILE_TICKS) & (distance > self._of_other(distance))
        if anywhere(np.hypot(*place.T) > REACH - TOUCH_MARGIN):
            slots, touches = self._touches(place)
            claims |= touches & is_free & (slots == next_slot)
            if anywhere(wrong := touches & is_free & (slots != next_slot)):
                self._stun(wrong, slots)
        if anywhere(claims):
            # Of two that claim it in one tick, the nearer has it. A dead heat goes on.
            self._take(claims & (~self._of_other(claims) | (distance < self._of_other(distance))), next_slot)

    def _touches(self, place: Array) -> tuple[Array, Array]:
        """The slot that each robot is nearest to, and whether it touches a tile there that nobody has."""
        state, rows = self.state, self._all_rows
        slots = np.rint(np.arctan2(*place.T) / SLOT_ANGLE).astype(int) % SLOTS
        outward = SLOT_DIRECTIONS[slots]
        aside = np.abs(place[:, 0] * outward[:, 1] - place[:, 1] * outward[:, 0])
        depth = (place * outward).sum(axis=1) - REACH
        is_fresh = (state["numbers"][rows, slots] > 0) & (state["owners"][rows, slots] == 0)
        return slots, is_fresh & (depth > -TOUCH_MARGIN) & (aside < (TILE_WIDTH + ROBOT_RADIUS) / 2)

    def _stun(self, wrong: Array, slots: Array) -> None:
        state, others = self.state, self._partners[wrong]
        state["stunned"][wrong, OWN] = state["stunned"][others, OTHER] = STUN_TICKS
        state["last_slot"][wrong], state["last_slot"][others] = slots[wrong], _opposite(slots[wrong])
        state["bodies"][wrong, OWN, SPEED] = -STUN_KICK * SLOT_DIRECTIONS[slots[wrong]]
        self._emit("wrong_tile", wrong)
        self._emit("other_stunned", self._of_other(wrong))

    def _take(self, takes: Array, next_slot: Array) -> None:
        state, rows = self.state, np.flatnonzero(takes | self._of_other(takes))
        state["owners"][rows, next_slot[rows]] = np.where(takes[rows], 1, -1)
        state["last_slot"][rows], state["clock"][rows] = next_slot[rows], 0
        self._award(takes)

    def _glimpse(self) -> Array:
        state = self.state
        stunned = state["stunned"][:, OTHER] / STUN_TICKS
        return np.column_stack((state["bodies"][:, OTHER], state["other_points"], stunned))

    def observe(self, state: State) -> Array:
        """It is told the order of the tiles, so all that it has to learn is racing."""
        (other, tiles), own = as_sensed(state), state["bodies"][:, OWN]
        place, speed, other_place, other_speed = (
            each[:, 0] + 1j * each[:, 1] for each in (own, own[:, SPEED], other, other[:, SPEED])
        )
        first, second, third = (tiles[..., 0] + 1j * tiles[..., 1]).T
        heading = np.exp(1j * np.angle(1.1 * first - place))  # a point behind the tile is never reached
        ways = np.array((first, second, other_place, third)) - place
        distances = np.abs(ways)
        nearness = NEAR / (distances + NEAR)
        # Scaled so that a small step shows where it is close, which is where it matters.
        _, to_second, to_other, to_third = ways * nearness / NEAR
        vectors = (speed / TOP_SPEED, -place / REACH, to_other, other_speed / TOP_SPEED, to_second, to_third)
        turned = np.array(vectors) / heading
        return side_by_side(
            heading.real,
            heading.imag,
            distances[0] / REACH,
            *(part for vector in turned for part in (vector.real, vector.imag)),
            *np.tanh((np.abs(np.array((first, second)) - other_place) - distances[:2]) / (2 * NEAR)),
            *nearness[:3],
            NEAR / (np.maximum(REACH - np.abs(place), 0) + NEAR),
            distances[1] / REACH,
            (speed * place.conj()).real / (TOP_SPEED * REACH),
            state["stunned"][:, OWN] / STUN_TICKS,
            sensed_late(state)[:, 5],
        )

    def steer(self, direction: Array, analog: bool = False) -> Array:
        return (direction * (np.hypot(*direction.T) > STICK_DEAD_ZONE)[:, None]).astype(np.float32)

    def shove(self, direction: Array) -> None:
        """Both robots, in the first seat's frame."""
        pushes = self._as_each_sees(direction)
        speed = self.state["bodies"][:, OWN, SPEED]
        speed[~self.ended] = (speed + SHOVE_SPEED * pushes).clip(-SHOVE_SPEED, SHOVE_SPEED)[~self.ended]


def _opposite(slots: Array) -> Array:
    """The same slots, as the other seat numbers them."""
    return (slots + SLOTS // 2) % SLOTS


def _wall(space: pymunk.Space, origin: Array) -> list[pymunk.Shape]:
    """A flat side for each slot, flush with its tile."""
    angles = (np.arange(SLOTS + 1) + 0.5) * SLOT_ANGLE
    radius = (TILE_FACE_RADIUS + WALL_THICKNESS / 2) / np.cos(SLOT_ANGLE / 2)
    ring = (origin + radius * np.stack((np.sin(angles), np.cos(angles)), 1)).tolist()
    return [
        pymunk.Segment(space.static_body, start, end, WALL_THICKNESS / 2) for start, end in pairwise(ring)
    ]
