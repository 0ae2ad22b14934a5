"""What every game for two seats shares: mirrored records, the score, and the delay on a model's senses."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import pymunk

from outlearn.sim.outcome import Outcome
from outlearn.sim.per_arena import anywhere
from outlearn.sim.physics import VX, VY, Physics, X, Y, plot_origins
from outlearn.sim.spec import (
    OUT_OF_TIME,
    TICK_SECONDS,
    Array,
    Ending,
    Event,
    Parameter,
    Score,
    Spec,
    State,
)
from outlearn.sim.world import World

DECISION_TICKS = 4
GLIMPSES = 3  # one is taken at each decision, and a player gets only the oldest
REACTION_SECONDS = (GLIMPSES - 1) * DECISION_TICKS * TICK_SECONDS

# The first rows of the field `bodies`, and its columns.
OWN, OTHER = 0, 1
PLACE, SPEED = slice(0, 2), slice(2, 4)
_MOTION_COLUMNS = np.array([X, Y, VX, VY])

WON, LOST = Ending("won", "The match is won."), Ending("lost", "The match is lost.")
ENDINGS = (WON, LOST, OUT_OF_TIME)  # the last is a draw
POINT_EVENTS = (
    Event("scored", 1, "Winning a point.", "scoring"),
    Event("conceded", -1, "Losing a point.", "conceding"),
)
MATCH_LENGTH = "points"  # the parameter


def first_to(points: int) -> Score:
    return Score("winning margin", "points", higher_is_better=True, to_win=points)


def match_length(score: Score) -> Parameter:
    words, most = "The points that win a practice match.", score.to_win
    return Parameter(MATCH_LENGTH, most, 1, most, "", words, training_only=True, title="match length")


def duel_state(bodies: int, glimpsed: int, action_shape: tuple[int, ...]) -> tuple[tuple[Any, ...], ...]:
    """The state fields that a `Duel` needs. `glimpsed` is the length of its `_glimpse`."""
    return (
        ("bodies", "f8", (bodies, 4)),
        ("points", "i1"),
        ("other_points", "i1"),
        ("other_action", "f4", action_shape),  # in the last tick, so that a recording holds both seats' play
        ("glimpses", "f4", (GLIMPSES, glimpsed)),
    )


def sensed_late(state: State) -> Array:
    """What `_glimpse` gave `REACTION_SECONDS` before the latest decision."""
    return state["glimpses"][:, 0]


def outcome_figure(score: Score, outcome: Outcome) -> str:
    """A round's score, or a whole match's result, such as `5–3`, with the seat's own points first."""
    if not score.to_win:
        return score.format(outcome.score)
    own = round(outcome.progress * score.to_win)
    return f"{own}–{own - round(outcome.score)}"


