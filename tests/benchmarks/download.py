"""How soon the download's window is on screen, beside the checkout's, which takes turns with it.

python -m tests.benchmarks.download dist/Outlearn/outlearn
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import tests.ui.conftest  # noqa: F401  # starts the display

TURNS = 9


def seconds_to_a_window(command):
    began = time.perf_counter()
    with subprocess.Popen(command) as game:
        search = ["xdotool", "search", "--onlyvisible", "--name", "^Outlearn$"]
        while subprocess.run(search, capture_output=True).returncode:
            assert game.poll() is None
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        game.kill()
    time.sleep(0.3)  # for its window to go
    return seconds


def main():
    commands = {"download": sys.argv[1:], "checkout": [sys.executable, "run.py"]}
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        turns = [[seconds_to_a_window(command) for command in commands.values()] for _ in range(TURNS)]
    for name, seconds in zip(commands, zip(*turns, strict=True), strict=True):
        print(f"{name}: {median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")


if __name__ == "__main__":
    main()
