"""Long jobs, done a little in each frame so that none stalls."""

import time
from collections import deque
from collections.abc import Iterator

SECONDS_PER_FRAME = 0.0015


class FrameTasks:
    """A task is a generator whose every step is short. They run in the order in which they came."""

    def __init__(self) -> None:
        self._waiting: deque[Iterator[None]] = deque()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, task: Iterator[None]) -> None:
        self._waiting.append(task)

    def clear(self) -> None:
        self._waiting.clear()

    def work(self, seconds: float = SECONDS_PER_FRAME) -> None:
        deadline = time.perf_counter() + seconds
        while self._waiting and time.perf_counter() < deadline:
            try:
                next(self._waiting[0])
            except StopIteration:
                self._waiting.popleft()
