"""How one run stands against another, from their states' `progress` and `score` alone.

Against the clock, runs are compared where they have got equally far. For points or survival, they are
compared at the same moment. A lead is in the score's unit, and positive when the first run is ahead.
"""

from dataclasses import dataclass

import numpy as np

from outlearn.sim import TICK_SECONDS, Outcome, Score, State

MOST_SPLITS = 5
SLACK = 1e-6  # recordings hold single precision
LEAST_LOSS = 0.005  # a smaller one is shown as 0.00


@dataclass(frozen=True)
class Split:
    """The two scores at a mark, where it was reached, and the lead gained since the mark before."""

    name: str
    mine: float | None
    theirs: float | None
    gained: float | None


def duel(score: Score, mine: Outcome, theirs: Outcome) -> int:
    """1 for a win, 0 for a draw and -1 for a loss."""
    if mine.rank(score) == theirs.rank(score):
        return 0
    return 1 if mine.rank(score) > theirs.rank(score) else -1


def lead(score: Score, mine: State, theirs: State) -> float | None:
    """The lead at the end of `mine`, or None if the other run ended before it got as far."""
    if score.higher_is_better:
        return float(mine["score"][-1] - theirs["score"][min(len(mine), len(theirs)) - 1])
    reached = float(mine["progress"].max())
    their_time = _time_at(theirs, reached)
    if their_time is None:
        if theirs["ending"][-1]:
            return None
        their_time = theirs["score"][-1]
    at_last_mark = their_time - (_time_at(mine, reached) or 0)
    # Progress may come in steps. Once the other run has taken the next one, each moment counts.
    their_next = _time_at(theirs, reached + 3 * SLACK)
    return float(at_last_mark if their_next is None else min(at_last_mark, their_next - mine["score"][-1]))


def splits(score: Score, mine: State, theirs: State) -> list[Split]:
    marks: list[tuple[str, float | None, float | None]]
    if score.higher_is_better:
        ticks = np.linspace(0, max(len(mine), len(theirs)) - 1, MOST_SPLITS + 1)[1:].round().astype(int)
        marks = [
            (f"{tick * TICK_SECONDS:.3g} s", _score_at(mine, tick), _score_at(theirs, tick)) for tick in ticks
        ]
    else:
        steps = np.concatenate([np.diff(run["progress"]) for run in (mine, theirs)])
        smallest_step = steps[steps > SLACK].min(initial=1)
        count = min(round(1 / smallest_step), MOST_SPLITS)
        shares = np.arange(1, count + 1) / count
        marks = [(f"{share:.0%}", _time_at(mine, share), _time_at(theirs, share)) for share in shares]
    found, before = [], 0.0
    for name, my_score, their_score in marks:
        gained = None
        if my_score is not None and their_score is not None:
            now = my_score - their_score if score.higher_is_better else their_score - my_score
            gained, before = now - before, now
        found.append(Split(name, my_score, their_score, gained))
    return found


def costliest(found: list[Split]) -> int | None:
    """The index of the split in which most was lost, if anything was."""
    changes = {index: split.gained or 0.0 for index, split in enumerate(found)}
    losses = {index: change for index, change in changes.items() if change < -LEAST_LOSS}
    return min(losses, key=losses.__getitem__, default=None)


def _time_at(run: State, progress: float) -> float | None:
    there = run["progress"] >= progress - SLACK
    return float(run["score"][there.argmax()]) if there.any() else None


def _score_at(run: State, tick: int) -> float | None:
    """A run that failed has no score after its end. One that succeeded keeps its last."""
    return float(run["score"][min(tick, len(run) - 1)]) if tick < len(run) or run["success"][-1] else None
