"""`play`, `watch`, `lab` and `render`: the commands that draw."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import (
    MODEL_HELP,
    chosen_parameters,
    chosen_stage,
    note_brought_physics,
    seed_option,
)
from outlearn.cli.output import note, print_json, say
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.campaign.plan import RacePlan

app = typer.Typer()

ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="MODEL", help=f"{MODEL_HELP} Repeat it for several, or for both seats."),
]


@app.command()
def play(
    stage_id: options.StageId,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--vs",
            metavar="MODEL",
            help=f"{MODEL_HELP} A race takes recordings, and several. A duel takes `person`.",
        ),
    ] = None,
    seed: options.Seed = None,
    board: options.Board = None,
    assignments: options.Set = None,
) -> None:
    """Play a stage: a race against the ghost of an AI on the same seed, or a duel."""
    from outlearn.campaign.plan import plan_race
    from outlearn.ui import app as window

    stage = chosen_stage(stage_id, board)
    chosen = chosen_parameters(stage, assignments)
    plan = plan_race(stage, models or [], seed, chosen)
    _introduce(plan, chosen)
    window.play(plan, models or None)


@app.command()
def watch(
    stage_id: options.StageId,
    models: ModelsOption = None,
    seed: options.Seed = None,
    board: options.Board = None,
    assignments: options.Set = None,
) -> None:
    """Watch the AI play a stage."""
    from outlearn.campaign.plan import plan_watch
    from outlearn.ui import app as window

    stage = chosen_stage(stage_id, board)
    chosen = chosen_parameters(stage, assignments)
    plan = plan_watch(stage, models or [], seed, chosen)
    _introduce(plan, chosen)
    _name_second_player(plan, models)
    window.watch(plan, models or None)


@app.command()
def lab() -> None:
    """Open the learning lab. It has grid worlds, reward stories and Markov models."""
    from outlearn.ui import app as window

    window.lab()


@app.command()
def render(
    stage_id: options.StageId,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png for a picture, or a .gif for a clip.")],
    models: ModelsOption = None,
    seed: Annotated[int, seed_option("The round to show.")] = 0,
    size: Annotated[str | None, typer.Option(metavar="WIDTHxHEIGHT", help="In pixels.")] = None,
    start: Annotated[
        float | None, typer.Option(metavar="S", help="The picture's moment or the clip's first, in seconds.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="The clip's length.")] = None,
    inspect: Annotated[bool, typer.Option("--inspect", help="Show what the first model senses.")] = False,
    flat: Annotated[bool, typer.Option("--flat", help="Show the labyrinth from straight above.")] = False,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Save a picture or a clip of the AI at play. Needs no display."""
    from outlearn.campaign.plan import plan_watch
    from outlearn.files import check_not_an_input
    from outlearn.runs.models import strongest
    from outlearn.ui.export import pictures as renderer

    stage = chosen_stage(stage_id, board)
    pixels = None if size is None else _pixels(size)
    check_not_an_input(out, [board, *map(Path, models or ())])
    chosen = chosen_parameters(stage, assignments)
    plan = plan_watch(stage, models or [strongest(stage)], seed, chosen)
    _introduce(plan, chosen)
    _name_second_player(plan, models)
    renderer.render(
        plan.players,
        out,
        seed=seed,
        parameters=plan.parameters,
        size=pixels,
        start=start,
        seconds=seconds,
        inspect=inspect,
        flat=flat,
    )
    if as_json:
        print_json({"path": out.absolute(), "stage": stage.id, "seed": seed})
    else:
        say(f"Saved {out}.")


def _introduce(plan: "RacePlan", chosen: dict[str, float]) -> None:
    """Say what is assumed about a stranger's model, and what physics the opponents have brought."""
    from outlearn.players.foreign.player import ForeignPlayer

    for player in plan.players:
        if isinstance(player, ForeignPlayer):
            note(f"{player.name}: {player.description}")
    note_brought_physics(plan.stage, plan.parameters, chosen)


def _name_second_player(plan: "RacePlan", models: list[str] | None) -> None:
    if plan.stage.spec.is_duel and len(models or ()) == 1:
        other = plan.players[0].stage.seating.opponent.name
        note(f"No second player was named, so {other} takes the other seat. A second --model chooses one.")


def _pixels(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", size)
    if not match:
        raise UserError(f"--size {size} is not a width and a height. Write it like --size 1280x720.")
    return int(match[1]), int(match[2])
