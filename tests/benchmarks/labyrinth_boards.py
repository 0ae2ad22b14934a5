"""What a board costs: a usual one, one with ten times its walls and holes, and one world against many.

python -m tests.benchmarks.labyrinth_boards
"""

import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

from outlearn.levels import find_stage
from outlearn.levels.labyrinth import shipped_board
from outlearn.levels.labyrinth.board import Board, read_board, write_board
from outlearn.levels.labyrinth.generator import random_course
from outlearn.levels.labyrinth.route import course_of
from outlearn.runs.models import load_player

ARENAS, DECISIONS = 256, 20


def milliseconds(work, repeats=5):
    """The least CPU time of a few runs."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return 1000 * min(times)


def crowded(walls, holes):
    """Ten lanes of 50 mm on the largest board, with short wall pieces and holes along both sides."""
    lines = []
    for lane in range(1, 10):
        xs = np.linspace(0, 450, -(-walls // 9) + 1) + 50 * (lane % 2 == 0)
        lines += [(a, 50 * lane, b, 50 * lane) for a, b in pairwise(xs.tolist())]
    xs = np.linspace(60, 440, -(-holes // 20)).tolist()
    centres = [(x, 50 * lane + side) for lane in range(10) for side in (10, 40) for x in xs]
    return Board(
        name="Crowded", size=(500, 500), start=(20, 25), finish=(20, 475), walls=lines, holes=centres
    )


def decide(world):
    for _ in range(DECISIONS):
        world.step(np.full((world.arenas, 2), 0.1))
        world.observe(world.state)


def play(stage, arenas):
    world = stage.world(arenas)
    world.reset(range(arenas))
    return milliseconds(lambda: decide(world)) / DECISIONS


def report(board, path):
    write_board(board, path)
    stage = find_stage("labyrinth", board=path)
    single, batch = play(stage, 1), play(stage, ARENAS)
    outcome = stage.attempt(0).finish(load_player("champion", stage))
    print(f"{board.name}: {len(board.segments)} wall pieces, {len(board.holes)} holes, {board.size} mm")
    print(f"  read the file      {milliseconds(lambda: read_board(path)):7.1f} ms")
    print(f"  find the route     {milliseconds(lambda: course_of.__wrapped__(board)):7.1f} ms")
    print(f"  start an attempt   {milliseconds(lambda: stage.attempt(0)):7.1f} ms")
    print(f"  decisions/s        {1000 / single:7,.0f} alone, {1000 * ARENAS / batch:,.0f} in a batch")
    print(f"  one world is {single * ARENAS / batch:.0f} times as fast as {ARENAS} single ones")
    print(f"  the champion: {outcome.cause} after {outcome.seconds} s")


def main():
    usual = shipped_board("08")
    with tempfile.TemporaryDirectory() as folder:
        for board in usual, crowded(10 * len(usual.segments), 10 * len(usual.holes)):
            report(board, Path(folder) / "board.toml")
    each = milliseconds(lambda: [random_course.__wrapped__(seed) for seed in range(100)], repeats=1) / 100
    print(f"a random board with its route: {each:.1f} ms")


if __name__ == "__main__":
    main()
