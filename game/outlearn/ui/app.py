"""The ways into the window. Importing this needs no display."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from outlearn.errors import UserError
from outlearn.levels import Stage

if TYPE_CHECKING:
    from outlearn.ui.screens.base import Screen
    from outlearn.ui.window import GameWindow


def menu() -> None:
    run(screen("menu.screen", "MenuScreen"))


def play(
    stage: Stage,
    ghosts: Sequence[str] | None = None,
    seed: int | None = None,
    record: bool = False,
    parameters: Mapping[str, float] | None = None,
) -> None:
    """With `ghosts` None, the player's usual ones race. With no `seed`, one is drawn."""
    run(
        screen(
            "race.play", "PlayScreen", stage, ghosts=ghosts, seed=seed, record=record, parameters=parameters
        )
    )


def watch(
    stage: Stage,
    models: Sequence[str] | None = None,
    seed: int | None = None,
    parameters: Mapping[str, float] | None = None,
) -> None:
    run(screen("watch.screen", "WatchScreen", stage, models=models, seed=seed, parameters=parameters))


def replay(path: Path) -> None:
    run(screen("recordings.replay", "ReplayScreen", path))


def lab() -> None:
    run(screen("lab", "LabScreen"))


def screen(module: str, name: str, *arguments: Any, **options: Any) -> Callable[["GameWindow"], "Screen"]:
    """A maker of the named screen, which is imported only when it is made."""
    return lambda window: getattr(import_module(f"outlearn.ui.screens.{module}"), name)(
        window, *arguments, **options
    )


def open_window() -> "GameWindow":
    with window_advice():
        from outlearn.ui.window import GameWindow

        window = GameWindow()
    gc.freeze()  # or each full collection would search the libraries too, and cost several frames
    return window


@contextmanager
def window_advice() -> Iterator[None]:
    """Without a display or OpenGL even importing Arcade fails, in a way that varies by system."""
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise UserError(
            f"Cannot open a window ({cause}). The game needs a display and OpenGL 3.3: run it on a desktop "
            "and update the graphics driver. Training and evaluation need neither."
        ) from error


def run(make_screen: Callable[["GameWindow"], "Screen"]) -> None:
    """Show a screen until it, or the window, is closed."""
    window = open_window()
    try:
        window.push(make_screen(window))
        window.run()
    finally:
        window.close_screens()
        window.close()
