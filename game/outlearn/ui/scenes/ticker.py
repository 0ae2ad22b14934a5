"""Turns frames into ticks, so that neither the frame rate nor the game speed changes a result."""

from outlearn.sim import TICK_SECONDS


class Ticker:
    def __init__(self) -> None:
        self.between = 0.0  # how far the picture is from the last tick but one to the last

    def due(self, seconds: float) -> int:
        ticks, self.between = divmod(self.between + seconds / TICK_SECONDS, 1)
        return int(ticks)
