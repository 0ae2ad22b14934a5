"""What a model with memory carries from one decision to the next, in each arena of one world."""

import numpy as np

from outlearn.sim import Array, State

MEMORY, NEXT_MEMORY = "memory", "next_memory"  # the ONNX file's input and output


class ArenaMemories:
    """It goes by each arena's seed and clock, so nobody has to say that a round has begun."""

    def __init__(self, arenas: int, width: int, period: int) -> None:
        self.following = np.zeros((arenas, width), np.float32)  # what the last decision left
        self._used = self.following.copy()
        self._period = period
        self._seeds, self._ticks = np.zeros(arenas, np.uint64), np.zeros(arenas, int)

    def recall(self, state: State) -> Array:
        """For the decision that is due. Being asked twice for one changes nothing."""
        seeds, ticks = state["seed"].copy(), state["tick"].copy()
        is_later = ticks // self._period > self._ticks // self._period
        goes_on = (seeds == self._seeds) & (ticks >= self._ticks) & (ticks > 0)
        self._used = np.where(goes_on[:, None], np.where(is_later[:, None], self.following, self._used), 0)
        self._seeds, self._ticks = seeds, ticks
        return self._used
