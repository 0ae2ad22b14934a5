"""Pictures for a program that is not ours, drawn in a child process. Importing this needs no display.

OpenGL does not survive a fork, and cannot share a thread with another library's, such as pygame's.
"""

import json
from functools import lru_cache

import numpy as np

from outlearn.levels import Stage, find_stage
from outlearn.sim import Array, State
from outlearn.ui.export.pictures import Camera, Trail
from outlearn.worker import worker_that


class RemoteCamera:
    """Like a hidden `Camera`. It holds only plain data, so it can be copied."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage.id, json.dumps(stage.options)
        self._trail = Trail()

    def frame(self, record: np.void) -> Array:
        """[height, width, 3] bytes."""
        return worker_that("draws").call(_picture, *self._stage, self._trail.up_to(record))


def _picture(stage_id: str, options: str, states: State) -> Array:
    return _camera(stage_id, options).picture(states)


@lru_cache(maxsize=8)
def _camera(stage_id: str, options: str) -> Camera:
    return Camera(find_stage(stage_id, **json.loads(options)))
