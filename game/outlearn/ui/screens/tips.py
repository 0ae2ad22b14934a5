"""First-time tips. Each is shown once, and the settings remember it."""

from outlearn.ui.widgets.hud import Notes
from outlearn.ui.window import GameWindow

TIP_SECONDS = 7.0


class Tips:
    def __init__(self, window: GameWindow, notes: Notes) -> None:
        self._window, self._notes = window, notes
        self._waiting: dict[str, str] = {}
        self._seconds_left = 0.0

    def offer(self, topic: str, text: str) -> None:
        if topic not in self._window.settings.hints_seen:
            self._waiting[topic] = text

    def update(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left <= 0:
            self._notes.tip = ""
            if self._waiting:
                topic = next(iter(self._waiting))
                self._notes.tip, self._seconds_left = self._waiting.pop(topic), TIP_SECONDS
                # Saved later, with the other settings, since writing a file could cost a frame.
                self._window.settings.hints_seen.append(topic)
