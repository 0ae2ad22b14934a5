"""Where the main menu leads. The larger screens are imported when chosen, so that it opens sooner."""

from collections.abc import Callable
from functools import partial

from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.menu.stages import StagesScreen
from outlearn.ui.screens.settings import SettingsScreen
from outlearn.ui.window import GameWindow


def train(window: GameWindow) -> Screen:
    from outlearn.ui.screens.train.screen import TrainScreen

    return TrainScreen(window)


def agents(window: GameWindow) -> Screen:
    from outlearn.ui.screens.agents.screen import AgentsScreen

    return AgentsScreen(window, train=lambda: window.push(train(window)))


def pupil(window: GameWindow) -> Screen:
    from outlearn.ui.screens.coach.pupil import PupilScreen

    return PupilScreen(window)


def puzzles(window: GameWindow) -> Screen:
    from outlearn.ui.screens.coach.puzzle_list import PuzzlesScreen

    return PuzzlesScreen(window)


def recordings(window: GameWindow) -> Screen:
    from outlearn.ui.screens.recordings.library import LibraryScreen

    return LibraryScreen(window)


def lab(window: GameWindow) -> Screen:
    from outlearn.ui.screens.lab.hub import LabScreen

    return LabScreen(window)


def editor(window: GameWindow) -> Screen:
    from outlearn.ui.screens.editor.screen import EditorScreen

    return EditorScreen(window)


def own_levels(window: GameWindow) -> Screen:
    from outlearn.ui.screens.menu.own_levels import OwnLevelsScreen

    return OwnLevelsScreen(window)


DESTINATIONS: dict[str, Callable[[GameWindow], Screen]] = {
    "Play": partial(StagesScreen, mode="play"),
    "Puzzles": puzzles,
    "Your pupil": pupil,
    "Watch the AI": partial(StagesScreen, mode="watch"),
    "Train an agent": train,
    "My agents": agents,
    "Teach by playing": partial(StagesScreen, mode="record"),
    "Recordings": recordings,
    "Learning lab": lab,
    "Board editor": editor,
    "Your levels": own_levels,
    "Settings": SettingsScreen,
}
