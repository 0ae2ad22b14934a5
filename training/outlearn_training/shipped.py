"""Rebuilds the shipped models from their recipes: `python -m outlearn_training.shipped [NAME ...]`.

models/<policy>/<opponent>.onnx comes from recipes/<policy>-<opponent>.yaml, which holds its seed, its
step limit and, first under `stages`, the stage that it trains on. If its `init_path` names a recipe, that is
trained first.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from outlearn.files import write_atomically
from outlearn.levels import Stage, all_stages, find_stage
from outlearn.levels.simple import example_stage
from outlearn.levels.simple.source import example_files
from outlearn.players import opponent_names
from outlearn.runs.config import TrainingConfig, load_config
from outlearn.runs.config.loading import recipe_names
from outlearn.runs.folders import Run


def shipped_recipes() -> dict[str, tuple[Stage, str]]:
    """By recipe name: a stage that offers the opponent, and the opponent's name."""
    return {
        f"{stage.policy}-{opponent}": (stage, opponent)
        for stage in (*all_stages(), *map(example_stage, example_files()))
        for opponent in opponent_names(stage)
    }


def rebuild(folder: Path, recipe: str) -> str:
    from outlearn_training.session import train

    stage, opponent = shipped_recipes()[recipe]
    config = load_config(find_stage(load_config(stage, recipe).outlearn.stages[0]), recipe)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OUTLEARN_HOME"] = scratch  # these runs are not the user's own
        _train_ancestors(config)
        result = train(config)
        write_atomically(folder / stage.policy / f"{opponent}.onnx", result.model.read_bytes())
    best = result.best
    return (
        f"{recipe}: {best.success_rate:.1%} success and a score of {best.mean_score or 0:.2f} after "
        f"{best.steps:,} of {result.steps:,} steps, in {result.train_seconds:.0f} s"
    )


def _train_ancestors(config: TrainingConfig) -> None:
    from outlearn_training.session import train

    if (name := config.behavior.init_path) in recipe_names():
        parent = load_config(config.stage, name)
        _train_ancestors(parent)
        train(parent, Run(str(name)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped models from their recipes.")
    parser.add_argument("names", nargs="*", help="only the recipes whose names begin with one of these")
    parser.add_argument("--out", type=Path, default=Path("models"), help="the folder to write (models)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many to train at once")
    arguments = parser.parse_args()
    recipes = [name for name in shipped_recipes() if name.startswith(tuple(arguments.names) or "")]
    if not recipes:
        parser.error(f"No recipe matches. Choose from: {', '.join(shipped_recipes())}.")
    with ProcessPoolExecutor(min(arguments.jobs, len(recipes))) as pool:
        for line in pool.map(partial(rebuild, arguments.out), recipes):
            print(line, flush=True)


if __name__ == "__main__":
    main()
