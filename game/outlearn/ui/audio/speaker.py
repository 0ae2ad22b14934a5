"""Plays sounds through a bounded number of players. With no device, pyglet's silent driver takes them."""

from collections import deque
from contextlib import suppress
from functools import lru_cache
from time import monotonic

import numpy as np
import pyglet
from pyglet.media import Player, StreamingSource
from pyglet.media.codecs.base import AudioData, AudioFormat

from outlearn.sim import Array
from outlearn.ui.audio.synthesis import SAMPLE_RATE, Sound

MAX_VOICES = 10
REPEAT_GAP_SECONDS = 0.05  # the same sound again within this is dropped
HUM_HOLD_SECONDS = 0.15
INAUDIBLE = 0.01
CHANNELS = 2  # XAudio2 places a mono source in space, and keeps resetting its pitch to do so
UNPLUGGED = AttributeError, ValueError, OSError  # how pyglet fails on Windows once the last speaker is gone


@lru_cache(maxsize=128)
def _samples(sound: Sound) -> Array:
    return np.asarray(np.clip(sound.make(), -1, 1) * 32767, "<i2")


class SampleSource(StreamingSource):
    """A looping player stops and seeks at each lap, which is heard, so a loop is a source with no end."""

    def __init__(self, sound: Sound, endless: bool) -> None:
        self.audio_format = AudioFormat(CHANNELS, 16, SAMPLE_RATE)  # type: ignore[assignment]
        self._samples, self._endless, self._offset = _samples(sound), endless, 0

    def seek(self, timestamp: float) -> None:
        self._offset = int(timestamp * SAMPLE_RATE)

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData | None:
        start, end = self._offset, self._offset + int(num_bytes) // (2 * CHANNELS)
        self._offset = end if self._endless else min(end, len(self._samples))
        chunk = self._samples.take(np.arange(start, self._offset), mode="wrap")
        if not len(chunk):
            return None
        content = chunk.repeat(CHANNELS).tobytes()
        return AudioData(content, len(content), start / SAMPLE_RATE, len(chunk) / SAMPLE_RATE)


class Speaker:
    def __init__(self) -> None:
        self.volume = 1.0  # from 0 to 1
        self.voices: deque[Player] = deque()
        self.hums: dict[Sound, Player] = {}
        self._last_asked: dict[Sound, float] = {}

    def play(self, sound: Sound, volume: float = 1.0, pitch: float = 1.0) -> None:
        now = monotonic()
        if (
            volume * self.volume < INAUDIBLE
            or now < self._last_asked.get(sound, -np.inf) + REPEAT_GAP_SECONDS
        ):
            return
        self._last_asked[sound] = now
        if len(self.voices) == MAX_VOICES:
            _end(self.voices.popleft())
        self.voices.append(self._start(SampleSource(sound, endless=False), volume, pitch))

    def hum(self, sound: Sound, volume: float, pitch: float = 1.0) -> None:
        """Keep a loop going. Call it every tick: the loop stops by itself when the calls do."""
        if volume * self.volume < INAUDIBLE:
            return
        self._last_asked[sound] = monotonic()
        if sound in self.hums:
            self._tune(self.hums[sound], volume, pitch)
            return
        if not self.hums:
            pyglet.clock.schedule_interval(self.stop_stale_hums, HUM_HOLD_SECONDS / 3)
        self.hums[sound] = self._start(SampleSource(sound, endless=True), volume, pitch)

    def _start(self, source: SampleSource, volume: float, pitch: float) -> Player:
        player = Player()
        self._tune(player, volume, pitch)
        player.queue(source)
        with suppress(*UNPLUGGED):
            player.play()
        return player

    def _tune(self, player: Player, volume: float, pitch: float) -> None:
        with suppress(*UNPLUGGED):
            player.volume, player.pitch = min(volume, 1.0) * self.volume, pitch

    def stop_stale_hums(self, _seconds: float = 0.0) -> None:
        stale = monotonic() - HUM_HOLD_SECONDS
        for sound in [sound for sound in self.hums if self._last_asked[sound] < stale]:
            _end(self.hums.pop(sound))
        if not self.hums:
            pyglet.clock.unschedule(self.stop_stale_hums)


def _end(player: Player) -> None:
    with suppress(*UNPLUGGED):
        player.pause()  # or a new speaker would bring it back
        player.delete()
