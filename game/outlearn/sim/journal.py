"""A world that can be copied exactly, although Pymunk's own copies are not exact."""

import io
import math
import pickle
from collections.abc import Mapping
from typing import Any, TypeAlias

import cloudpickle
import pymunk

from outlearn.sim.physics import drop_contacts
from outlearn.sim.spec import Array, Spec
from outlearn.sim.world import World

MAX_ARENA_CALLS = 100_000  # bounds a large batch's journal, and so the time that a copy takes

Call: TypeAlias = tuple[str, tuple[Any, ...]]
# A pickled world, or None for a new one, and the calls made since.
History: TypeAlias = tuple[bytes | None, list[Call]]


def longest_episode(spec: Spec) -> int:
    """In decisions."""
    return math.ceil(spec.max_ticks / spec.decision_period)


class Journal:
    """Runs a new world and notes each call, so that a copy can make the same calls from the same start.

    A space remembers contacts, impulses and the order of its search tree, and only repeating its history
    restores them all. A journal that outgrows the longest episode is given up, and the next copy begins
    another: the original and the copy both go on from one snapshot.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self._history: History | None = (None, [])
        self._most_calls = min(1 + longest_episode(world.spec), MAX_ARENA_CALLS // world.arenas)

    def reset(self, seeds: Array, rows: Array | None, parameters: Mapping[str, float]) -> None:
        self.world.reset(seeds, rows, parameters)
        self._note("reset", seeds, rows, dict(parameters))

    def step(self, actions: Array) -> Array:
        events = self.world.step(actions)
        self._note("step", actions.copy())
        return events

    def history(self) -> History:
        """What `repeat` takes. It can be pickled."""
        if self._history is None:
            file = io.BytesIO()
            _WorldPickler(file).dump(self.world)
            self._history = file.getvalue(), []
            self._restore(file.getvalue())
        snapshot, calls = self._history
        return snapshot, list(calls)

    def repeat(self, history: History) -> None:
        """Bring a new journal to where another is."""
        snapshot, calls = history
        if snapshot:
            self._restore(snapshot)
        for name, arguments in calls:
            getattr(self.world, name)(*arguments)
        self._history = snapshot, list(calls)

    def _note(self, name: str, *arguments: Any) -> None:
        if self._history is not None:
            _, calls = self._history
            calls.append((name, arguments))
            if len(calls) > self._most_calls:
                self._history = None

    def _restore(self, snapshot: bytes) -> None:
        original, self.world = self.world, pickle.loads(snapshot)
        self.world.share_with(original)


class _WorldPickler(cloudpickle.Pickler):
    """Finds the space wherever a level keeps it. Plain pickle would refuse a level that holds a lambda."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, pymunk.Space):
            drop_contacts(value)
        return super().reducer_override(value)
