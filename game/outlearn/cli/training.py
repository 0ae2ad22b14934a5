"""`outlearn train` and `outlearn runs`."""

import codecs
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outlearn.cli import options
from outlearn.cli.options import chosen_numbers, chosen_puzzle, chosen_stage, seed_option
from outlearn.cli.output import note, print_json, say, showing
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.runs.config import TrainingConfig

app = typer.Typer()


def _option(name: str, metavar: str | None, help: str, **more: Any) -> typer.models.OptionInfo:
    return typer.Option(name, metavar=metavar, help=help, **more)


@app.command()
def train(
    context: typer.Context,
    stage: Annotated[
        str | None,
        typer.Argument(
            metavar="STAGE", help="As in `outlearn list`, or a level's .py file. A puzzle names its own."
        ),
    ] = None,
    puzzle_name: options.Puzzle = None,
    config: options.Config = None,
    method: options.Method = None,
    demos: options.Demos = False,
    aids: options.Aids = None,
    init: options.Init = None,
    opponent: Annotated[
        str | None, _option("--vs", "MODEL", "In a duel, practise against this one, and not against itself.")
    ] = None,
    run_id: Annotated[str | None, _option("--run-id", "ID", "A name for the run.")] = None,
    seed: Annotated[int | None, seed_option("The same seed gives the same model.")] = None,
    max_steps: options.MaxSteps = None,
    max_seconds: options.MaxSeconds = None,
    resume: Annotated[
        bool, _option("--resume", None, "Go on with --run-id, or the stage's last run.")
    ] = False,
    force: Annotated[bool, _option("--force", None, "Move an earlier run of this id aside.")] = False,
    dry_run: Annotated[bool, _option("--dry-run", None, "Print the settings, and do not train.")] = False,
    assignments: options.Settings = None,
    board: options.Board = None,
    as_json: options.Json = False,
) -> None:
    """Train a model, and export it as ONNX. Ctrl+C stops, and keeps the best one so far."""
    with showing("Reading the settings"):
        from outlearn.api.training import TrainingPlan, plan_training
        from outlearn.cli.training_progress import train_and_report
        from outlearn.runs.folders import Run
        from outlearn.runs.limits import check_model_size
        from outlearn.runs.resuming import check_claim

        run, numbers = None if run_id is None else Run(run_id), chosen_numbers(assignments)
        puzzle = None
        if puzzle_name is not None:
            closed = {"config": config, "method": method, "demos": demos, "init": init, "resume": resume}
            puzzle = chosen_puzzle(puzzle_name, stage, board=board, vs=opponent, **closed, **{"with": aids})
            settings = puzzle.config(numbers, seed, max_steps).with_outlearn(max_seconds=max_seconds)
            check_model_size(settings)
            plan = TrainingPlan(settings, run, force=force)
        elif stage is None:
            raise UserError("Say what to train: a STAGE from `outlearn list`, or a puzzle with --puzzle.")
        else:
            plan = plan_training(
                chosen_stage(stage, board),
                config=config,
                settings=numbers,
                seed=seed,
                max_steps=max_steps,
                run_id=run_id,
                max_seconds=max_seconds,
                method=method,
                demos=demos,
                aids=aids or (),
                init=init,
                vs=opponent,
                resume=resume,
                force=force,
            )
        if plan.run and not dry_run:
            check_claim(plan.run, resume=resume, force=force)
    for text in plan.config.notes:
        note(text)
    if dry_run:
        _print_settings(plan.config.with_every_parameter(), as_json)
    else:
        train_and_report(plan, as_json, context.obj, puzzle)


@app.command(hidden=True)
def trainer(context: typer.Context) -> None:
    """Train one run after another for the window."""
    from outlearn.cli.trainer_service import serve

    command = context.find_root().command
    serve(lambda arguments, launch: command.main(["train", *arguments], standalone_mode=False, obj=launch))


@app.command()
def runs(
    run_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[RUN_ID]...", help="Runs to show side by side.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List your training runs, or compare some."""
    from outlearn.cli.training_runs import compare_runs, print_runs

    if run_ids:
        compare_runs(run_ids, as_json)
    else:
        print_runs(as_json)


def _print_settings(settings: "TrainingConfig", as_json: bool) -> None:
    if as_json:
        print_json(settings.to_document())
        return
    text = settings.to_yaml()
    # YAML's escapes come back as they were through any pipe, which other encodings than UTF-8 do not.
    if codecs.lookup(sys.stdout.encoding).name != "utf-8" or not text.replace("\n", "").isprintable():
        text = settings.to_yaml(ascii_only=True)
    for line in text.splitlines():
        say(line)
