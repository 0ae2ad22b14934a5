"""The labyrinth's champion beside the best constant-speed route follower that succeeds as often.

python -m tests.benchmarks.labyrinth_champion [--model MODEL] [--episodes N]
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

from outlearn.levels import find_stage
from outlearn.levels.labyrinth import BOARD_NAMES
from outlearn.levels.labyrinth.scripted import Follower
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate

TEST_BOARDS = Path(__file__).parents[1] / "levels" / "labyrinth"
GAINS = np.array(list(product((10, 14, 19), (1.8, 2.3), (0.0, 0.025))))  # gain, look-ahead, damping
SPEEDS = 50, 210  # mm/s; each set of gains has its best found by halving this range
HALVINGS = 6
GIVE_UP = {"practice_seconds": 25}


def best_follower(stages, episodes, success_rate):
    """The (seconds, success rate, settings) of the fastest follower that succeeds this often."""
    seeds = np.tile(np.arange(episodes), len(GAINS))
    worlds = [stage.world(len(seeds)) for stage in stages]
    for world in worlds:
        world.reset(seeds, parameters=GIVE_UP)
    low, high = (np.full(len(GAINS), speed, float) for speed in SPEEDS)
    found = []
    for _ in range(HALVINGS):
        settings = np.column_stack([(low + high) / 2, GAINS])
        follower = Follower(*settings.repeat(episodes, axis=0).T)
        for world in worlds:
            world.reset(seeds, np.arange(len(seeds)))
            while not world.ended.all():
                world.step(follower(world))
        finals = np.hstack([world.state.reshape(len(GAINS), episodes) for world in worlds])
        rates = finals["success"].mean(axis=1)
        good = rates >= success_rate
        for row in np.flatnonzero(good):
            found.append(
                (finals["score"][row, finals["success"][row]].mean(), rates[row], settings[row].tolist())
            )
        low, high = np.where(good, settings[:, 0], low), np.where(good, high, settings[:, 0])
    return min(found, default=None)


def boards(folder):
    return [find_stage("labyrinth", board=path) for path in sorted((TEST_BOARDS / folder).glob("*.toml"))]


def route_length(stage):
    attempt = stage.attempt(0)
    return attempt.world.course(attempt.states[0]).length


def summarise(name, model, stages, episodes):
    """Every board counts alike, and the pace is that of all their routes end to end."""
    results = [measure(model, stage, episodes) for stage in stages]
    pace = sum(map(route_length, stages)) / sum(result.mean_seconds or np.inf for result in results)
    print(
        f"{name}: {np.mean([result.success_rate for result in results]):.1%} at {pace:.0f} mm/s", flush=True
    )


def measure(model, stage, episodes):
    result = evaluate(load_player(model, stage), range(episodes))
    line = f"{stage.title:16} {result.success_rate:7.1%} {result.mean_seconds or 0:6.2f} s"
    if stage.name != "random" and result.mean_seconds:
        line += f" {route_length(stage) / result.mean_seconds:5.0f} mm/s"
    print(line, result.failures or "", flush=True)
    return result


def compare(name, model, stages, episodes):
    first, *others = (measure(model, stage, episodes) for stage in stages)
    result = sum(others, first)
    print(f"{name}: {model} {result.success_rate:.1%} in {result.mean_seconds:.2f} s")
    best = best_follower(stages, episodes, result.success_rate)
    if best is None:
        print("  no follower succeeds as often")
        return
    seconds, rate, settings = best
    print(f"  follower {rate:.1%} in {seconds:.2f} s, with speed, gain, look-ahead and damping {settings}")
    print(f"  {seconds / result.mean_seconds:.2f} times as fast as the follower", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="champion")
    parser.add_argument("--episodes", type=int, default=500)
    arguments = parser.parse_args()
    model, episodes = arguments.model, arguments.episodes
    for name in BOARD_NAMES:
        measure(model, find_stage(f"labyrinth/{name}"), episodes)
    compare("random boards", model, [find_stage("labyrinth/random")], episodes)
    summarise("tight boards", model, [find_stage("labyrinth/09"), *boards("tight")], episodes)
    summarise("fields of holes", model, boards("fields"), episodes)
    drawn = boards("drawn")
    compare("drawn boards", model, drawn, -(-episodes // len(drawn)))


if __name__ == "__main__":
    main()
