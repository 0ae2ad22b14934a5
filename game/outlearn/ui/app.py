"""The ways into the window. Screens are imported once it is open, so importing this needs no display."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from outlearn.ui.devices import window_advice

if TYPE_CHECKING:
    from outlearn.campaign.plan import RacePlan
    from outlearn.coaching.final import Final
    from outlearn.ui.window import GameWindow


def menu() -> None:
    with _running() as window:
        from outlearn.ui.screens.menu.screen import MenuScreen

        window.push(MenuScreen(window))


def play(plan: "RacePlan", ghosts: Sequence[str] | None = None, *, record: bool = False) -> None:
    with _running() as window:
        from outlearn.ui.screens.race.play import PlayScreen

        window.push(PlayScreen(window, plan.stage, ghosts, plan.seed, record, plan.parameters))


def watch(plan: "RacePlan", models: Sequence[str] | None = None) -> None:
    with _running() as window:
        from outlearn.ui.screens.watch.screen import WatchScreen

        window.push(WatchScreen(window, plan.stage, models, plan.seed, plan.parameters))


def replay(path: Path) -> None:
    with _running() as window:
        from outlearn.ui.screens.recordings.replay import ReplayScreen

        window.push(ReplayScreen(window, path))


def lab() -> None:
    with _running() as window:
        from outlearn.ui.screens.lab.hub import LabScreen

        window.push(LabScreen(window))


def coach(puzzle: str | None) -> None:
    """The list of puzzles, and over it any that is named."""
    with _running() as window:
        from outlearn.ui.screens.coach.puzzle import open_puzzle
        from outlearn.ui.screens.coach.puzzle_list import PuzzlesScreen

        window.push(screen := PuzzlesScreen(window))
        if puzzle:
            open_puzzle(screen, puzzle)


def final(leaders: "Final") -> None:
    with _running() as window:
        from outlearn.ui.screens.final import FinalScreen

        window.push(FinalScreen(window, leaders))


def open_window() -> "GameWindow":
    with window_advice():
        from outlearn.ui.window import GameWindow

        window = GameWindow(_open_file)
    gc.freeze()  # or each full collection would search the libraries too, and cost several frames
    return window


@contextmanager
def _running() -> Iterator["GameWindow"]:
    """A window to push the first screen on, which then runs until it is closed."""
    window = open_window()
    try:
        yield window
        window.run()
    finally:
        window.close_screens()
        window.close()


def _open_file(window: "GameWindow", path: Path) -> None:
    from outlearn.ui.screens.file_drops import open_file

    open_file(window, path)
