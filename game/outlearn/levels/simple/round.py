"""One instance of a simple level, as it is played."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import pymunk

from outlearn.errors import UserError, unknown
from outlearn.levels.simple.level import SimpleLevel, Touchable
from outlearn.levels.simple.mistakes import CAUGHT, mistake_in
from outlearn.sim import TICK_SECONDS

GENERIC_EVENTS = "lost", "won"  # by success. They need no weight.
NO_SEAT = "This level has two seats, and outside tick() it must say which is meant. Add seat=0 or seat=1."


class End(NamedTuple):
    success: bool
    event: str
    sentence: str


class Round:
    def __init__(
        self, kind: type[SimpleLevel], events: Sequence[str], random: Random, parameters: Mapping[str, float]
    ) -> None:
        self._no_events = dict.fromkeys(events, 0.0)
        self.events = [self._no_events.copy() for _ in range(kind.seats)]
        self._seat = 0 if kind.seats == 1 else None  # whose rules are running
        self.own_events = {} if self._seat is None else self.events[0]
        self.ends: dict[int, End] = {}  # by seat
        self.ticks = 0
        self.is_drawn = False
        self.pushes: list[pymunk.Vec2d] = []  # on each player in the last tick, if it is drawn
        self._touches: dict[tuple[object, object], list[Callable[[], object]]] = {}
        self._watched_types: set[int] = set()
        self._error: BaseException | None = None
        self.level = level = kind()
        level._round, level.space, level.random = self, pymunk.Space(), random
        vars(level).update(parameters)
        level.start(random)
        if self.ends:
            raise mistake_in(
                kind, "start", "The round is over before it begins. Call win and lose in tick()."
            )
        for seat in range(kind.seats):
            self.take_events(seat)

    def play(self, actions: Mapping[str, Any], ticks: int) -> None:
        """For one seat: so many ticks, or until the end."""
        level, ends, first = self.level, self.ends, self.ticks + 1
        tick, step = level.tick, self._step if self.is_drawn or level.substeps > 1 else level.space.step
        for self.ticks in range(first, first + ticks):
            tick(**actions)
            step(TICK_SECONDS)
            if ends:
                break
        if self._error:
            raise self._error

    def play_both(self, actions: Sequence[Mapping[str, Any]]) -> None:
        """One tick for two seats."""
        self.ticks += 1
        for seat, events in enumerate(self.events):
            self._seat, self.own_events = seat, events
            self.level.tick(seat, **actions[seat])
        self._seat, self.own_events = None, {}
        self._step(TICK_SECONDS)
        if self._error:
            raise self._error

    def take_events(self, seat: int) -> list[float]:
        """The amounts since the last call."""
        events = self.events[seat]
        amounts = list(events.values())
        events.update(self._no_events)
        return amounts

    def players(self) -> list[pymunk.Body]:
        level = self.level
        named = level.player if isinstance(level.player, list | tuple) else [level.player]
        bodies: list[Any] = [getattr(each, "body", each) for each in named]
        if not all(isinstance(body, pymunk.Body) for body in bodies):
            bodies = [body for body in level.space.bodies if body.body_type != pymunk.Body.STATIC]
        return [body for body in bodies if body is not level.space.static_body][: level.seats]

    def check_masses(self) -> None:
        """Pymunk would silently turn such a body's position into NaN."""
        for body in self.level.space.bodies:
            if body.body_type == pymunk.Body.DYNAMIC and not (body.mass > 0 and body.moment > 0):
                problem = (
                    "A moving body has no mass or moment. Use pymunk.Body(1, 1), or give its shape a mass."
                )
                raise mistake_in(type(self.level), "start", problem)

    # What the level calls.

    def cannot_emit(self, event: str) -> UserError:
        return UserError(NO_SEAT) if event in self._no_events else unknown("reward", event, self._no_events)

    def end(self, event: str, sentence: str, seat: int | None, *, success: bool) -> None:
        """A seat's first ending stands."""
        seat = self._seat if seat is None else seat
        if seat is None:
            raise UserError(NO_SEAT)
        if seat not in self.ends:
            if event in self._no_events or event not in GENERIC_EVENTS:
                self.level.emit(event, seat=seat)
            self.ends[seat] = End(success, event, str(sentence))

    def watch(self, first: Touchable, second: Touchable, callback: Callable[[], object]) -> None:
        if not callable(callback):
            raise UserError("on_touch needs a function. Write self.method with no brackets, or a lambda.")
        others = _parts(second)
        for one in _parts(first):
            for other in others:
                self._touches.setdefault((one, other), []).append(callback)
            # The level's own collision types and handlers stay as they are.
            shapes = one.shapes if isinstance(one, pymunk.Body) else [one]
            for kind in ({shape.collision_type for shape in shapes} or {0}) - self._watched_types:
                self._watched_types.add(kind)
                self.level.space.add_wildcard_collision_handler(kind).begin = self._begin_touch

    def _begin_touch(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> bool:
        one, other = arbiter.shapes
        try:
            for pair in ((one, other), (one.body, other), (one, other.body), (one.body, other.body)):
                for callback in self._touches.get(pair, ()):
                    callback()
        except CAUGHT as error:  # Pymunk would print it, and carry on
            self._error = self._error or error
            self.ends.setdefault(0, End(success=False, event="", sentence=""))  # which stops the ticks
        return True

    def _step(self, seconds: float) -> None:
        space, substeps = self.level.space, self.level.substeps
        if self.is_drawn:
            self.pushes = [body.force / (body.mass or 1) for body in self.players()]
        loads = [(body, body.force, body.torque) for body in space.bodies] if substeps > 1 else []
        for _ in range(substeps - 1):
            space.step(seconds / substeps)
            for body, force, torque in loads:  # which Pymunk clears after each step
                body.force, body.torque = force, torque
        space.step(seconds / substeps)


def _parts(given: Any) -> list[pymunk.Shape | pymunk.Body]:
    parts = list(given) if hasattr(given, "__iter__") else [given]
    for part in parts:
        if not isinstance(part, pymunk.Shape | pymunk.Body):
            raise UserError(f"on_touch takes shapes, bodies or lists of them, not {part!r}.")
    return parts
