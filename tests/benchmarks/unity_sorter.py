"""Unity ML-Agents' trained Sorter model beside ours, on the same seeds.

python -m tests.benchmarks.unity_sorter PATH/Sorter.onnx
"""

import argparse

from outlearn.cli.output import print_table
from outlearn.evaluation import evaluate
from outlearn.levels import find_level, find_stage
from outlearn.players import load_player


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the Sorter.onnx of Unity's ML-Agents examples")
    parser.add_argument("--episodes", type=int, default=200)
    arguments = parser.parse_args()

    rows = []
    for name in find_level("sorter").stage_names:
        stage = find_stage(f"sorter/{name}")
        for label, model in (("our champion", "champion"), ("Unity's", arguments.model)):
            result = evaluate(load_player(model, stage), range(arguments.episodes))
            low, high = result.success_interval
            seconds = f"{result.mean_seconds:.1f}" if result.successes else "-"
            success = f"{result.success_rate:.1%} [{low:.1%}, {high:.1%}]"
            rows.append((stage.id, label, success, seconds, result.failures or ""))
    print_table(("stage", "model", "success [95%]", "mean s", "failures"), rows, ("success [95%]", "mean s"))
    print(f"Seeds 0 to {arguments.episodes - 1}, in Outlearn's room, not Unity's.")
    print("Our champion trained in this room and Unity's model did not: these are not its scores in Unity.")


if __name__ == "__main__":
    main()
