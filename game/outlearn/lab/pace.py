"""Runs a learner at a chosen speed, in slices short enough to leave time for drawing."""

import math
from time import perf_counter
from typing import NamedTuple

from outlearn.lab.learners import Learner, Update

SLICE_SECONDS = 0.004  # the most learning in one frame


class Speed(NamedTuple):
    name: str
    per_second: float
    counts_episodes: bool = False  # rather than moves


SPEEDS = (
    Speed("2 moves/s", 2),
    Speed("10 moves/s", 10),
    Speed("100 moves/s", 100),
    Speed("10 episodes/s", 10, counts_episodes=True),
    Speed("100 episodes/s", 100, counts_episodes=True),
    Speed("1,000 episodes/s", 1000, counts_episodes=True),
    Speed("Flat out", math.inf, counts_episodes=True),
)


class Pace:
    def __init__(self, learner: Learner, speed: Speed, running: bool = True) -> None:
        self.learner, self.speed, self.running = learner, speed, running
        self.last: Update | None = None
        self.goal = 0  # the episode to which it is hurrying, and at which it pauses
        self._owed = 0.0

    def step(self) -> None:
        self.running, self.goal = False, 0
        self.last = self.learner.step()

    def toggle(self) -> None:
        self.running, self.goal = not self.running, 0

    def hurry_to(self, episode: int) -> None:
        self.running, self.goal = False, episode

    def advance(self, seconds: float) -> None:
        learner, deadline = self.learner, perf_counter() + SLICE_SECONDS
        while learner.episodes < self.goal and perf_counter() < deadline:
            self.last = learner.step()
        if not self.running:
            return
        self._owed += seconds * self.speed.per_second
        while self._owed >= 1 and perf_counter() < deadline:
            self.last = learner.step()
            if learner.walk.end or not self.speed.counts_episodes:
                self._owed -= 1
        # What did not fit is dropped, so that slowing down takes effect at once.
        self._owed = self._owed if self._owed < 1 else 1.0
