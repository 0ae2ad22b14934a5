"""Unity ML-Agents' trained Sorter model beside ours, on the same seeds, without friction and with Unity's.

python -m tests.benchmarks.unity_sorter PATH/Sorter.onnx
"""

import argparse
from itertools import product

from outlearn.cli.output import print_table
from outlearn.levels import find_level, find_stage
from outlearn.levels.sorter.world import UNITY_FRICTION
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate

COLUMNS = ("stage", "friction", "model", "success [95%]", "mean s", "failures")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the Sorter.onnx of Unity's ML-Agents examples")
    parser.add_argument("--episodes", type=int, default=200)
    arguments = parser.parse_args()

    rows = []
    models = {"our champion": "champion", "Unity's": arguments.model}
    for name, friction, label in product(find_level("sorter").stage_names, (0, UNITY_FRICTION), models):
        stage = find_stage(f"sorter/{name}")
        player = load_player(models[label], stage)
        result = evaluate(player, range(arguments.episodes), {"friction": friction})
        low, high = result.success_interval
        seconds = f"{result.mean_seconds:.1f}" if result.successes else "-"
        success = f"{result.success_rate:.1%} [{low:.1%}, {high:.1%}]"
        rows.append((stage.id, f"{friction:g}", label, success, seconds, result.failures or ""))
    print_table(COLUMNS, rows, ("success [95%]", "mean s"))
    print(f"Seeds 0 to {arguments.episodes - 1}.")
    print(f"Our champion trained without friction, and Unity's model with {UNITY_FRICTION}.")
    print("Both rooms are Outlearn's, so these are not that model's scores in Unity.")


if __name__ == "__main__":
    main()
