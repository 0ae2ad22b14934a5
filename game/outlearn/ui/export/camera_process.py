"""Pictures for a program that is not ours, drawn in a child process. Importing this needs no display.

OpenGL does not survive a fork, and cannot share a thread with another library's, such as pygame's.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from outlearn.levels import Stage
from outlearn.levels.portable import PortableStage
from outlearn.levels.simple.drawing import find_drawing
from outlearn.sim import Array, State
from outlearn.ui.export.pictures import Camera, Trail
from outlearn.worker import worker_that


class RemoteCamera:
    """Like a hidden `Camera`. It holds only plain data, so it can be copied."""

    def __init__(self, stage: Stage) -> None:
        self._stage = PortableStage.of(replace(stage, code=None))
        self._trail = Trail()
        self._is_simple = stage.is_simple

    def frame(self, record: np.void) -> Array:
        """[height, width, 3] bytes."""
        states = self._trail.up_to(record)
        drawings = list(map(find_drawing, set(states["drawing"].tolist()))) if self._is_simple else []
        return worker_that("draws").call(_picture, self._stage, states, drawings)


def _picture(stage: PortableStage, states: State, drawings: object) -> Array:
    """`drawings` can be found by their keys while this holds them."""
    return _camera(stage).picture(states)


@lru_cache(maxsize=8)
def _camera(stage: PortableStage) -> Camera:
    return Camera(stage.open())
