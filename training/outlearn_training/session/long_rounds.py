"""Keeps a round that takes long, as one with a huge buffer does, from holding up reports and limits."""

import time
from collections.abc import Callable

from torch.optim.optimizer import register_optimizer_step_post_hook

from outlearn_training.methods.base import Method
from outlearn_training.progress import Progress

LONG_SECONDS = 1.0  # a shorter round is always finished
CHECK_SECONDS = 0.25


class _CutShortError(Exception):
    pass


def advance_watched(method: Method, may_go_on: Callable[[float], bool]) -> Progress | None:
    """One round, or None if `may_go_on` ended it. That is given the round's seconds, once they are many."""
    began = time.perf_counter()
    next_check = began + LONG_SECONDS

    def check(*_: object) -> None:
        nonlocal next_check
        now = time.perf_counter()
        if now >= next_check:
            next_check = now + CHECK_SECONDS
            if not may_go_on(now - began):
                raise _CutShortError

    method.call_while_playing(check)
    try:
        with register_optimizer_step_post_hook(check):
            return method.advance()
    except _CutShortError:
        method.steps = method.steps_played
        return None
