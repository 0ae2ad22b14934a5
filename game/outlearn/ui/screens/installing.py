"""Offering to install the training extra."""

import re
from collections.abc import Callable
from functools import partial

from arcade import key

from outlearn.runs import training_extra
from outlearn.runs.process import Child
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.screens.base import Screen
from outlearn.ui.widgets import Label, Panel, ProgressBar
from outlearn.ui.window import GameWindow

TITLE = "Training needs PyTorch"
PATIENCE_SECONDS = 3.0
DOWNLOADED = re.compile(r"(\d+) of about (\d+) MB")  # in run.py's lines of progress


def with_training_extra(screen: Screen, then: Callable[[], object]) -> None:
    """Do `then`: now, or after an installation that the person agrees to."""
    window, command = screen.window, training_extra.install_command()
    if training_extra.is_installed():
        then()
    elif command:
        message = f"Playing does not need it, so it is not installed yet. {training_extra.download_size()}"
        install = partial(InstallScreen, window, command, then)
        screen.ask(TITLE, message, {"Install it": lambda: window.push(install()), "Not now": None})
    else:
        screen.ask(TITLE, f"It is not installed yet. {training_extra.install_advice()}", {"Close": None})


class InstallScreen(Screen):
    def __init__(self, window: GameWindow, command: list[str], then: Callable[[], object]) -> None:
        super().__init__(window, "Installing", "the libraries for training")
        self._then, self._seconds = then, 0.0
        heading, rest = self.add(Panel(CONTENT.centered(760, 250))).rect.inset(28, 24).split_top(36, 12)
        bar, words = rest.split_top(12, 16)
        self.bar = self.add(ProgressBar(bar))
        self.heading = self.add(Label(heading, "", theme.HEADING))
        self.remark = self.add(Label(words, "", color=theme.MUTED, wrap=True))
        self.set_hints((key.ESCAPE, "Cancel"))
        self.child = Child(command)

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        self.remark.text = self.child.last_remark
        if downloaded := DOWNLOADED.search(self.remark.text):
            self.bar.value = int(downloaded[1]) / int(downloaded[2])
        if not self.child.has_exited:
            self.heading.text = "This can take a few minutes" + "." * (int(2 * self._seconds) % 4)
        elif training_extra.is_installed():
            self.window.pop()
            self._then()
        else:
            self.heading.text, self.heading.color = "The installation failed", theme.BAD
            self.bar.color = theme.BAD
            self.set_hints((key.ESCAPE, "Back"))

    def on_close(self) -> None:
        self.child.end(PATIENCE_SECONDS)  # run.py ends pip when its input closes