class Duel(World):
    """Each arena has two rows, side by side, which start and end together.

    A row is the arena as its own seat sees it, so the second seat's is turned half a turn. Rules,
    observations and pictures are written for one seat, and serve both. An arena's bodies are the first
    seat's, the second's, and then any that belong to neither. In a row's `bodies`, its own comes first.
    """

    def __init__(self, spec: Spec, arenas: int, spacing: float) -> None:
        super().__init__(spec, arenas, rows_each=spec.seats)
        arena, seat = np.divmod(self._all_rows, 2)
        count = spec.state_dtype["bodies"].shape[0]
        self._partners = self._all_rows ^ 1
        self._origins = plot_origins(np.arange(arenas), spacing, per_column=int(np.sqrt(arenas)) + 1)
        order = np.array([[0, 1, *range(2, count)], [1, 0, *range(2, count)]])
        self._body_rows = count * arena[:, None] + order[seat]
        self._motion_cells = 6 * self._body_rows[..., None] + _MOTION_COLUMNS
        # Whole arrays, since NumPy is slow to broadcast along short axes.
        self._turns, self._offsets = np.ones(self._motion_cells.shape), np.zeros(self._motion_cells.shape)
        self._turns[1::2] = -1
        self._offsets[..., PLACE] = self._origins[arena, None]

    # What a level provides, besides `_start`, `observe`, `steer` and `shove`.

    @abstractmethod
    def _play(self, actions: Array) -> None:
        """One tick of physics and rules. It calls `_move` and `_award`."""

    @abstractmethod
    def _glimpse(self) -> Array:
        """A row each of what a player does not feel for itself, and so reacts to late."""

    # What a level's rules call.

    def _add_bodies(self, space: pymunk.Space, shapes: Sequence[pymunk.Shape]) -> None:
        """One shape for each body, arena after arena."""
        bodies = [shape.body for shape in shapes]
        places = np.repeat(self._origins, len(bodies) // self.arenas, axis=0)
        for body, place in zip(bodies, places.tolist(), strict=True):
            body.position = place
        space.add(*bodies, *shapes)
        self._physics = Physics(space, bodies)

    def _put(self, firsts: Array, bodies: Array) -> None:
        """Place the bodies of the arenas whose first rows are given, as that seat sees them."""
        motion = np.zeros((*bodies.shape[:2], 6))
        motion[..., _MOTION_COLUMNS] = bodies + self._offsets[firsts]
        self._physics.write(self._body_rows[firsts].ravel(), motion.reshape(-1, 6))
        self.state["bodies"][firsts] = bodies
        self.state["bodies"][firsts + 1] = -bodies[:, self._body_rows[1]]

    def _move(self, own_speeds: Array, other_speeds: Array | None = None, substeps: int = 1) -> Array:
        """Run Pymunk from each row's own velocity, and from each first seat's for any further bodies."""
        speeds = np.zeros((self.arenas, self._body_rows.shape[1], 3))
        speeds[:, 0, :2], speeds[:, 1, :2] = own_speeds[::2], -own_speeds[1::2]
        if other_speeds is not None:
            speeds[:, 2:, :2] = other_speeds
        self._physics.coast(speeds.reshape(-1, 3), substeps)
        bodies = (self._physics.read().take(self._motion_cells) - self._offsets) * self._turns
        self.state["bodies"] = bodies
        return bodies

    def _of_other(self, values: Array) -> Array:
        return values.take(self._partners, axis=0)

    def _as_each_sees(self, direction: Array) -> Array:
        """[row, 2] from a direction in the first seat's frame: one for all arenas, or one each."""
        return self._turns[:, 0, :2] * np.broadcast_to(direction, (self.arenas, 2)).repeat(2, axis=0)

    def _award(self, scored: Array) -> None:
        """A point for each row in the mask."""
        state, conceded, needed = self.state, self._of_other(scored), np.rint(self.parameters[MATCH_LENGTH])
        self._emit("scored", scored)
        self._emit("conceded", conceded)
        state["points"] += scored
        state["other_points"] += conceded
        state["score"] = state["points"] - state["other_points"]
        state["progress"] = np.minimum(state["points"] / needed, 1)
        self._settle(np.maximum(state["points"], state["other_points"]) >= needed)

    def _begin_sensing(self, rows: Array) -> None:
        """The last thing that `_start` does."""
        self.state["glimpses"][rows] = self._glimpse()[rows, None]

    def _advance(self, actions: Array) -> None:
        state = self.state
        self._play(actions)
        state["other_action"] = self._of_other(actions)
        due = state["tick"] % DECISION_TICKS == 0
        if anywhere(due):
            glimpses = np.concatenate((state["glimpses"][:, 1:], self._glimpse()[:, None]), axis=1)
            np.copyto(state["glimpses"], glimpses, where=due[:, None, None])
        self._settle(state["tick"] >= self.spec.max_ticks)

    def stop(self) -> None:
        self._settle(~self.ended)
        super().stop()

    def _settle(self, over: Array) -> None:
        """Whoever leads wins."""
        if anywhere(over):
            self._end(over & (self.state["score"] > 0), WON, success=True)
            self._end(over & (self.state["score"] < 0), LOST)
