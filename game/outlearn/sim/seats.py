"""One seat of a duel as a world of its own, which is all that playing, recording and training need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from outlearn.sim.attempt import Decider
from outlearn.sim.spec import Array, State
from outlearn.sim.world import Parameters, World


@dataclass
class Rule:
    """A function of the world as an opponent."""

    name: str
    period: int
    act: Callable[[World], Array]


@dataclass(frozen=True)
class Seating:
    """A duel stage's `world`. `duel` makes one with a row for each seat, such as a `Duel`."""

    duel: Callable[[int], World]
    opponent: Any  # a Decider

    def __call__(self, arenas: int) -> "Seat":
        return Seat(self.duel(arenas), self.opponent)


class SeatView(World):
    """Some rows of a duel, as a player takes them. Something else moves the duel on."""

    def __init__(self, duel: World, rows: Array) -> None:
        super().__init__(duel.spec, len(rows))
        self.duel, self.rows = duel, rows

    def look(self) -> None:
        self.duel._records.take(self.rows, out=self._records)

    def observe(self, state: State) -> Array:
        return self.duel.observe(state)

    def steer(self, direction: Array, analog: bool = False) -> Array:
        return self.duel.steer(direction, analog)

    def shove(self, direction: Array) -> None:
        is_turned = self.rows % 2 & self.spec.controls.second_seat_turned
        self.duel.shove(direction * np.where(is_turned, -1, 1)[:, None])
        self.look()

    def _build(self, seeds: Array) -> None:
        raise NotImplementedError

    def _start(self, rows: Array) -> None:
        raise NotImplementedError

    def _advance(self, actions: Array) -> None:
        raise NotImplementedError


class Seat(SeatView):
    """An even seed gives it the first seat, and an odd one the second. `opponent` plays the other."""

    def __init__(self, duel: World, opponent: Decider) -> None:
        super().__init__(duel, 2 * np.arange(duel.arenas))
        self.opponent, self.opponent_name = opponent, opponent.name
        self.other = SeatView(duel, self.rows + 1)
        self._actions = np.zeros((len(duel.state), *self.spec.action_shape), self.spec.action_space.dtype)
        self._ticks_held = 0  # of the opponent's decision

    def __getstate__(self) -> dict[str, Any]:
        """A model cannot be pickled."""
        return self.__dict__ | {"opponent": None}

    def share_with(self, original: Self) -> None:
        self.duel.share_with(original.duel)
        self.spec = self.other.spec = original.spec
        self.opponent = original.opponent

    def reset(
        self, seeds: Sequence[int] | Array, rows: Array | None = None, parameters: Parameters | None = None
    ) -> None:
        chosen, numbers = self._all_rows if rows is None else rows, np.asarray(seeds, np.uint64)
        self._store_parameters(chosen, parameters or {})
        self.rows[chosen] = 2 * chosen + (numbers % 2).astype(int)
        self.other.rows = self.rows ^ 1
        pairs = None if rows is None else (2 * rows[:, None] + (0, 1)).ravel()
        self.duel.reset(numbers.repeat(2), pairs, _for_both_seats(parameters or {}))
        self._ticks_held = 0
        self.look()

    def set_parameters(self, parameters: Parameters) -> None:
        super().set_parameters(parameters)
        self.duel.set_parameters(_for_both_seats(parameters))

    def step(self, actions: Array, ticks: int | None = None) -> Array:
        left, period = self.spec.decision_period if ticks is None else ticks, self.opponent.period
        total = np.zeros(self.duel.weights.shape)
        self._actions[self.rows] = actions
        while left > 0:
            if self._ticks_held == 0:
                self.other.look()
                self._actions[self.other.rows] = self.opponent.act(self.other)
            together = min(left, period - self._ticks_held)
            total += self.duel.step(self._actions, together)
            self._ticks_held, left = (self._ticks_held + together) % period, left - together
        self.look()
        return total.take(self.rows, axis=1)

    def layout(self) -> dict[str, Any]:
        return self.duel.layout()

    def skip_pictures(self) -> None:
        self.duel.skip_pictures()

    def stop(self) -> None:
        self.duel.stop()
        self.look()


def _for_both_seats(parameters: Parameters) -> Parameters:
    return {name: np.repeat(value, 2) if np.ndim(value) else value for name, value in parameters.items()}
