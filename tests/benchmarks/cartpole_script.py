"""Tunes the scripted cart-pole controller, so that champions are compared with its best.

python -m tests.benchmarks.cartpole_script [STAGE ...]
"""

import sys
from dataclasses import astuple

import numpy as np

from outlearn.levels import find_level, find_stage
from outlearn.levels.cartpole.scripted import Gains, script
from outlearn.sim.seeds import SELECTION_SEEDS

CANDIDATES, SEEDS, KEPT, GENERATIONS = 60, 10, 8, 14
FAILURE_COST = 2  # in typical scores


def fitness(stage, controller, kind, candidates, seeds):
    world = stage.world(len(candidates) * len(seeds))
    world.reset(np.tile(seeds, len(candidates)))
    gains = kind(*np.repeat(candidates, len(seeds), axis=0).T)
    while not world.ended.all():
        world.step(controller(world, gains))
    state = world.state
    typical = np.median(state["score"][state["success"]]) if state["success"].any() else 1
    score = state["score"] / typical * (1 if stage.spec.score.higher_is_better else -1)
    failed = state["progress"] - 2 - FAILURE_COST
    return np.where(state["success"], score, failed).reshape(len(candidates), -1).mean(axis=1)


def tune(stage, controller, start, rounds=SEEDS, generations=GENERATIONS):
    """The cross-entropy method, over the logarithm of each gain in the dataclass `start`."""
    rng, kind = np.random.default_rng(0), type(start)
    centre = np.log(astuple(start))
    spread = np.full_like(centre, 0.6)
    for generation in range(generations):
        logs = rng.normal(centre, spread, (CANDIDATES, len(centre)))
        seeds = SELECTION_SEEDS[generation * rounds :][:rounds]
        best = logs[np.argsort(fitness(stage, controller, kind, np.exp(logs), seeds))[-KEPT:]]
        centre, spread = best.mean(axis=0), 0.4 * spread + 0.6 * best.std(axis=0)
    return kind(*np.exp(centre).round(2).tolist())


if __name__ == "__main__":
    for name in sys.argv[1:] or find_level("cartpole").stage_names:
        print(name, tune(find_stage(f"cartpole/{name}"), script, Gains()), flush=True)
