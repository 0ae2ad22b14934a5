"""A simple level for two seats. Each round of the level is one point of a match."""

from typing import Any

import numpy as np

from outlearn.levels.simple.declarations import Rules
from outlearn.levels.simple.round import GENERIC_EVENTS, Round
from outlearn.levels.simple.world import RunningWorld
from outlearn.sim import OUT_OF_TIME, Array, Spec
from outlearn.sim.duel import LOST, MATCH_LENGTH, WON

PAUSE_TICKS = 40  # for which a point's last moment stays on show


class SimpleMatch(RunningWorld):
    """As in a `Duel`, an arena has a row for each seat. Both see the space the same way up."""

    def __init__(self, rules: Rules, spec: Spec, arenas: int) -> None:
        super().__init__(rules, spec, arenas)
        self._pauses = [0] * arenas  # the ticks until each one's next point

    def step(self, actions: Array, ticks: int | None = None) -> Array:
        playing = ~self.ended
        self.state["other_action"][playing] = actions[self._all_rows ^ 1][playing]
        return super().step(actions, ticks)

    def stop(self) -> None:
        for row in np.flatnonzero(~self.ended).tolist():
            self._settle(row)

    def _start(self, rows: Array) -> None:
        for row in rows[::2].tolist():
            self._pauses[row // 2] = 0
        super()._start(rows)

    def _play(self, actions: list[dict[str, Any]], ticks: int) -> dict[int, list[float]]:
        amounts, clock, most = {}, self.state["tick"], self.spec.max_ticks
        for arena, ending in enumerate(self.state["ending"][::2].tolist()):
            if ending:
                continue
            first, played, is_over = 2 * arena, self._rounds[arena], False
            tick = int(clock[first])
            last = min(tick + ticks, most)
            while tick < last and not is_over:
                tick, is_over = tick + 1, self._tick(arena, actions[first : first + 2])
            clock[first] = clock[first + 1] = tick
            playing = self._rounds[arena]  # another than `played`, if the next point has begun
            for seat in (0, 1):
                amounts[first + seat] = playing.take_events(seat)
                if played is not playing:
                    amounts[first + seat] = np.add(amounts[first + seat], played.take_events(seat)).tolist()
                if is_over or tick >= most:
                    self._settle(first + seat)
        return amounts

    def _tick(self, arena: int, actions: list[dict[str, Any]]) -> bool:
        """Returns whether the match is decided."""
        playing = self._rounds[arena]
        if self._pauses[arena]:
            self._pauses[arena] -= 1
            if not self._pauses[arena]:
                self._begin_round(arena, playing.level.random)
            return False
        playing.play_both(actions)
        if not playing.ends:
            return False
        self._pauses[arena] = PAUSE_TICKS
        return self._award(2 * arena, playing)

    def _award(self, first: int, playing: Round) -> bool:
        """If both win in one tick, or both lose, nobody has the point."""
        winners = {seat if end.success else 1 - seat for seat, end in playing.ends.items()}
        if len(winners) > 1:
            return False
        winner = winners.pop()
        for seat in {0, 1} - playing.ends.keys():
            playing.level.emit(GENERIC_EVENTS[seat == winner], seat=seat)
        needed = round(self.parameters[MATCH_LENGTH][first])
        won, lost = self.state[first + winner], self.state[first + 1 - winner]
        won["points"] = lost["other_points"] = won["points"] + 1
        won["score"], lost["score"] = won["score"] + 1, lost["score"] - 1
        won["progress"] = won["points"] / needed
        return bool(won["points"] >= needed)

    def _settle(self, row: int) -> None:
        """Whoever leads wins."""
        record = self.state[row]
        record["success"] = record["score"] > 0
        record["ending"] = self.spec.ending_code(
            WON if record["success"] else LOST if record["score"] else OUT_OF_TIME
        )
