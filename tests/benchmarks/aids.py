"""Whether memory, each reward signal and learned attention earn their place, by sweeps on five seeds.

python -m tests.benchmarks.aids FOLDER [NAME ...]

The folder keeps the runs, the tables and the plots. Name it again to go on.
"""

import argparse
import os
from pathlib import Path
from statistics import median

from outlearn import api
from outlearn.cli import main as outlearn

SEEDS, EPISODES, MOST_SECONDS = 5, 200, 120
TAUGHT = "cartpole/targets"
FINISH_ONLY = {"stage": "labyrinth/04", "config": "finish-only"}
SWEEPS = {
    "memory": {"stage": "file/hidden-door", "vary": {"memory_size": [0, 64]}, "max_steps": 150_000},
    "curiosity": {**FINISH_ONLY, "aids": ["curiosity"], "vary": {"curiosity": [0, 0.01]}},
    "rnd": {**FINISH_ONLY, "aids": ["rnd"], "vary": {}},
    "gail": {"stage": TAUGHT, "aids": ["gail"], "vary": {"extrinsic": [0]}},
    "clone": {"stage": TAUGHT, "method": "clone", "vary": {}},
    "paid": {"stage": TAUGHT, "vary": {}},
    "attention": {"stage": "file/match-the-sign", "vary": {"attention_heads": [0, 2]}, "max_steps": 200_000},
    "sorter": {"stage": "sorter/20", "vary": {"attention_heads": [0, 2]}},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(SWEEPS))
    options = parser.parse_args()
    os.environ["OUTLEARN_HOME"] = str(options.folder / "data")
    if not options.folder.exists():
        outlearn(["record", TAUGHT, "--player", "champion", "--episodes", "10", "--seed", "0"])
    print("| sweep | settings | success on each seed | median steps | most steps | most seconds | endings |")
    for name in options.names:
        found = api.sweep(
            **SWEEPS[name],
            out=options.folder / name,
            seeds=SEEDS,
            episodes=EPISODES,
            max_seconds=MOST_SECONDS,
        )
        for group in found.groups:
            steps = [trial.steps for trial in group.trials]
            cells = (
                name,
                str(group.settings),
                ", ".join(f"{100 * trial.success_rate:.3g}" for trial in group.trials),
                f"{median(steps):,.0f}",
                f"{max(steps):,}",
                f"{max(trial.train_seconds for trial in group.trials):.0f}",
                ", ".join(trial.ending for trial in group.trials),
            )
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
