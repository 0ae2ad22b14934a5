"""What drawing a scene costs at 1280 x 720, beside Arcade drawing one sprite that fills the window.

python -m tests.benchmarks.scenes [--cpu]    (--cpu counts CPU time over all threads instead of the clock)
"""

import sys
import time

import numpy as np

from outlearn.levels import find_stage
from outlearn.players import opponents
from outlearn.runs.models import load_player
from tests.ui import conftest  # noqa: F401  (starts a virtual display)

STAGES = ("cartpole/storm", "labyrinth/08", "sorter/20", "fetch/park")
FRAMES = 100
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter


def report(window, name, draw, frames=FRAMES):
    spent = []
    for frame in range(frames + 1):
        started = clock()
        draw(frame)
        window.ctx.finish()
        spent.append(1000 * (clock() - started))
    median, worst = np.percentile(spent[1:], (50, 99))
    print(f"{name:44} first {spent[0]:6.1f} ms   median {median:5.1f} ms   99th percentile {worst:5.1f} ms")


def report_painting(window, name, paint, frames=FRAMES):
    from outlearn.ui.graphics import painting
    from outlearn.ui.graphics.layout import FULL

    def draw(frame):
        with painting(FULL, (0, 0, *window.size)) as painter:
            paint(painter, frame)

    report(window, name, draw, frames)


def measure(window, stage):
    from outlearn.ui import theme
    from outlearn.ui.graphics.layout import Rect
    from outlearn.ui.inspector import Inspector
    from outlearn.ui.scenes import Figure, make_scene

    player = load_player("champion" if "champion" in opponents(stage) else "scripted", stage)
    run, scene = stage.attempt(0), make_scene(stage)
    run.finish(player)
    inspector = Inspector(scene, player)

    def figures(frame):
        ghosts = [Figure(run.states, 90 + frame - 25 * i, f"ghost {i}", theme.GHOSTS[i]) for i in range(3)]
        return Figure(run.states, 120 + frame, "you"), ghosts

    def race(painter, frame):
        scene.draw(painter, painter.rect, *figures(frame))

    def inspect(painter, frame):
        inspector.draw(painter, painter.rect, run, *figures(frame))

    def grid(painter, frame):
        for index in range(9):
            rect = Rect(index % 3 * 426, index // 3 * 240, 426, 240)
            scene.draw(painter, rect, Figure(run.states, frame + 20 * index))

    for name, paint in {"three ghosts": race, "inspector too": inspect, "nine arenas": grid}.items():
        report_painting(window, f"{stage.id}, {name}", paint)


def main():
    import arcade
    from PIL import Image

    from outlearn.ui.scenes import Figure, make_scene

    window = arcade.Window(1280, 720, antialiasing=False)
    sprites = arcade.SpriteList()
    sprites.append(arcade.Sprite(arcade.Texture(Image.new("RGBA", window.size, "navy")), 1, 640, 360))
    report(window, "Arcade, one full-window sprite", lambda frame: sprites.draw())
    for stage_id in STAGES:
        measure(window, find_stage(stage_id))
    stage = find_stage("labyrinth/random")

    def new_board(painter, seed):
        make_scene(stage).draw(painter, painter.rect, Figure(stage.attempt(seed).states))

    report_painting(window, "labyrinth/random, a new board built and drawn", new_board, frames=20)


if __name__ == "__main__":
    main()
