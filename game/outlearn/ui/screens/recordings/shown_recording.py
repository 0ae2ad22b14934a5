"""A recording on show: its scene, and a moment in it that can run on or jump."""

import math
from pathlib import Path

from outlearn.levels import full_title
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import PERSON
from outlearn.recordings.playback import Playback
from outlearn.sim import TICK_SECONDS
from outlearn.ui import theme
from outlearn.ui.scenes import Figure, SceneOptions, make_scene


class ShownRecording:
    def __init__(self, path: Path, options: SceneOptions) -> None:
        self.playback = Playback(load_recording(path))
        self.summary = self.playback.recording.summary
        self.title = full_title(self.playback.stage)
        self.scene = make_scene(self.playback.stage, options)
        self.time = 0.0  # in ticks

    @property
    def ended(self) -> bool:
        return self.time >= self.playback.length

    def run(self, seconds: float) -> None:
        playback = self.playback
        self.time = min(self.time + seconds / TICK_SECONDS, playback.length)
        with playback.distrusted():
            while playback.ticks < math.ceil(round(self.time, 6)):
                self.scene.react(playback.advance(), playback.states[-1])
        self.scene.update(seconds)

    def seek(self, tick: int) -> None:
        self.playback.seek(tick)
        self.time = self.playback.ticks
        self.scene.reset()

    def figure(self, labelled: bool = True) -> Figure:
        """In the name and colour of whoever was in control at this moment."""
        theirs = self.playback.recording.in_control[max(self.playback.ticks - 1, 0)]
        name = self.summary.player if theirs else self.summary.helped or ""
        label = shown_name(name) if labelled else ""
        return Figure(self.playback.states, self.time, label, player_color(name))


def shown_name(player: str) -> str:
    return "you" if player == PERSON else player


def player_color(player: str) -> theme.Color:
    return theme.YOU if player == PERSON else theme.AI
