"""The sounds that screens and scenes share. A scene may define more of its own."""

from functools import cache

from outlearn.ui.audio.synthesis import Sound, fade, hertz, noise, swell, together, tone, tune

MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)  # semitones
LOWEST_NOTE = -5  # semitones from middle C

BLIP = Sound(lambda: 0.25 * tone(hertz(19), 0.06))
SELECT = Sound(lambda: tune(12, 19, gap=0.05, ring=0.16, peak=0.4))
BACK = Sound(lambda: tune(14, 7, gap=0.05, ring=0.14, peak=0.35))
COUNTDOWN = Sound(lambda: 0.5 * tone(hertz(7), 0.25))
GO = Sound(lambda: tune(19, 31, gap=0.0, ring=0.6))
VICTORY = Sound(lambda: tune(7, 12, 16, 19, 16, 19, 24, gap=0.09, ring=0.9, peak=0.7))
LOSS = Sound(lambda: tune(3, 2, -2, -5, gap=0.15, ring=0.55, peak=0.5))
MEDAL = Sound(lambda: tune(24, 28, 31, 36, gap=0.06, ring=0.7, peak=0.45))
BUZZ = Sound(lambda: 0.7 * tone(hertz(-15), 0.45, overtones=(0.8, 0.7, 0.5, 0.4, 0.3), glide=0.8))
KNOCK = Sound(lambda: together((0, tone(430, 0.07, (0.2, 0.4), 0.8)), (0, fade(noise(0.03, 2200)))))
THUD = Sound(lambda: together((0, tone(130, 0.22, glide=0.5)), (0, 0.5 * fade(noise(0.1, 400)))))
WHOOSH = Sound(lambda: 0.8 * swell(noise(0.8, 700)))

# Loops, for Speaker.hum.
ROLLING = Sound(lambda: together((0, noise(1.5, 170, 0.7)), (0, 0.3 * noise(1.5, 800))))
MOTOR = Sound(lambda: together((0, noise(1.0, 110, 0.05)), (0, 0.5 * noise(1.0, 330, 0.5)), peak=0.6))


@cache
def note(step: int) -> Sound:
    """A bell, `step` notes up a major scale: for things collected in order."""
    octave, degree = divmod(step, len(MAJOR_SCALE))
    pitch = hertz(LOWEST_NOTE + 12 * octave + MAJOR_SCALE[degree])
    return Sound(lambda: 0.7 * tone(pitch, 0.7, overtones=(0.5, 0.1, 0.2)))
