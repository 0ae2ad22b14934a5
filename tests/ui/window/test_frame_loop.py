"""The real command with its own frame loop and clock, played through the X server."""

import shutil
import subprocess
import sys
import time

import pytest

from outlearn.recordings.format import load_recording
from outlearn.recordings.library import list_recordings
from outlearn.recordings.playback import verify_recording

pytestmark = pytest.mark.skipif(not shutil.which("xdotool"), reason="xdotool is not installed")
PATIENCE_SECONDS = 60  # only so that a hang fails


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.split()


def windows():
    return set(xdotool("search", "--onlyvisible", "--name", "^Outlearn$"))


def wait_for(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "The game did not get there."
        meanwhile()
        time.sleep(0.1)
    return result


@pytest.fixture
def start():
    """Runs the command, and gives its window the keyboard."""
    games = []

    def run(*arguments):
        others = windows()
        command = [sys.executable, "-m", "outlearn", *map(str, arguments)]
        games.append(game := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        wait_for(lambda: windows() - others or game.poll() is not None)
        assert game.poll() is None, game.stderr.read()
        xdotool("windowfocus", "--sync", *(windows() - others))
        return game

    yield run
    xdotool("keyup", "Right")
    for game in games:
        game.kill()
        game.communicate()


def leave(game, *keys):
    wait_for(lambda: game.poll() is not None, lambda: xdotool("key", "--delay", "150", *keys))
    errors = game.stderr.read()
    assert game.returncode == 0 and "Traceback" not in errors, errors


def test_a_round_is_played_saved_and_replayed_to_a_clean_exit(start):
    game = start("record", "cartpole/balance", "--seed", 1)
    xdotool("keydown", "Right")
    wait_for(lambda: list_recordings().entries, lambda: xdotool("keyup", "Right", "keydown", "Right"))
    xdotool("keyup", "Right")
    leave(game, "Escape", "Up", "Return")  # the pause menu's last button

    path = list_recordings().entries[-1].path
    recording = load_recording(path)
    assert recording.summary.player == "person" and not recording.summary.success
    assert recording.state_fields["x"][-1] > recording.state_fields["x"][0] + 0.5
    assert verify_recording(path).status == "ok"
    leave(start("replay", path), "Escape")
