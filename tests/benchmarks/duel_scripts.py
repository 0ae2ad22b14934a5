"""Tunes a duel's script by the cross-entropy method, for its share of points against some models."""

import argparse
from dataclasses import asdict

import numpy as np

from outlearn.levels import find_stage
from outlearn.levels.hockey import scripted as hockey
from outlearn.levels.sorter import duel_scripted as sorter
from outlearn.runs.models import against
from outlearn.sim.seeds import SELECTION_SEEDS

TACTICS = {"hockey": hockey.TACTICS, "sorter": sorter.TACTICS}
MATCH_SECONDS = 25


def share_of_points(stage, tactics, seeds):
    world = stage.world(len(seeds))
    world.reset(seeds)
    while not world.ended.all() and world.state["tick"].max() < 50 * MATCH_SECONDS:
        world.step(tactics(world))
    won, lost = world.state["points"].sum(), world.state["other_points"].sum()
    return won / (won + lost)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage")
    parser.add_argument("--vs", nargs="+", default=["rival", "scripted"])
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--population", type=int, default=20)
    parser.add_argument("--matches", type=int, default=96)
    options = parser.parse_args()
    stage = against(find_stage(options.stage), *options.vs)
    present, rng = TACTICS[stage.level], np.random.default_rng(0)
    mean = np.array(list(asdict(present).values()))
    spread = np.where(np.abs(mean) < 1, np.minimum(0.6 * np.abs(mean), 0.2), 0.6 * np.abs(mean))
    for generation in range(options.generations):
        seeds = SELECTION_SEEDS[generation * options.matches :][: options.matches]
        tries = np.vstack((mean, rng.normal(mean, spread, (options.population - 1, len(mean)))))
        shares = np.array([share_of_points(stage, type(present)(*each), seeds) for each in tries])
        best = tries[shares.argsort()[-options.population // 4 :]]
        mean, spread = best.mean(axis=0), 0.5 * spread + 0.5 * best.std(axis=0)
        print(
            f"{shares[0]:.1%}, best {shares.max():.1%}; next {type(present)(*mean.round(3).tolist())}",
            flush=True,
        )


if __name__ == "__main__":
    main()
