"""Levels in one file: the default recipe on each, the adapter beside a bare loop, and a sweep."""

import argparse
import gc
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import gymnasium
import numpy as np

from outlearn import api
from outlearn.campaign.compare import duel
from outlearn.levels.opening import open_stage
from outlearn.levels.simple import example_stage
from outlearn.levels.simple.round import Round
from outlearn.levels.simple.source import example_files
from outlearn.players import TIERS
from tests.level_files import FILES

SEEDS = range(1000, 1005)
ARENAS, DECISIONS, REPEATS = 64, 150, 7
SWEPT = "cartpole/balance", "--max-steps", "20000"
RATES = "0.001", "0.003", "0.01"


def timed(*arguments, python=sys.executable, **options):
    began = time.monotonic()
    command = [python, "-m", "outlearn", *map(str, arguments), "--json"]
    output = subprocess.run(command, check=True, capture_output=True, **options).stdout
    return json.loads(output.splitlines()[-1]), time.monotonic() - began


def recipe(options):
    """Whole commands, and then 500 fresh rounds."""
    for path in options.levels:
        cells = []
        for seed in SEEDS[: options.seeds]:
            run, seconds = timed("train", path, "--seed", seed)
            other = "random" if open_stage(path).spec.is_duel else None
            report = api.evaluate(path, run["model"], episodes=500, vs=other)
            cells.append(f"{report.success_rate:.1%} in {seconds:.1f} s")
        print(f"{path.stem}: {'; '.join(cells)}", flush=True)


def bare_loop(stage, actions):
    """All that a trainer needs: tick, step, observe into an array, add up the reward, and start anew."""
    rules, period, limit = stage.code, stage.spec.decision_period, stage.spec.max_ticks
    weights, seeds, flatten = rules.description.rewards, itertools.count(), rules.senses.flatten
    values = rules.attributes({each.name: each.default for each in stage.spec.settings})
    rounds = [Round(rules.kind, list(weights), Random(next(seeds)), values) for _ in range(ARENAS)]
    world = stage.world(ARENAS)
    decoded = [world._decode(each) for each in actions]
    began = time.perf_counter()
    for chosen in decoded:
        rewards = []
        for arena, (playing, action) in enumerate(zip(rounds, chosen, strict=True)):
            level = playing.level
            for _ in range(period):
                level.tick(**action)
                level.space.step(0.02)
                playing.ticks += 1
                if playing.ends:
                    break
            rewards.append(sum(map(float.__mul__, playing.take_events(0), weights.values())))
            if playing.ends or playing.ticks >= limit:
                rounds[arena] = Round(rules.kind, list(weights), Random(next(seeds)), values)
        np.array([flatten(each.level.observe()) for each in rounds], np.float32)
    return time.perf_counter() - began


def adapter(stage, actions):
    world, seeds = stage.world(ARENAS), itertools.count(ARENAS)
    world.skip_pictures()
    world.reset(range(ARENAS))
    began = time.perf_counter()
    for chosen in actions:
        world.reward_terms(world.step(chosen)).sum(axis=0)
        if len(rows := np.flatnonzero(world.ended)):
            world.reset([next(seeds) for _ in rows], rows)
        world.observe(world.state)
    return time.perf_counter() - began


def vector_environment(stage, actions):
    envs = gymnasium.make_vec("outlearn.envs:outlearn/File-v0", ARENAS, path=stage.path)
    envs.reset(seed=0)
    began = time.perf_counter()
    for chosen in actions:
        envs.step(chosen)
    return time.perf_counter() - began


def one_environment(stage, actions):
    env = gymnasium.make("outlearn.envs:outlearn/File-v0", path=stage.path)
    env.reset(seed=0)
    began = time.perf_counter()
    for chosen in np.concatenate(actions):
        if any(env.step(chosen)[2:4]):
            env.reset()
    return time.perf_counter() - began


def speed(options):
    """Medians, taking turns."""
    gc.freeze()  # as in the trainer, or a search of the libraries' objects would fall on one by chance
    for stage in (each for each in map(open_stage, options.levels) if not each.spec.is_duel):
        space = gymnasium.vector.utils.batch_space(stage.spec.action_space, ARENAS)
        space.seed(0)
        actions, ways = (
            [space.sample() for _ in range(DECISIONS)],
            (bare_loop, adapter, vector_environment, one_environment),
        )
        bare, *others = map(
            median, zip(*([way(stage, actions) for way in ways] for _ in range(REPEATS)), strict=True)
        )
        shares = ", ".join(
            f"{way.__name__} {bare / seconds:.0%}" for way, seconds in zip(ways[1:], others, strict=True)
        )
        print(f"{stage.name}: {ARENAS * DECISIONS / bare:,.0f} decisions a second bare; {shares}", flush=True)


def opponents(options):
    for stage in map(example_stage, example_files()):
        if stage.spec.is_duel:
            for worse, better in itertools.pairwise(("random", *TIERS)):
                report = api.evaluate(stage, better, vs=worse, episodes=200)
                print(f"{stage.id}: {better} against {worse}, {report.success_rate:.1%}")
            continue
        reports = [api.evaluate(stage, tier, episodes=500) for tier in TIERS]
        wins = [
            np.mean(
                [
                    duel(stage.spec.score, *pair) > 0
                    for pair in zip(better.rounds.outcomes, worse.rounds.outcomes, strict=True)
                ]
            )
            for worse, better in itertools.pairwise(reports)
        ]
        cells = [f"{each.success_rate:.1%}, {each.mean_score or 0:.2f} s" for each in reports]
        print(f"{stage.id}: {' | '.join(cells)} | {' / '.join(f'{each:.0%}' for each in wins)}", flush=True)


def sweep(options):
    """`--release` is a checkout of release 0.1.0, whose `--set` takes no learning rate."""
    with tempfile.TemporaryDirectory() as scratch:
        _, ours = timed(
            "sweep", *SWEPT, "--vary", f"learning_rate={','.join(RATES)}", "--out", Path(scratch, "out")
        )
        print(f"the sweep: {ours:.1f} s", flush=True)
        peers = {"today": os.environ}
        if options.release:
            folders = (str(options.release / name) for name in ("game", "training"))
            peers["0.1.0"] = os.environ | {"PYTHONPATH": os.pathsep.join(folders), "OUTLEARN_HOME": scratch}
        for name, environment in peers.items():
            seconds = 0
            for rate, seed in itertools.product(RATES, range(3)):
                config = Path(scratch, "rate.yaml")
                behavior = {"hyperparameters": {"learning_rate": float(rate)}}
                config.write_text(
                    json.dumps({"behaviors": {"A": behavior}, "outlearn": {"base": "cartpole-balance"}})
                )
                seconds += timed("train", *SWEPT, "--config", config, "--seed", seed, env=environment)[1]
            print(
                f"nine commands, {name}: {seconds:.1f} s, of which the sweep took {ours / seconds:.0%}",
                flush=True,
            )


def main():
    parts = {part.__name__: part for part in (recipe, speed, opponents, sweep)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument(
        "--levels", nargs="+", type=Path, default=[*example_files().values(), *sorted(FILES.glob("*.py"))]
    )
    parser.add_argument("--seeds", type=int, default=len(SEEDS))
    parser.add_argument("--release", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        for name in options.parts:
            parts[name](options)


if __name__ == "__main__":
    main()
