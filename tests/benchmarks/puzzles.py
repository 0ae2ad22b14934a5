"""Whether each puzzle is fair: its start must fail, its solution must pass, and guessing must not pay.

Where a puzzle copies the player, the keyboard script stands in for them.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

from outlearn.coaching.attempts import mark_attempt
from outlearn.coaching.puzzles import find_puzzle, shipped_paths
from outlearn.players.baselines import KeyboardScript
from outlearn.players.names import PERSON
from outlearn.recordings.format import save_recording
from outlearn_training.session import train

TEACHER_DELAY = 0.25  # s


def record_teacher(puzzle, seed):
    """As many finished rounds as the puzzle allows."""
    stage, seeds = puzzle.stage, itertools.count(100 * seed)
    for _ in range(puzzle.block.budget.demonstrations):
        rounds = map(stage.attempt, seeds)
        finished = next(each for each in rounds if each.finish(KeyboardScript(stage, TEACHER_DELAY)).success)
        save_recording(stage, finished, PERSON)


def attempt(name, values, seed):
    """In a data folder of its own. With no seed, it takes the file's."""
    puzzle = find_puzzle(name)
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        record_teacher(puzzle, seed or 0)
        config = puzzle.config(values, seed)
        return mark_attempt(puzzle, config, train(config).run)


def guesses(puzzle, count):
    """Drawn from the settings that the window offers. None comes twice before all have come once."""
    settings = list(itertools.product(*(control.values for control in puzzle.controls.values())))
    random.Random(0).shuffle(settings)
    if len(settings) < count:
        count = len(settings) * round(count / len(settings))
    drawn = itertools.islice(itertools.cycle(settings), count)
    return [dict(zip(puzzle.controls, each, strict=True)) for each in drawn]


def fairness(pool, puzzle, seeds, guess_count):
    def passes(settings, first_seed):
        jobs = [pool.submit(attempt, puzzle.id, each, first_seed + n) for n, each in enumerate(settings)]
        return f"{sum(job.result().solved for job in jobs)} of {len(jobs)}"

    return [
        passes([{}] * len(seeds), seeds[0]),
        passes([puzzle.block.solution] * len(seeds), seeds[0]),
        passes(guesses(puzzle, guess_count), seeds.stop),
    ]


def clock(puzzle):
    """Whole commands with the file's own seed: the start, the solution, and each control's two ends."""
    ends = [{name: control.values[end] for name, control in puzzle.controls.items()} for end in (0, -1)]
    seconds, stars = [], []
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        record_teacher(puzzle, 0)
        for values in (puzzle.start, puzzle.block.solution, *(each for each in ends if each != puzzle.start)):
            settings = [f"--set={name}={value}" for name, value in values.items()]
            command = [sys.executable, "-m", "outlearn", "train", "--json", "--puzzle", puzzle.id, *settings]
            began = time.monotonic()
            printed = subprocess.run(command, check=True, capture_output=True).stdout
            seconds.append(time.monotonic() - began)
            stars.append(json.loads(printed.splitlines()[-1])["puzzle"]["stars"])
    return [f"{stars[0]} stars, then {stars[1]}", f"{seconds[1]:.1f} s", f"{max(seconds):.1f} s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=list(shipped_paths()))
    parser.add_argument("--seed", type=int, default=1000, help="the first of ten")
    parser.add_argument("--guesses", type=int, default=15)
    parser.add_argument("--clock", action="store_true", help="time a few attempts instead, one at a time")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + 10)
    with ProcessPoolExecutor() as pool:
        for puzzle in map(find_puzzle, options.puzzles):
            cells = clock(puzzle) if options.clock else fairness(pool, puzzle, seeds, options.guesses)
            print(f"| `{puzzle.id}` | `{puzzle.stage.id}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
