"""Arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli.output import note
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.coaching import puzzles as coaching
    from outlearn.levels import Stage
    from outlearn.players import Player

MODEL_HELP = "An opponent (rookie, rival, champion, blind, scripted, random), a run id, or an .onnx file."


def _check_seed(seed: int | None) -> int | None:
    from outlearn.sim.seeds import PLAY_SEEDS

    if seed is not None and seed not in PLAY_SEEDS:
        raise UserError(f"--seed must be from 0 to {PLAY_SEEDS[-1]}, not {seed}.")
    return seed


def seed_option(help: str) -> typer.models.OptionInfo:
    return typer.Option("--seed", metavar="N", callback=_check_seed, help=help)


StageId = Annotated[
    str,
    typer.Argument(
        metavar="STAGE", help="A stage from `outlearn list`, such as sorter/20, or a level's .py file."
    ),
]
Board = Annotated[
    Path | None, typer.Option("--board", metavar="FILE", help="A board file, for the labyrinth.")
]
Seed = Annotated[int | None, seed_option("The seed, which fixes everything left to chance.")]
Opponent = Annotated[
    str | None, typer.Option("--vs", metavar="MODEL", help="In a duel, the model in the other seat.")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=NUMBER", help="An environment parameter. See `outlearn list STAGE`."),
]
Puzzle = Annotated[
    str | None, typer.Option("--puzzle", metavar="ID|FILE", help="A puzzle. See `outlearn puzzles`.")
]
Config = Annotated[
    str | None,
    typer.Option("--config", metavar="FILE|RECIPE", help="ML-Agents YAML, or a shipped recipe's name."),
]
Method = Annotated[
    str | None, typer.Option("--method", metavar="METHOD", help="ppo, sac, dqn, clone or self-imitate.")
]
Demos = Annotated[bool, typer.Option("--demos", help="Start PPO from your demonstrations.")]
Aids = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="AID", help="Add memory, curiosity, rnd or gail. Repeat it for several."),
]
Init = Annotated[
    str | None, typer.Option("--init", metavar="MODEL", help="Start from a run, opponent or .onnx file.")
]
MaxSteps = Annotated[
    int | None,
    typer.Option("--max-steps", metavar="N", min=1, help="Stop after the update that reaches N decisions."),
]
MaxSeconds = Annotated[
    float | None,
    typer.Option("--max-seconds", metavar="S", min=0.001, help="End after this long, by the clock."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=NUMBER", help="An environment parameter, or a setting such as learning_rate."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one value a line.")]


def chosen_stage(stage_id: str, board: Path | None = None) -> "Stage":
    """The stage that STAGE and `--board` name."""
    from outlearn.levels.opening import open_stage
    from outlearn.levels.stage_files import is_level_file, stage_from_file

    if board is None:
        return open_stage(stage_id)
    return open_stage(stage_id, board=board) if is_level_file(stage_id) else stage_from_file(stage_id, board)


def chosen_puzzle(name: str, stage_id: str | None, **closed_options: object) -> "coaching.Puzzle":
    """The puzzle that `--puzzle` names. It settles the stage, and each of `closed_options`."""
    from outlearn.coaching.puzzles import find_puzzle

    puzzle = find_puzzle(name)
    if stage_id not in (None, puzzle.stage.id, puzzle.stage.level):
        raise UserError(
            f"The puzzle {puzzle.id} is on {puzzle.stage.id}, not {stage_id}. Leave the stage out."
        )
    for option, value in closed_options.items():
        if value is not None and value is not False:
            raise UserError(f"--{option} is not open in a puzzle, whose file settles it. Leave it out.")
    return puzzle


def chosen_numbers(assignments: list[str] | None) -> dict[str, float]:
    """What `--set` gives, whatever the names."""
    numbers = {}
    for assignment in assignments or ():
        name, _, number = assignment.partition("=")
        name = name.strip()
        if name in numbers:
            raise UserError(f"--set gives {name} twice. Keep one of the two.")
        try:
            numbers[name] = float(number)
        except ValueError:
            raise UserError(f"--set {assignment} gives no number. Write it like --set {name}=0.5.") from None
    return numbers


def chosen_variations(variations: list[str] | None) -> dict[str, list[float]]:
    """What `--vary` gives."""
    values: dict[str, list[float]] = {}
    for variation in variations or ():
        name, _, numbers = variation.partition("=")
        if (name := name.strip()) in values:
            raise UserError(f"--vary gives {name} twice. Put all its values in one list.")
        try:
            values[name] = [float(number) for number in numbers.strip().rstrip(",").split(",")]
        except ValueError:
            raise UserError(
                f"--vary {variation} gives no list of numbers. Write it like --vary {name}=1,2,4."
            ) from None
    return values


def chosen_parameters(stage: "Stage", assignments: list[str] | None) -> dict[str, float]:
    """The environment parameters that `--set` gives."""
    parameters = chosen_numbers(assignments)
    for name, value in parameters.items():
        stage.spec.parameter(name).check(value)
    return parameters


def playing_parameters(
    stage: "Stage", players: Sequence["Player"], assignments: list[str] | None
) -> dict[str, float]:
    """Those that `--set` gives, over the physics that the players were trained with."""
    from outlearn.players import shared_parameters

    chosen = chosen_parameters(stage, assignments)
    parameters = shared_parameters(players, chosen)
    note_brought_physics(stage, parameters, chosen)
    return parameters


def note_brought_physics(stage: "Stage", parameters: dict[str, float], chosen: dict[str, float]) -> None:
    """Say what physics a model or a recording has brought, besides what was `chosen` with `--set`."""
    from outlearn.sim import parameters_text

    changed = stage.spec.changed_physics(parameters)
    if brought := {name: value for name, value in changed.items() if name not in chosen}:
        note(f"Playing with {parameters_text(brought)}, to match the model or the recording.")
