"""A recording on show, which can run on or jump."""

from collections.abc import Callable
from pathlib import Path

from outlearn.levels import full_title
from outlearn.players.names import PERSON
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import Summary
from outlearn.recordings.playback import Playback
from outlearn.ui import theme
from outlearn.ui.scenes import SceneOptions
from outlearn.ui.scenes.runner import Participant, SceneRunner
from outlearn.ui.words import capitalized, name_words, physics_words, stage_spec


class ShownRecording(SceneRunner):
    """Its figure has the name and colour of whoever was in control at the moment on show."""

    def __init__(self, path: Path, options: Callable[[], SceneOptions], *, labelled: bool = True) -> None:
        self.playback = Playback(load_recording(path))
        super().__init__(self.playback.stage, options, self._name_player)
        self.summary = self.playback.recording.summary
        self.title = full_title(self.playback.stage)
        self._labelled = labelled
        self.seek(0)

    def seek(self, tick: int) -> None:
        self.playback.seek(tick)
        self.jump(self.playback.ticks)
        self._name_player()

    def _name_player(self) -> None:
        theirs = self.playback.recording.in_control[max(self.ticks - 1, 0)]
        name = self.summary.player if theirs else self.summary.helped or ""
        label = name_words(name) if self._labelled else ""
        self.participants = [Participant(self.playback, label, player_color(name))]


def physics_of(summary: Summary) -> str:
    """Empty for the stage's own physics."""
    if not (summary.physics or summary.retuned):
        return ""
    phrases = [physics_words(stage_spec(summary.stage), summary.physics)] if summary.physics else []
    if summary.retuned:
        phrases.append("physics changed midway")
    return capitalized(", ".join(phrases))


def player_color(player: str) -> theme.Color:
    return theme.YOU if player == PERSON else theme.AI
