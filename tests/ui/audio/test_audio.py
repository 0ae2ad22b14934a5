import itertools

import numpy as np
import pytest

from outlearn.ui.audio import Sound, sounds, speaker
from outlearn.ui.audio.speaker import HUM_HOLD_SECONDS, MAX_VOICES, SampleSource, Speaker

NAMED = {name: sound for name, sound in vars(sounds).items() if isinstance(sound, Sound)}
LOOPS = (sounds.ROLLING, sounds.MOTOR)


@pytest.mark.parametrize("name", NAMED)
def test_a_sound_is_audible_and_neither_clips_nor_clicks(name):
    samples = NAMED[name].make()
    assert 0.1 < np.abs(samples).max() <= 1
    if NAMED[name] in LOOPS:
        assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples)).max()
    else:
        assert np.abs(samples[[0, -1]]).max() < 0.01


def test_a_sound_ends_and_a_loop_does_not():
    once, endless = (SampleSource(sounds.BLIP, endless) for endless in (False, True))
    lap = bytes(once.get_audio_data(1 << 20).data)
    assert once.get_audio_data(1024) is None
    assert bytes(endless.get_audio_data(3 * len(lap)).data) == 3 * lap


def test_players_stay_bounded_and_follow_the_volume(monkeypatch):
    monkeypatch.setattr(speaker, "monotonic", itertools.count().__next__)
    loud = Speaker()
    loud.volume = 0.5
    for _ in range(300):
        loud.play(sounds.KNOCK, 0.5)
    assert [voice.volume for voice in loud.voices] == [0.25] * MAX_VOICES


def test_at_volume_zero_nothing_starts():
    muted = Speaker()
    muted.volume = 0
    muted.play(sounds.KNOCK)
    muted.hum(sounds.ROLLING, 1)
    assert not muted.voices
    assert not muted.hums


def test_a_loop_has_one_player_and_stops_when_it_is_no_longer_asked_for(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(speaker, "monotonic", lambda: now[0])
    humming = Speaker()
    for pitch in (1.0, 1.5):
        humming.hum(sounds.ROLLING, 1, pitch)
    humming.stop_stale_hums()
    assert [player.pitch for player in humming.hums.values()] == [1.5]
    now[0] += 2 * HUM_HOLD_SECONDS
    humming.stop_stale_hums()
    assert not humming.hums
