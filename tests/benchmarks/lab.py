"""Frame times and learning speed with the grid world flat out: `python -m tests.benchmarks.lab`."""

import os
import tempfile

import numpy as np

from tests.benchmarks.frames import FRAME_SECONDS, Driver, frame  # starts the display

# isort: split
from outlearn.lab.pace import SPEEDS
from outlearn.lab.stories import CLIFF_EDGE, CURIOSITY, DAYDREAMS, SHORTEST_WAY
from outlearn.ui.app import open_window
from outlearn.ui.screens.lab.grid_screen import GridScreen

FRAMES = 120


def main():
    driver = Driver(open_window())
    print("| story | median frame, ms | 99th percentile | CPU, ms | episodes/s |\n|" + " --- |" * 5)
    for story in (SHORTEST_WAY, CURIOSITY, CLIFF_EDGE, DAYDREAMS):
        screen = GridScreen(driver.window, story)
        screen.pace.speed = SPEEDS[-1]
        driver.window.push(screen)
        driver.frames()
        clock, cpu = np.array([frame(driver) for _ in range(FRAMES)]).T
        seconds = np.maximum(clock / 1000, FRAME_SECONDS).sum()
        print(
            f"| {story.title} | {np.median(clock):.1f} | {np.percentile(clock, 99):.1f} | "
            f"{np.median(cpu):.1f} | {screen.learner.episodes / seconds:,.0f} |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        main()
