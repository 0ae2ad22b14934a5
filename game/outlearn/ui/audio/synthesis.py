"""The few building blocks from which every sound is made."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from outlearn.sim import Array

SAMPLE_RATE = 22_050  # Hz
ATTACK_SECONDS = 0.003
MIDDLE_C = 261.63  # Hz


@dataclass(frozen=True, eq=False)
class Sound:
    """Mono samples from -1 to 1, which are not made until they are first heard."""

    make: Callable[[], Array]


def hertz(semitones: float) -> float:
    """The pitch that many semitones above middle C."""
    return float(MIDDLE_C * 2 ** (semitones / 12))


def fade(samples: Array) -> Array:
    """Strike, then die away to silence, with no click at either end."""
    share = np.linspace(0, 1, len(samples))
    attack = np.minimum(np.arange(len(samples)) / (ATTACK_SECONDS * SAMPLE_RATE), 1)
    return np.asarray(samples * attack * np.exp(-4 * share) * (1 - share))


def tone(
    pitch: float, seconds: float, overtones: tuple[float, ...] = (0.3, 0.1), glide: float = 1.0
) -> Array:
    """A struck note of `pitch` Hz, which slides to `glide` times that."""
    pitches = np.geomspace(pitch, pitch * glide, int(seconds * SAMPLE_RATE))
    phase = 2 * np.pi * np.cumsum(pitches) / SAMPLE_RATE
    loudness = np.array([1.0, *overtones])
    partials = np.sin(np.arange(1, len(loudness) + 1)[:, None] * phase, dtype=np.float32)
    return fade(loudness @ partials / loudness.sum())


def noise(seconds: float, pitch: float, octaves: float = 1.0) -> Array:
    """A band of noise round `pitch` Hz. It is made from its spectrum, so it loops without a seam."""
    count = int(seconds * SAMPLE_RATE)
    frequencies = np.maximum(np.fft.rfftfreq(count, 1 / SAMPLE_RATE), 1.0)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(frequencies)))
    samples = np.fft.irfft(np.exp(-((np.log2(frequencies / pitch) / octaves) ** 2)) * phases, count)
    return np.asarray(samples / np.abs(samples).max())


def swell(samples: Array) -> Array:
    """Rise from silence, and fall back to it."""
    return np.asarray(samples * np.hanning(len(samples)) ** 2)


def together(*parts: tuple[float, Array], peak: float = 0.8) -> Array:
    """A mix of (start in seconds, samples), scaled to `peak`."""
    starts = [int(start * SAMPLE_RATE) for start, _ in parts]
    total = np.zeros(max(start + len(samples) for start, (_, samples) in zip(starts, parts, strict=True)))
    for start, (_, samples) in zip(starts, parts, strict=True):
        total[start : start + len(samples)] += samples
    return np.asarray(total * peak / np.abs(total).max())


def tune(*semitones: float, gap: float, ring: float, peak: float = 0.6) -> Array:
    """Notes `gap` seconds apart, each ringing for `ring` seconds."""
    return together(*((i * gap, tone(hertz(note), ring)) for i, note in enumerate(semitones)), peak=peak)
