"""Pictures for a program that is not ours, drawn in a child process. Importing this needs no display.

OpenGL does not survive a fork, and cannot share a thread with another library's, such as pygame's.
"""

import atexit
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np

from outlearn.errors import UserError
from outlearn.levels import Stage, find_stage
from outlearn.sim import Array, State
from outlearn.ui.export.pictures import Camera, Trail


class RemoteCamera:
    """Like a hidden `Camera`. It holds only plain data, so it can be copied."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage.id, json.dumps(stage.options)
        self._trail = Trail()

    def frame(self, record: np.void) -> Array:
        """[height, width, 3] bytes."""
        return _child_of(os.getpid()).draw(*self._stage, self._trail.up_to(record))


class _Child:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._parent = os.getpid()
        atexit.register(self._stop)

    def draw(self, stage_id: str, options: str, states: State) -> Array:
        with self._lock:
            try:
                answer = self._ask((stage_id, options, states))
            except BaseException as error:
                self._stop()  # Half an answer may be left in the pipe.
                if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                    raise UserError("The process that draws has stopped. Run `outlearn doctor`.") from error
                raise
        if isinstance(answer, UserError):
            raise answer
        return answer

    def _ask(self, request: tuple[str, str, State]) -> Array | UserError:
        if self._process is None:
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        pickle.dump(request, requests)
        requests.flush()
        return pickle.load(answers)

    def _stop(self) -> None:
        if self._process and os.getpid() == self._parent:
            with suppress(OSError), self._process:  # which closes its pipes and waits for it
                self._process.kill()
            self._process = None


@cache
def _child_of(process_id: int) -> _Child:
    """All of a process's cameras share a child, and a forked process starts one of its own."""
    return _Child()


@lru_cache(maxsize=8)
def _camera(stage_id: str, options: str) -> Camera:
    return Camera(find_stage(stage_id, **json.loads(options)))


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, whose end closes the pipe.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a driver prints gets among the answers
    with suppress(EOFError, BrokenPipeError), answers:
        while True:
            stage_id, options, states = pickle.load(sys.stdin.buffer)
            try:
                pickle.dump(_camera(stage_id, options).picture(states), answers)
            except UserError as error:
                pickle.dump(error, answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
