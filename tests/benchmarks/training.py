"""The wait from launch to exit when retraining from scratch, beside peers that take turns with it.

python -m tests.benchmarks.training [STAGE ...] [--peers NAME ...] [--seeds 7] [--first-seed 1000]
                                    [--method ppo|dqn]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

from outlearn.levels import find_stage
from outlearn.players import load_model
from outlearn.scoring.evaluation import evaluate
from tests.benchmarks import stock_cartpole

CLASSIC = "cartpole/classic"
STAGES = CLASSIC, "cartpole/targets", "fetch/park", "labyrinth/random", "sorter/20"
RELEASED_COMMIT = "3009c9f"
PEERS = {
    "zoo": "stock script, RL Zoo's settings",  # for the classic stage only
    "released": f"Outlearn at {RELEASED_COMMIT}",
    "batched": "stock, our settings and batched environment",
    "single": "stock, our settings, DummyVecEnv",
}
FRESH_SEEDS = range(500)  # neither training nor its tests play these
PEER_SECONDS = 100


@dataclass
class Trial:
    seconds: float
    megabytes: float  # of the largest process
    result: dict

    @property
    def reached(self):
        return self.result["ending"] == "goal"

    def __str__(self):
        return f"{self.seconds:.1f}{'' if self.reached else ' (no goal)'}"


@cache
def released_path():
    """A copy of that commit, compiled as an installed one is."""
    folder = Path(os.environ["OUTLEARN_HOME"], RELEASED_COMMIT)
    folder.mkdir()
    archive = subprocess.run(["git", "archive", RELEASED_COMMIT], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    packages = [str(folder / "game"), str(folder / "training")]
    subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
    return os.pathsep.join(packages)


def timed(trainer, stage_id, seed, method):
    home = tempfile.mkdtemp(dir=os.environ["OUTLEARN_HOME"])
    variables = os.environ | {"OUTLEARN_HOME": home}
    if trainer == "zoo":
        arguments = ["-m", stock_cartpole.__name__, method, seed, Path(home, f"{method}.zip")]
    elif trainer in ("batched", "single"):
        arguments = ["-m", "tests.benchmarks.stock", stage_id, seed, trainer, PEER_SECONDS]
    else:
        arguments = ["-P", "-m", "outlearn", "train", stage_id, "--method", method, "--seed", seed, "--json"]
    if trainer == "released":
        variables["PYTHONPATH"] = released_path()
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, env=variables
    ) as run:
        output = run.stdout.read()
        usage = os.wait4(run.pid, 0)[2]
    return Trial(time.perf_counter() - began, usage.ru_maxrss / 1024, json.loads(output.splitlines()[-1]))


def fresh_success(stage_id, model):
    if model.endswith(".zip"):
        import stable_baselines3

        stock = getattr(stable_baselines3, Path(model).stem.upper()).load(model, device="cpu")
        return on_gymnasium(lambda observations: stock.predict(observations, deterministic=True)[0])
    player = load_model("trained", find_stage(stage_id), Path(model))
    return on_gymnasium(player.decide) if stage_id == CLASSIC else evaluate(player, FRESH_SEEDS).success_rate


def on_gymnasium(decide):
    return stock_cartpole.gymnasium_success(decide, len(FRESH_SEEDS), seed=1)


def report(stage_id, name, trials, our_median):
    middle = median(trial.seconds for trial in trials)
    fresh = [fresh_success(stage_id, trial.result["model"]) for trial in trials if "model" in trial.result]
    cells = (
        f"`{stage_id}`",
        name,
        f"{middle:.2f}",
        f"{middle / our_median:.2f}",
        ", ".join(map(str, trials)),
        f"{median(trial.result['steps'] for trial in trials):,.0f}",
        ", ".join(f"{share:.1%}" for share in fresh),
        f"{max(trial.megabytes for trial in trials):.0f}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=STAGES)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=["zoo", "released"])
    parser.add_argument("--seeds", type=int, default=7)
    parser.add_argument("--first-seed", type=int, default=1000, help="the recipes were tuned on lower ones")
    parser.add_argument("--method", choices=["ppo", "dqn"], default="ppo", help="only zoo has a dqn")
    arguments = parser.parse_args()
    print("| stage | trainer | median s | times ours | each seed | steps | on fresh seeds | MB |")
    for stage_id in arguments.stages:
        peers = [peer for peer in arguments.peers if peer != "zoo" or stage_id == CLASSIC]
        trials = {trainer: [] for trainer in ("ours", *peers)}
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
            for trainer, done in trials.items():
                done.append(timed(trainer, stage_id, seed, arguments.method))
        our_median = median(trial.seconds for trial in trials["ours"])
        for trainer, done in trials.items():
            report(stage_id, PEERS.get(trainer, "Outlearn"), done, our_median)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OUTLEARN_HOME"] = scratch
        main()
