"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.levels import Stage

MODEL_HELP = "An opponent (rookie, rival, champion, blind, scripted, random), a run id, or an .onnx file."


def _check_seed(seed: int | None) -> int | None:
    from outlearn.sim.seeds import PLAY_SEEDS

    if seed is not None and seed not in PLAY_SEEDS:
        raise UserError(f"--seed must be from 0 to {PLAY_SEEDS[-1]}, not {seed}.")
    return seed


def seed_option(help: str) -> typer.models.OptionInfo:
    return typer.Option("--seed", metavar="N", callback=_check_seed, help=help)


StageArgument = Annotated[
    str,
    typer.Argument(metavar="STAGE", help="A level, or level/stage such as sorter/20. See `outlearn list`."),
]
BoardOption = Annotated[
    Path | None, typer.Option("--board", metavar="FILE", help="A board file, for the labyrinth.")
]
SeedOption = Annotated[int | None, seed_option("The seed, which fixes everything left to chance.")]
ModelOption = Annotated[str, typer.Option("--model", metavar="MODEL", help=MODEL_HELP)]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=NUMBER", help="An environment parameter. See `outlearn list STAGE`."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON, one value a line.")]


def chosen_stage(stage_id: str, board: Path | None = None) -> "Stage":
    """The stage that STAGE and `--board` name."""
    from outlearn.levels import find_stage

    return find_stage(stage_id, board=None if board is None else str(board))


def chosen_parameters(stage: "Stage", assignments: list[str] | None) -> dict[str, float]:
    """The environment parameters that `--set` gives."""
    parameters = {}
    for assignment in assignments or ():
        name, _, number = assignment.partition("=")
        parameter = stage.spec.parameter(name.strip())
        try:
            parameters[parameter.name] = value = float(number)
        except ValueError:
            example = f"{parameter.name}={parameter.default:g}"
            raise UserError(f"--set {assignment} gives no number. Write it like --set {example}.") from None
        parameter.check(value)
    return parameters
