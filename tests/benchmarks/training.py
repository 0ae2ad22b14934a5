"""Time to the goal when retraining from scratch, beside stock Stable-Baselines3.

python -m tests.benchmarks.training [CASE ...] [--seeds 5] [--peer-seeds 1] [--curves FILE.svg]
"""

import argparse
import os
import resource
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from outlearn.levels import find_stage
from outlearn.players import load_model
from outlearn.runs.config import load_config
from outlearn.scoring.evaluation import evaluate
from outlearn_training.session import train
from tests.benchmarks import stock
from tests.benchmarks.curves import draw_curves

ZOO, SAME = "stock, RL Zoo's settings", "stock, our settings"
PEERS = {ZOO: stock.with_zoo_settings, SAME: stock.with_our_settings}
CASES = {  # a stage, a recipe and its peers
    "classic": ("cartpole/classic", None, (ZOO, SAME)),
    **{
        name: (f"cartpole/{name}", None, ())
        for name in ("tutorial", "balance", "targets", "storm", "swingup")
    },
    "sorter": ("sorter/20", None, (SAME,)),
    "labyrinth": ("labyrinth/random", None, (SAME,)),
    "blind": ("labyrinth/03", "blind", ()),
    "fetch": ("fetch/park", None, (SAME,)),
}
UNSEEN_SEEDS = range(200)
PATIENCE = 2.2  # a peer is stopped at this many times our median, but never before MIN_PATIENCE seconds
MIN_PATIENCE = 15


@dataclass
class Trial:
    reached: bool
    curve: list  # of (seconds, steps, success rate)
    unseen_success: float | None = None

    @property
    def seconds(self):
        return self.curve[-1][0]

    def __str__(self):
        return f"{'' if self.reached else '>'}{self.seconds:.3g}"


def ours(config):
    result = train(config)
    measured = [point.evaluation for point in result.run.history() if point.evaluation]
    player = load_model("ours", config.stage, result.model)
    if config.stage.id == "cartpole/classic":
        unseen = stock.gymnasium_success(player.decide)
    else:
        unseen = evaluate(player, UNSEEN_SEEDS).success_rate
    return Trial(
        result.ending == "goal", [(m.train_seconds, m.steps, m.success_rate) for m in measured], unseen
    )


def report(case, trainer, trials, our_median):
    middle = sorted(trials, key=lambda trial: (not trial.reached, trial.seconds))[len(trials) // 2]
    speed = median(trial.curve[-1][1] / trial.seconds for trial in trials)
    if trainer == "Outlearn":
        note = f"{min(trial.unseen_success for trial in trials):.1%} or more on unseen seeds"
    else:
        note = f"{'' if middle.reached else 'over '}{middle.seconds / our_median:.1f} times as long"
    print(
        f"| {case} | {trainer} | {middle} | {', '.join(map(str, trials))} | {speed:,.0f} | {note} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--peer-seeds", type=int, default=1, help="cart-pole's peers always run every seed")
    parser.add_argument(
        "--first-seed", type=int, default=200, help="the recipes were tuned on seeds below 200"
    )
    parser.add_argument("--curves", type=Path)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    curves = {}
    print("| case | trainer | median s | each seed | steps/s | |\n" + "| --- " * 6 + "|")
    for case in arguments.cases:
        stage, recipe, peers = CASES[case]
        configs = [load_config(find_stage(stage), recipe, seed=seed) for seed in seeds]
        trials = {"Outlearn": [ours(config) for config in configs]}
        our_median = median(trial.seconds for trial in trials["Outlearn"])
        report(case, "Outlearn", trials["Outlearn"], our_median)
        for peer in peers:
            chosen = configs if case == "classic" else configs[: arguments.peer_seeds]
            watches = [PEERS[peer](config, max(PATIENCE * our_median, MIN_PATIENCE)) for config in chosen]
            if watches:
                trials[peer] = [Trial(watch.reached, watch.curve) for watch in watches]
                report(case, peer, trials[peer], our_median)
        curves[case] = {trainer: [trial.curve for trial in each] for trainer, each in trials.items()}
    print(f"Peak memory, peers included: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    if arguments.curves:
        arguments.curves.write_text(draw_curves(curves), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OUTLEARN_HOME"] = scratch
        main()
