"""What Windows and macOS do differently to the window, injected here."""

import itertools

import pyglet
import pytest
from arcade import key
from pyglet.media.drivers.silent.adaptation import SilentAudioPlayer, SilentDriver

from outlearn.ui.audio import sounds, speaker
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.input import shortcuts
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.settings import SettingsScreen
from outlearn.ui.widgets import Button
from outlearn.ui.window.game_window import first_size


@pytest.mark.parametrize(
    ("display", "size"),
    [
        ((1920, 1080, 1.5), (1152, 648)),
        ((1920, 1080, 1.25), (1280, 720)),
        ((1920, 1080, 1), (1280, 720)),
        ((3840, 2160, 2), (1280, 720)),
        ((1024, 768, 1), (921, 518)),
    ],
)
def test_the_first_window_fits_a_scaled_display(display, size):
    assert first_size(*display) == size


def test_the_wheel_acts_where_the_pointer_is_and_small_steps_add_up(window, driver):
    window.push(screen := Screen(window))
    button, turns = screen.add(Button(CONTENT.centered(200, 50), "Here", lambda: None)), []
    button.on_scroll = turns.append
    window._wheel = 0.0
    x, y = driver.at(*button.rect.center)
    driver.send("on_mouse_motion", x, y, 0, 0)
    for _ in range(9):
        driver.send("on_mouse_scroll", 1.5 * x, 1.5 * y, 0, -0.25)
    assert turns == [-1, -1]


class Pad(pyglet.event.EventDispatcher):
    event_types = ["on_button_press"]

    def open(self):
        pass


def test_a_pad_that_sleeps_and_wakes_presses_once(window):
    window.push(screen := Screen(window))
    pad, presses = Pad(), []
    screen.ui.focus = screen.add(Button(CONTENT, "Go", lambda: presses.append("go")))
    for event in "on_connect", "on_disconnect", "on_connect":
        getattr(window.pads, event)(pad)
    pad.dispatch_event("on_button_press", pad, "a")
    window.pads.on_disconnect(pad)
    assert presses == ["go"]


def test_a_pads_button_does_nothing_once_the_last_screen_has_closed(window):
    window.push(Screen(window))
    for _ in range(2):  # before the next frame ends the game
        window.pads.on_button_press(None, "b")
    assert not window.screens


def test_sounds_are_stereo_so_that_xaudio2_leaves_their_pitch_alone():
    source = speaker.SampleSource(sounds.BLIP, endless=False)
    samples = memoryview(bytes(source.get_audio_data(400).data)).cast("h")
    assert source.audio_format.channels == 2 and len(samples) == 200
    assert samples[::2] == samples[1::2] and any(samples)


def test_unplugging_the_last_speaker_brings_silence(monkeypatch):
    def gone(*_):
        raise AttributeError("'NoneType' object has no attribute 'volume'")

    monkeypatch.setattr(speaker, "monotonic", itertools.count().__next__)
    monkeypatch.setattr(pyglet.media, "get_audio_driver", lambda driver=SilentDriver(): driver)  # noqa: B008
    playing = speaker.Speaker()
    playing.hum(sounds.ROLLING, 1)
    hum = playing.hums[sounds.ROLLING]
    with monkeypatch.context() as unplugged:
        unplugged.setattr(SilentDriver, "create_audio_player", gone)
        for name in "set_volume", "delete":
            unplugged.setattr(SilentAudioPlayer, name, gone)
        playing.hum(sounds.ROLLING, 0.5)
        for _ in range(speaker.MAX_VOICES + 1):
            playing.play(sounds.KNOCK)
        playing.stop_stale_hums()
    assert not playing.hums and not hum.playing


def test_a_key_that_macos_cannot_name_is_ignored_even_while_rebinding(window, driver):
    window.push(screen := SettingsScreen(window))
    before = dict(window.settings.keys)
    screen._listen("restart")
    driver.press(None)
    driver.frames()
    assert window.settings.keys == before and not driver.errors


def test_whatever_is_pending_is_saved_before_cmd_q_can_end_the_process(window, driver):
    window.push(Screen(window))
    saved = []
    window.tasks.add(map(saved.append, ["result"]))
    window.settings.volume = 0.3
    driver.send("on_key_press", key.LCOMMAND, key.MOD_COMMAND)
    window.load_user_data()
    assert (saved, window.settings.volume) == (["result"], 0.3)


def test_the_delete_key_of_a_mac_deletes(window, driver):
    window.push(screen := Screen(window))
    deleted = []
    screen.set_hints((shortcuts.DELETE, "Delete", lambda: deleted.append(True)))
    driver.press(key.BACKSPACE)
    assert deleted
