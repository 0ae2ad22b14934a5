"""Arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli.output import note
from outlearn.errors import UserError

if TYPE_CHECKING:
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
    typer.Argument(metavar="STAGE", help="A level, or level/stage such as sorter/20. See `outlearn list`."),
]
Board = Annotated[
    Path | None, typer.Option("--board", metavar="FILE", help="A board file, for the labyrinth.")
]
Seed = Annotated[int | None, seed_option("The seed, which fixes everything left to chance.")]
Model = Annotated[str, typer.Option("--model", metavar="MODEL", help=MODEL_HELP)]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=NUMBER", help="An environment parameter. See `outlearn list STAGE`."),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one value a line.")]


def chosen_stage(stage_id: str, board: Path | None = None) -> "Stage":
    """The stage that STAGE and `--board` name."""
    from outlearn.levels import find_stage
    from outlearn.levels.stage_files import stage_from_file

    return find_stage(stage_id) if board is None else stage_from_file(stage_id, board)


def chosen_parameters(stage: "Stage", assignments: list[str] | None) -> dict[str, float]:
    """The environment parameters that `--set` gives."""
    parameters = {}
    for assignment in assignments or ():
        name, _, number = assignment.partition("=")
        parameter = stage.spec.parameter(name.strip())
        if parameter.name in parameters:
            raise UserError(f"--set gives {parameter.name} twice. Keep one of the two.")
        try:
            parameters[parameter.name] = value = float(number)
        except ValueError:
            example = f"{parameter.name}={parameter.default:g}"
            raise UserError(f"--set {assignment} gives no number. Write it like --set {example}.") from None
        parameter.check(value)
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
