"""Keeps a screen in step with the file of a person's own level."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from outlearn.levels import Stage
from outlearn.levels.stage_files import open_stage

LOOK_SECONDS = 0.2


class LevelFile:
    """`reopen` gets the stage anew after each save. If that fails, the level goes on as it was."""

    def __init__(self, path: Path, read_at: float, reopen: Callable[[Stage], object]) -> None:
        self._path, self._reopen = path, reopen
        self._read_at = self._seen_at = read_at
        self._look_in = 0.0

    def update(self, seconds: float) -> None:
        self._look_in -= seconds
        if self._look_in > 0:
            return
        self._look_in = LOOK_SECONDS
        with suppress(OSError):  # some editors take the file away as they save it
            edited, before = self._path.stat().st_mtime, self._seen_at
            self._seen_at = edited
            # A save may take several writes, so it must have stood still since the last look.
            if edited == before != self._read_at:
                self._read_at = edited
                self._reopen(open_stage(self._path))
