"""Champions against the strongest scripts, round by round, on seeds that neither was trained or tuned on.

python -m tests.benchmarks.champions [STAGE ...] [--episodes 500] [--tune]
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import ttest_rel

from outlearn.levels import find_stage
from outlearn.players import Player
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from tests.benchmarks.best_scripts import (
    BALANCE_GAINS,
    PARK_GAINS,
    BalanceGains,
    ParkGains,
    balance_script,
    park_script,
)
from tests.benchmarks.cartpole_script import tune
from tests.benchmarks.opponents import wins


@dataclass(frozen=True)
class Script:
    controller: Callable
    gains: BalanceGains | ParkGains
    tuning_rounds: int  # for each candidate
    tuning_generations: int


SCRIPTS = {
    "cartpole/balance": Script(balance_script, BALANCE_GAINS, tuning_rounds=40, tuning_generations=24),
    "fetch/park": Script(park_script, PARK_GAINS, tuning_rounds=12, tuning_generations=20),
}


class ScriptPlayer(Player):
    def __init__(self, stage, script):
        super().__init__("best script", stage, "a scripted controller, not a trained one")
        self._script = script

    def act(self, world):
        return self._script.controller(world, self._script.gains)


def comparison(stage, script, seeds):
    """A row of the table. The difference is over the rounds in which both succeed."""
    champion = evaluate(load_player("champion", stage), seeds)
    scripted = evaluate(ScriptPlayer(stage, script), seeds)
    pairs = zip(champion.outcomes, scripted.outcomes, strict=True)
    ours, theirs = np.transpose([(a.score, b.score) for a, b in pairs if a.success and b.success])
    low, high = ttest_rel(ours, theirs).confidence_interval()
    unit = stage.spec.score.unit
    cells = (
        f"`{stage.id}`",
        *(f"{result.success_rate:.1%}, {result.mean_score:.2f} {unit}" for result in (champion, scripted)),
        f"{np.mean(ours - theirs):+.2f} ({low:+.2f} to {high:+.2f})",
        wins(stage, champion, scripted),
    )
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=list(SCRIPTS))
    parser.add_argument("--episodes", type=int, default=500)
    parser.add_argument("--tune", action="store_true", help="tune each script afresh, and print its gains")
    arguments = parser.parse_args()
    if unknown := set(arguments.stages) - set(SCRIPTS):
        parser.error(f"No script for {', '.join(sorted(unknown))}. Choose from: {', '.join(SCRIPTS)}.")
    print("| stage | champion | best script | champion minus script (95% interval) | champion wins |")
    print("| --- " * 5 + "|")
    notes = []
    for name in arguments.stages:
        stage, script = find_stage(name), SCRIPTS[name]
        if arguments.tune:
            guess = type(script.gains)()
            gains = tune(stage, script.controller, guess, script.tuning_rounds, script.tuning_generations)
            script = replace(script, gains=gains)
            notes.append(gains)
        print(comparison(stage, script, range(arguments.episodes)), flush=True)
    print(*notes, sep="\n")


if __name__ == "__main__":
    main()
