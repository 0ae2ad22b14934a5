"""Times the window on software OpenGL at 1280 × 720.

python -m tests.benchmarks.frames [frames|start|restart|train|memory ...] [--only WORDS] [--frames N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.ui.conftest import Driver  # starts the display, so it comes before Arcade

# isort: split
from arcade import key

from outlearn.cli.output import print_table
from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run
from outlearn.ui.app import open_window
from outlearn.ui.screens.agents.timeline import TimelineScreen
from outlearn.ui.screens.live.screen import LiveScreen
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.train.screen import TrainScreen
from tests.ui.tour import busiest_stages, race, show, tour

FRAME_SECONDS = 1 / 60
OPENING_FRAMES = 3  # timed apart, as the time that a screen takes to open
EMPTY_WINDOW = """
import arcade, os
window = arcade.Window(1280, 720)
window.clear(); window.flip(); window.ctx.finish(); os._exit(0)
"""
FIRST_MENU_FRAME = """
import os, sys
from outlearn.cli import main
from outlearn.ui.window import GameWindow
flip = GameWindow.flip
GameWindow.flip = lambda window: (flip(window), window.ctx.finish(), os._exit(0))
main([])
sys.exit(1)
"""


def timed(work):
    """Milliseconds: by the clock, and of CPU over all threads."""
    began = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - began[0]), 1000 * (time.process_time() - began[1])


def frame(driver):
    """Times one whole frame, up to its being on the display."""

    def work():
        driver.send("on_update", FRAME_SECONDS)
        driver.send("on_draw")
        driver.window.flip()
        driver.window.ctx.finish()

    return timed(work)


def live_training(driver):
    live = show(driver, LiveScreen, load_config(find_stage("sorter/5")), Run("timed"))
    while not live.trainer.points and not live.trainer.ending:
        time.sleep(0.1)
        driver.frames()


def time_frames(driver, options):
    sights = tour(busiest_stages()) | {
        "live training": live_training,
        "timeline": lambda driver: show(driver, TimelineScreen, Run("timed")),
    }
    rows = []
    for name, visit in sights.items():
        if options.only in name:
            visit(driver)
            opening = sum(frame(driver)[0] for _ in range(OPENING_FRAMES))
            clock, cpu = np.array([frame(driver) for _ in range(options.frames)]).T
            figures = (
                np.median(clock),
                np.percentile(clock, 99),
                np.median(cpu),
                np.percentile(cpu, 99),
                opening,
            )
            rows.append([name, *(f"{figure:.1f}" for figure in figures)])
            driver.window.close_screens()
    print_table(["screen (ms)", "median", "p99 (target 16.7)", "CPU median", "CPU p99", "opening"], rows)


def time_start(driver, options):
    def once(program):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], check=True)
        return time.perf_counter() - began

    pairs = [(once(EMPTY_WINDOW), once(FIRST_MENU_FRAME)) for _ in range(3)]
    empty, menu = map(statistics.median, zip(*pairs, strict=True))
    print(f"First frame: {menu:.2f} s, {menu / empty:.1f} times an empty window's {empty:.2f} s (target 3)")


def time_restart(driver, options):
    rows = []
    for stage in [*busiest_stages(), find_stage("labyrinth/random")]:
        race(driver, stage)
        times = []
        for _ in range(10):
            driver.press(key.ENTER)
            driver.frames(30)
            times.append(timed(lambda: (driver.press(key.R), frame(driver))))
        clock, cpu = np.array(times).T
        rows.append([stage.id, *(f"{figure:.1f}" for figure in (np.median(clock), clock.max(), cpu.max()))])
        driver.window.close_screens()
    print_table(["key to frame on restart (ms)", "median", "worst (target 100)", "CPU worst"], rows)


def paced_frames(driver, until):
    """At 60 a second, as in the game, which leaves the trainer its share of the cores."""
    times = []
    while not until():
        times.append(frame(driver)[0])
        time.sleep(max(FRAME_SECONDS - times[-1] / 1000, 0))
    return times


def after(seconds):
    deadline = time.perf_counter() + seconds
    return lambda: time.perf_counter() > deadline


def time_one_start(driver):
    """Seconds until the arenas play a model that has learned something and the chart has begun; frames."""
    began = time.perf_counter()
    driver.press(key.T)
    live = driver.window.top

    def is_learning():
        assert not live.trainer.failure, live.trainer.failure
        has_chart = any(point.steps for point in live.trainer.points)
        return has_chart and live.arenas.player and live.arenas.player.card.steps

    times = paced_frames(driver, is_learning)
    seconds = time.perf_counter() - began
    times += paced_frames(driver, after(4))
    live.trainer.stop()
    paced_frames(driver, lambda: live.trainer.ending)
    driver.window.pop()
    return seconds, times[OPENING_FRAMES:]


def time_train(driver, options):
    rows = []
    for stage_id in "cartpole/balance", "labyrinth/random", "sorter/20", "fetch/park":
        if options.only in stage_id:
            show(driver, TrainScreen, find_stage(stage_id))
            paced_frames(driver, after(4))
            (first, times), (second, more_times) = time_one_start(driver), time_one_start(driver)
            frames = np.percentile(times + more_times, (50, 99))
            rows.append([stage_id, f"{first:.2f}", f"{second:.2f}", *(f"{each:.1f}" for each in frames)])
            driver.window.close_screens()
    print_table(["Start to learning (s, target 1)", "first", "second", "median frame (ms)", "p99"], rows)


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def measure_memory():
    """Ten minutes of races against three ghosts, on new seeds. One frame in twelve is drawn."""
    driver, stages, readings = Driver(open_window()), busiest_stages(), []
    show(driver, MenuScreen)
    for _ in range(10):
        for stage in stages:
            race(driver, stage)
            driver.press(key.N, key.ENTER)
            for _ in range(300 // len(stages)):
                driver.frames(4, 3 * FRAME_SECONDS)
                if len(driver.window.screens) > 2:
                    driver.press(key.N, key.ENTER)
            driver.window.pop()
        readings.append(f"{megabytes():.0f}")
    print(f"Memory after each of ten simulated minutes (target 400 MB, flat): {' '.join(readings)} MB")


def main():
    parts = {"frames": time_frames, "start": time_start, "restart": time_restart, "train": time_train}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*parts, "memory"])
    parser.add_argument("--only", default="", help="only the screens whose names hold these words")
    parser.add_argument("--frames", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        if options.parts == ["memory"]:
            return measure_memory()
        driver = Driver(open_window())
        print(driver.window.ctx.info.RENDERER)
        for name, part in parts.items():
            if name in options.parts:
                part(driver, options)
    if "memory" in options.parts:  # in a process that has seen no other screen
        subprocess.run([sys.executable, "-m", __spec__.name, "memory"], check=True)
    return None


if __name__ == "__main__":
    main()
