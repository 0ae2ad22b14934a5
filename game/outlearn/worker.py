"""A child process that calls functions for its parent, and ends when the parent does, however that ends.

Unlike `multiprocessing`, it needs no `__main__` guard in the parent's script, and never forks.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from outlearn.errors import UserError

Answer = TypeVar("Answer")


class Worker:
    def __init__(self, job: str) -> None:
        self._job = job
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._parent = os.getpid()
        atexit.register(self.close)

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        """The child imports `function` by its name, and starts with the first call."""
        with self._lock:
            try:
                answer = self._ask((function, arguments))
            except BaseException as error:
                self.close()  # Half an answer may be left in the pipe.
                if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                    problem = f"The process that {self._job} has stopped. Run `outlearn doctor`."
                    raise UserError(problem) from error
                raise
        if isinstance(answer, UserError):
            raise answer
        return answer

    def interrupt(self) -> None:
        """Make the call that another thread is waiting for fail at once."""
        if self._lock.locked() and (process := self._process):
            process.kill()

    def _ask(self, request: tuple[Any, ...]) -> Any:
        if self._process is None or self._process.poll() is not None:
            self.close()
            # In a group of its own, Ctrl+C reaches only the parent, which may still need it.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=None if sys.platform == "win32" else 0,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        pickle.dump(pickle.dumps(request), requests)  # as bytes, so that reading it imports nothing
        requests.flush()
        return pickle.load(answers)

    def close(self) -> None:
        process, self._process = self._process, None
        if process and os.getpid() == self._parent:
            with suppress(OSError), process:  # which closes its pipes and waits for it
                process.kill()


def worker_that(job: str) -> Worker:
    """A process has one for each job, such as "draws". A forked process starts its own."""
    return _worker_of(os.getpid(), job)


@cache
def _worker_of(process_id: int, job: str) -> Worker:
    return Worker(job)


def _serve() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a parent that is told to end may have a last call to make
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints gets among the answers
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_read, args=(own_input(), requests), daemon=True).start()
    with suppress(BrokenPipeError), answers:
        while True:
            function, arguments = pickle.loads(requests.get())
            try:
                pickle.dump(function(*arguments), answers)
            except UserError as error:
                pickle.dump(error, answers)
            answers.flush()


def _read(pipe: IO[bytes], requests: SimpleQueue[Any]) -> None:
    """The system closes the pipe however the parent ends. A call may last hours, so it is not waited for."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(pipe))
    os._exit(0)


def own_input() -> IO[bytes]:
    """On Windows, a library that is loading would wait for a read of standard input to end."""
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


if __name__ == "__main__":
    _serve()
