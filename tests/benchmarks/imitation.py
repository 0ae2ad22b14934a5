"""How well cloning, self-imitation and cloning-then-PPO learn, each through a real training run.

python -m tests.benchmarks.imitation clone|self-imitate|demos [--seeds N] [--stage STAGE] [--teacher MODEL]
"""

import argparse
import os
import tempfile
from dataclasses import replace
from itertools import count, islice

import gymnasium
import numpy as np

from outlearn.levels import find_stage
from outlearn.recordings.demonstrations import record_episodes
from outlearn.runs.config import Goal, load_config
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from outlearn_training.session import train

TEST_SEEDS = range(200)
CLONES = (
    *((stage, "champion", 30) for stage in ("cartpole/classic", "sorter/5", "labyrinth/03")),
    *((stage, "keyboard-script", 15) for stage in ("cartpole/balance", "sorter/3", "labyrinth/01")),
)
GUIDED_STAGES = ("sorter/20", "labyrinth/random")
GUIDED_TEACHERS = ("scripted", "keyboard-script")  # a skilled one, and a late and noisy one
GUIDED_INTERVAL = 40_960  # the most steps between evaluations
GUIDED_EPISODES = 15
NINETY_PERCENT = Goal(success_rate=0.9, episodes=100)


def fill_library(stage, teacher, successes, seed, home):
    """A new library with this many successful episodes, none on a test seed."""
    os.environ["OUTLEARN_HOME"] = tempfile.mkdtemp(dir=home)
    episodes = record_episodes(
        load_player(teacher, stage), islice(count(100_000 * (seed + 1)), 50 * successes)
    )
    found = list(islice((path for path, outcome in episodes if outcome.success), successes))
    if len(found) < successes:
        raise SystemExit(f"{teacher} seldom succeeds on {stage.id}. Choose another teacher.")


def gymnasium_return(player):
    """The mean over 100 episodes of Gymnasium's own CartPole-v1."""
    envs = gymnasium.make_vec("CartPole-v1", 100)
    observations, _ = envs.reset(seed=0)
    playing, returns = np.ones(100, bool), np.zeros(100)
    while playing.any():
        observations, rewards, fell, timed_out, _ = envs.step(player.inspect(observations)["action"])
        returns += rewards * playing
        playing &= ~(fell | timed_out)
    return returns.mean()


def describe(stage, result):
    player = load_player(str(result.model), stage)
    if stage.id == "cartpole/classic":
        return f"{gymnasium_return(player):.1f} on CartPole-v1 in {result.train_seconds:.1f} s"
    return f"{evaluate(player, TEST_SEEDS).success_rate:.1%} in {result.train_seconds:.1f} s"


def clone(options, home):
    for stage_id, teacher, episodes in CLONES:
        if options.stage in (None, stage_id):
            stage, teacher = find_stage(stage_id), options.teacher or teacher
            own = evaluate(load_player(teacher, stage), TEST_SEEDS).success_rate
            print(f"{stage_id}, {episodes} successes of {teacher}, which itself has {own:.1%}")
            for seed in range(options.seeds or 1):
                fill_library(stage, teacher, episodes, seed, home)
                print(
                    f"  seed {seed}: {describe(stage, train(load_config(stage, method='clone', seed=seed)))}"
                )


def self_imitate(options, home):
    stage = find_stage(options.stage or "cartpole/classic")
    ways = {
        "self-imitate": {"method": "self-imitate"},
        "self-imitate-deep": {"source": "self-imitate-deep"},
        "ppo": {},
    }
    for name, choices in ways.items():
        print(f"{stage.id}, {name}")
        for seed in range(options.seeds or 5):
            print(f"  seed {seed}: {describe(stage, train(load_config(stage, seed=seed, **choices)))}")


def steps_to_ninety(stage, seed, teacher, home):
    if teacher:
        fill_library(stage, teacher, GUIDED_EPISODES, seed, home)
    config = load_config(stage, demos=bool(teacher), seed=seed)
    changes = {"goal": NINETY_PERCENT, "evaluation_interval": GUIDED_INTERVAL}
    result = train(replace(config, outlearn=config.outlearn.model_copy(update=changes)))
    scores = (point.evaluation for point in result.run.history() if point.evaluation)
    full = (score for score in scores if score.episodes == NINETY_PERCENT.episodes)
    return next((score.steps for score in full if score.success_rate >= NINETY_PERCENT.success_rate), np.inf)


def demos(options, home):
    teachers = [None, *([options.teacher] if options.teacher else GUIDED_TEACHERS)]
    for stage_id in [options.stage] if options.stage else GUIDED_STAGES:
        print(
            f"{stage_id}: steps to 90%, alone and after {GUIDED_EPISODES} successes of each of {teachers[1:]}"
        )
        rows = []
        for seed in range(options.seeds or 5):
            rows.append([steps_to_ninety(find_stage(stage_id), seed, teacher, home) for teacher in teachers])
            print(f"  seed {seed}:", *(f"{steps:11,}" for steps in rows[-1]), flush=True)
        medians = np.median(rows, axis=0)
        print("  median:", *(f"{steps:11,.0f}" for steps in medians))
        print("  share: ", *(f"{steps / medians[0]:11.2f}" for steps in medians), flush=True)


def main():
    parts = {"clone": clone, "self-imitate": self_imitate, "demos": demos}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--stage")
    parser.add_argument("--teacher")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        parts[options.part](options, home)


if __name__ == "__main__":
    main()
