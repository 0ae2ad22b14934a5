"""First-time tips. Each is shown once, and the settings remember it."""

from typing import TYPE_CHECKING

from outlearn.levels import find_level
from outlearn.ui.hud import Notes

if TYPE_CHECKING:
    from outlearn.ui.window import GameWindow

TIP_SECONDS = 7.0
# A level without an entry here is introduced by its own blurb.
LEVEL_TIPS = {
    "cartpole": "Drive towards the side that the pole leans to. Short taps work best.",
    "labyrinth": "Follow the painted line, and tilt back early to brake. You can also hold the mouse button.",
    "fetch": "Find the lit row of the matrix, and run to its biggest number before the stick lands.",
    "sorter": "Find the smallest number before you move. You can also hold the mouse button.",
}


class Coach:
    def __init__(self, window: "GameWindow", notes: Notes) -> None:
        self._window, self._notes = window, notes
        self._waiting: dict[str, str] = {}
        self._seconds_left = 0.0

    def offer(self, topic: str, text: str) -> None:
        if topic not in self._window.settings.hints_seen:
            self._waiting[topic] = text

    def introduce(self, level: str) -> None:
        self.offer(level, LEVEL_TIPS.get(level) or find_level(level).blurb)

    def update(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left <= 0:
            self._notes.tip = ""
            if self._waiting:
                topic = next(iter(self._waiting))
                self._notes.tip, self._seconds_left = self._waiting.pop(topic), TIP_SECONDS
                # Saved later, with the other settings, since writing a file could cost a frame.
                self._window.settings.hints_seen.append(topic)
