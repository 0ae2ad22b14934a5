"""Kills the trainer at random moments, and checks after each kill that nothing saved was lost.

python -m tests.benchmarks.kill_trainer [KILLS]
"""

import logging
import multiprocessing
import os
import random
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from outlearn.cli import main
from outlearn.players import load_model
from outlearn.runs.folders import Run

STAGE = "cartpole/classic"
# Every round is short and writes everything, so that most kills land in or between writes.
CONFIG = """\
behaviors:
  CartPole:
    hyperparameters: {batch_size: 256, num_epoch: 1, learning_rate: 0.001}
    network_settings: {hidden_units: 16}
    max_steps: 1e9
    time_horizon: 8
    summary_freq: 1
    checkpoint_interval: 512
outlearn: {arenas: 32, evaluation_interval: 256, goal: {episodes: 4}}
"""


def trainer(home, arguments, began):
    os.environ["OUTLEARN_HOME"] = home
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    began.send(None)
    sys.exit(main(["train", STAGE, "--json", *arguments]))


def start_trainer(context, run, config, *more):
    arguments = ["--run-id", run.id, "--config", str(config), *more, *["--resume"] * run.exists()]
    has_begun, began = context.Pipe(duplex=False)
    process = context.Process(target=trainer, args=(os.environ["OUTLEARN_HOME"], arguments, began))
    process.start()
    has_begun.recv()
    return process


def logged_steps(run, tag):
    return [event.step for event in EventAccumulator(str(run.folder / "tensorboard")).Reload().Scalars(tag)]


def check_whole(run, before):
    info = run.info()
    assert not run.is_training(), "the lock outlived the trainer"
    assert before is None or info.steps >= before.steps, "a checkpoint was lost"
    if before and before.best and before.best.steps:
        assert info.best.success_rate >= before.best.success_rate, "the best model was lost"
    models = [run.milestone_model(milestone.steps) for milestone in info.milestones]
    for path in [*models, run.best_model] if info.best else []:
        player = load_model(run.id, run.stage(), path)
        assert player.stage.attempt(0).follow(player)
    return info


def kill_repeatedly(kills, folder, longest_wait=1.5):
    """Returns the run, after one last sitting that ends by itself, and how many kills came after progress."""
    config = folder / "config.yaml"
    config.write_text(CONFIG)
    # Where it can be, each trainer is forked with its libraries loaded, so no kill is spent on an import.
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(
        [__name__, "outlearn_training.session.loop", "outlearn_training.methods.ppo"]
    )
    run, info, moments, advanced = Run("killed"), None, random.Random(0), 0
    for _ in range(kills):
        process = start_trainer(context, run, config)
        time.sleep(moments.uniform(0, longest_wait))
        assert process.is_alive(), "the trainer could not resume"
        process.kill()
        process.join()
        if run.exists():
            before, info = info, check_whole(run, info)
            advanced += info.steps > (before.steps if before else 0)
    process = start_trainer(context, run, config, "--max-steps", str((info.steps if info else 0) + 2048))
    process.join()
    assert process.exitcode == 0
    assert check_whole(run, info).ending == "max_steps"
    for curve in ([point.steps for point in run.history()], logged_steps(run, "Policy/Entropy")):
        assert {later - earlier for earlier, later in pairwise(curve)} == {256}, "a curve has a gap or a loop"
    assert not list(run.folder.rglob("*.partial"))
    return run, advanced


if __name__ == "__main__":
    logging.getLogger("tensorboard").setLevel(logging.ERROR)  # it warns of each resume
    kills = int(sys.argv[1]) if sys.argv[1:] else 50
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OUTLEARN_HOME"] = scratch
        run, advanced = kill_repeatedly(kills, Path(scratch))
        print(f"{kills} kills, {advanced} of them after a new checkpoint; {run.info().steps:,} steps in all.")
        print("After each, every model played and the run resumed. Its curves have no gap or loop.")
