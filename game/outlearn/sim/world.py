"""N arenas of one stage in one Pymunk space."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeAlias

import numpy as np

from outlearn.sim.outcome import Outcome
from outlearn.sim.per_arena import LoneArena, PerArena, anywhere, index_of_all
from outlearn.sim.spec import OUT_OF_TIME, TICK_SECONDS, TIME_TAKEN, Array, Ending, Spec, State

# One value for all the arenas concerned, or one each.
Parameters: TypeAlias = Mapping[str, float | Array]


class World(ABC):
    """The bookkeeping that all levels share. A level adds its bodies, rules and observations.

    `state` holds all that is needed to draw an arena or to observe it. An arena that has ended keeps
    its last state and emits nothing until it is reset.

    Rules may work on `state` and other arrays as they are. A lone arena is several times as fast if they
    work on `_now[field]` and `array[_each]`, which are scalars there and the same arrays in a batch.
    """

    opponent_name = ""  # of whoever plays a seat that `state` has no row for

    def __init__(self, spec: Spec, arenas: int, rows_each: int = 1) -> None:
        self.spec = spec
        self.arenas = arenas
        rows = arenas * rows_each
        self.state: State = np.zeros(rows, spec.state_dtype)
        defaults = np.array([parameter.default for parameter in spec.parameters.values()], float)
        self._values = np.repeat(defaults[:, None], rows, axis=1)
        self._events = np.zeros((len(spec.events), rows))
        self._all_rows = np.arange(rows)
        self._each = index_of_all(rows)
        self._make_views()
        self._blank = self._records[0].copy()

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """A copy of a view is an array of its own, so the views are made again."""
        self.__dict__.update(attributes)
        self._make_views()

    def share_with(self, original: Self) -> None:
        """Make a copy use what must not be copied: parts of a spec are compared by identity."""
        self.spec = original.spec

    def _make_views(self) -> None:
        spec = self.spec
        self.parameters: dict[str, Array] = dict(zip(spec.parameters, self._values, strict=True))
        self.weights: Array = self._values[: len(spec.events)]
        self._event_rows = {event.name: row for event, row in zip(spec.events, self._events, strict=True)}
        fields = {name: self.state[name] for name in spec.state_dtype.names or ()}
        self._now: LoneArena | State = LoneArena(fields) if len(self.state) == 1 else self.state
        # Copying whole records is many times faster as raw bytes than field by field.
        self._records = self.state.view(np.dtype((np.void, spec.state_dtype.itemsize)))

    # What a level provides.

    @abstractmethod
    def _build(self, seeds: Array) -> None:
        """Make a fresh space with every arena's bodies in it."""

    @abstractmethod
    def _start(self, rows: Array) -> None:
        """Lay out a new episode in these arenas. Their state is zero but for `seed`."""

    @abstractmethod
    def _advance(self, actions: Array) -> None:
        """Run one tick of physics and rules in every arena. `tick` has already been counted."""

    @abstractmethod
    def observe(self, state: State) -> Array:
        """A new float32 array with a row for each record of `state`, and a function of it alone."""

    @abstractmethod
    def steer(self, direction: Array, analog: bool = False) -> Array:
        """The actions for a person who points (right, up), each from -1 to 1, with keys or a stick."""

    @abstractmethod
    def shove(self, direction: Array) -> None:
        """A spectator's push towards (right, up), in every arena."""

    def _retune(self, rows: Array) -> None:  # noqa: B027
        """Bring bodies in line with `parameters`, which have just changed in mid-episode."""

    def layout(self) -> dict[str, Any]:
        """Stage options, fit for JSON, that pin down whatever arena 0 built from its seed."""
        return {}

    def skip_pictures(self) -> None:  # noqa: B027
        """Nothing will draw or record this world, so it may leave out what only a scene reads."""

    # What a level's rules call.

    def _emit(self, event: str, amount: PerArena) -> None:
        amounts = self._event_rows[event]
        if len(amounts) > 1 or isinstance(amount, np.ndarray):
            amounts += amount
        else:
            amounts[0] += amount

    def _end(self, where: PerArena, ending: Ending, success: bool = False) -> None:
        """End the arenas in the mask `where`. The first ending of a tick stands."""
        if anywhere(where):
            where = where & (self.state["ending"] == 0)
            self.state["ending"][where] = self.spec.ending_code(ending)
            if success:
                self.state["success"][where] = True

    def _seconds(self) -> PerArena:
        """Since the episode began."""
        return np.float64(self._now["tick"]) * TICK_SECONDS

    # What players, the window and the trainer call.

    def reset(
        self, seeds: Sequence[int] | Array, rows: Array | None = None, parameters: Parameters | None = None
    ) -> None:
        """Start new episodes in `rows`, or with no `rows` in every arena of a fresh space.

        A space remembers old contacts, so only a fresh one repeats a run to the last bit.
        """
        chosen = self._all_rows if rows is None else rows
        self._store_parameters(chosen, parameters or {})
        self._records[chosen] = self._blank
        self.state["seed"][chosen] = seeds
        if rows is None:
            self._build(self.state["seed"].copy())
        self._start(chosen)

    def set_parameters(self, parameters: Parameters) -> None:
        """Change parameters in every arena, in mid-episode."""
        self._store_parameters(self._all_rows, parameters)
        self._retune(self._all_rows)

    def step(self, actions: Array, ticks: int | None = None) -> Array:
        """Hold `actions` for `ticks` (by default one decision). Returns the events, [event, arena]."""
        spec, now, events, ending = self.spec, self._now, self._events, self.state["ending"]
        total = np.zeros(events.shape)
        playing, ended = np.logical_not(ending), np.count_nonzero(ending)
        finals = self._records.copy()
        for _ in range(spec.decision_period if ticks is None else ticks):
            events.fill(0.0)
            now["tick"] += 1
            self._advance(actions)
            self._end(now["tick"] >= spec.max_ticks, OUT_OF_TIME)
            total += events * playing if ended else events
            if np.count_nonzero(ending) > ended:
                np.copyto(finals, self._records, where=playing)
                playing, ended = np.logical_not(ending), np.count_nonzero(ending)
                if ended == len(ending):
                    break
        if ended:
            np.copyto(self._records, finals, where=~playing)
        if spec.score is TIME_TAKEN:
            now["score"] = self._seconds()
        return total

    def stop(self) -> None:
        """End every episode that is still going, as if its time had run out."""
        self._end(~self.ended, OUT_OF_TIME)

    def reward_terms(self, events: Array) -> Array:
        """Weights times events, [event, arena]. An arena's reward is the sum of its terms."""
        return self.weights * events

    @property
    def ended(self) -> Array:
        return self.state["ending"] != 0

    @property
    def truncated(self) -> Array:
        """Where the time limit, and no rule, ended the episode."""
        return self.state["ending"] == self.spec.ending_code(OUT_OF_TIME)

    def outcome(self, row: int) -> Outcome:
        return Outcome.of(self.spec, self.state[row])

    def _store_parameters(self, rows: Array, parameters: Parameters) -> None:
        for name, value in parameters.items():
            self.spec.parameter(name).check(value)
        for name, value in parameters.items():
            self.parameters[name][rows] = value
