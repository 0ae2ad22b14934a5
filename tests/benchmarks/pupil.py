"""How the pupil fares over its first lessons. Scripts stand in for the person whose rounds it studies."""

import argparse
import os
import tempfile
import time

import numpy as np

from outlearn.campaign.kept_races import keep_race
from outlearn.coaching.lessons import lesson_config
from outlearn.coaching.pupil_exam import enter_agent, medal_name
from outlearn.levels import find_stage
from outlearn.players.baselines import KeyboardScript
from outlearn.players.pupil import pupil_record
from outlearn.scoring.tester import Tester
from outlearn.sim.seats import Rule
from outlearn_training.session import train

STAGES = ("cartpole/balance", "cartpole/targets", "labyrinth/01", "labyrinth/05", "sorter/3", "fetch/park")
# The share of the time in which the script holds random keys, and the rounds that it plays.
# The idle one presses nothing.
TEACHERS = {"idle": (None, 1), "bad": (1.0, 3), "fair": (0.1, 1)}


def course(stage, teacher, lessons, seed):
    """A cell for the teacher, then one for the pupil after each lesson."""
    lapses, rounds = TEACHERS[teacher]
    finishes = 0
    for round_seed in range(seed, seed + rounds):
        attempt = stage.attempt(round_seed)
        idle = Rule("idle", 1, lambda world: world.steer(np.zeros((1, 2))))
        finishes += attempt.finish(idle if lapses is None else KeyboardScript(stage, 0.25, lapses)).success
        keep_race(stage, attempt, 1.0)
    cells = [f"{teacher}: {finishes} of {rounds} finished"]
    for number in range(lessons):
        began = time.monotonic()
        result = train(lesson_config(stage, 100 * seed + number))
        with Tester(stage) as tester:
            enter_agent(stage, result.run.id, tester)
        record = pupil_record(stage)
        score = "" if record.mean_score is None else f", {stage.spec.score.format(record.mean_score)}"
        figures = f"{record.finishes}/{len(record.ranks)}{score}; took {time.monotonic() - began:.0f} s"
        cells.append(f"{medal_name(record.medals) or 'none'} ({figures})")
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=STAGES)
    parser.add_argument("--teachers", nargs="+", default=list(TEACHERS), choices=TEACHERS)
    parser.add_argument("--lessons", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for stage in map(find_stage, options.stages):
        for teacher in options.teachers:
            with tempfile.TemporaryDirectory() as home:
                os.environ["OUTLEARN_HOME"] = home
                cells = course(stage, teacher, options.lessons, options.seed)
            print(f"| `{stage.id}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
