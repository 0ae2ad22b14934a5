"""Keeps a screen in step with the file of a person's own level."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from outlearn.campaign.plan import plan_race
from outlearn.campaign.race import DEFAULT_GHOSTS
from outlearn.levels import Stage
from outlearn.levels.opening import open_stage
from outlearn.ui import theme
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Page

LOOK_SECONDS = 0.2


class LevelFile:
    """After each save, `reopen` makes the screen anew. If the file has a mistake, the old level stays."""

    def __init__(
        self, window: GameWindow, screen: Page, stage: Stage, reopen: Callable[[Stage], Page]
    ) -> None:
        self._window, self._screen, self._path, self._reopen = window, screen, stage.path, reopen
        self._read_at = self._seen_at = stage.read_at
        self._look_in = 0.0

    def reload_if_saved(self, seconds: float) -> bool:
        """Returns whether another screen has taken this one's place."""
        self._look_in -= seconds
        if self._path is None or self._look_in > 0:
            return False
        self._look_in, before = LOOK_SECONDS, self._seen_at
        with suppress(OSError):  # some editors take the file away as they save it
            self._seen_at = self._path.stat().st_mtime
        # A save may take several writes, so the file must have stood still since the last look.
        if self._seen_at != before or self._seen_at == self._read_at:
            return False
        self._read_at = self._seen_at
        reopened = self._reopen(open_stage(self._path))
        while self._window.top is not self._screen:  # such as its result
            self._window.pop()
        self._window.replace(reopened)
        self._window.toast(f"Reloaded {self._path.name}.", theme.GOOD)
        return True

    def still_fitting(self, models: Sequence[str], stage: Stage) -> list[str]:
        """Without those that the edit has left behind, each of which gets a message."""
        fitting = []
        for model in models:
            with self._window.reporting():
                if model not in DEFAULT_GHOSTS:
                    plan_race(stage, [model])
                fitting.append(model)
        return fitting
