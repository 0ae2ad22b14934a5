"""Sends random keys, text, clicks, pad moves and dropped files through every screen. Any crash stops it.

python -m tests.benchmarks.random_inputs [INPUTS] [SEED]
"""

import argparse
import os
import tempfile
import time
from itertools import cycle

from tests.ui.conftest import Driver  # starts the display, so it comes before Arcade

# isort: split
from outlearn.cli.output import print_table
from outlearn.levels import find_stage, level_names
from outlearn.ui.app import open_window
from tests.ui.monkey import Monkey
from tests.ui.tour import stand_in_trainer, tour

INPUTS_PER_VISIT = 300


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="?", type=int, default=100_000)
    parser.add_argument("seed", nargs="?", type=int, default=0)
    options, began = parser.parse_args(), time.perf_counter()
    with tempfile.TemporaryDirectory() as home, stand_in_trainer():
        os.environ["OUTLEARN_HOME"] = home
        monkey = Monkey(Driver(open_window()), options.seed)
        for visit in cycle(tour(map(find_stage, level_names())).values()):
            left = options.inputs - monkey.inputs.total()
            if left <= 0:
                break
            monkey.visit(visit, min(INPUTS_PER_VISIT, left))
    print_table(["screen", "inputs"], monkey.inputs.most_common(), right=["inputs"])
    print(f"{monkey.inputs.total():,} inputs and no crash, in {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
