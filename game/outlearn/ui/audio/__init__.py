"""Synthesised sounds, and the one speaker that plays them: `SPEAKER.play(sounds.BLIP)`."""

from outlearn.ui.audio import sounds
from outlearn.ui.audio.speaker import Speaker
from outlearn.ui.audio.synthesis import Sound

__all__ = ["SPEAKER", "Sound", "sounds"]

SPEAKER = Speaker()
