"""`outlearn trainer`, which the window starts ahead of time, so that a run need not wait for any import.

Each line of its input is JSON: {"prepare": STAGE}, {"train": [ARGUMENT, ...]} or {"stop": true}.
"""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from outlearn.cli.launch import Launch
from outlearn.errors import UserError
from outlearn.levels.opening import open_stage
from outlearn.runs.config import load_config
from outlearn.scoring.judge import prepared_tester
from outlearn.worker import own_input
from outlearn_training.session import warm_up

Request = tuple[dict[str, Any], Launch]


def serve(train: Callable[[list[str], Launch], object]) -> None:
    """Until the input closes, which also stops a run. The system closes it however the window dies."""
    requests: SimpleQueue[Request | None] = SimpleQueue()
    Thread(target=_read, args=(own_input(), requests), daemon=True).start()
    with ExitStack() as preparing:
        for request, launch in iter(requests.get, None):
            preparing.close()
            if "train" in request:
                train(request["train"], launch)
            elif requests.empty():
                with suppress(UserError):  # a run would say what is wrong
                    config = load_config(open_stage(request["prepare"]))
                    preparing.enter_context(prepared_tester(config))
                    warm_up(config)


def _read(pipe: IO[bytes], requests: SimpleQueue[Request | None]) -> None:
    run = Launch(time.monotonic())
    with suppress(OSError):
        for request in map(json.loads, pipe):
            if "stop" in request:
                run.stop.set()
                continue
            if "train" in request:
                run = Launch(time.monotonic())
            requests.put((request, run))
    run.stop.set()
    requests.put(None)
