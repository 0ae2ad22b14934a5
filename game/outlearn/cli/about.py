"""`list` and `doctor`: what the game offers, and whether this computer can run it."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outlearn.cli import options
from outlearn.cli.options import chosen_stage
from outlearn.cli.output import print_json, print_table, say
from outlearn.scoring.findings import PROBLEM, Finding

if TYPE_CHECKING:
    from outlearn.levels import Stage

app = typer.Typer()


@app.command("list")
def list_stages(
    stage_id: Annotated[
        str | None, typer.Argument(metavar="[STAGE]", help="Describe this one, with its parameters.")
    ] = None,
    board: options.Board = None,
    as_json: options.Json = False,
) -> None:
    """List the stages and their opponents."""
    from outlearn.levels import all_stages
    from outlearn.levels.stage_files import levels_by_suffix
    from outlearn.players import BASELINES, opponents

    if stage_id is None and board is not None:
        levels = levels_by_suffix()
        stage_id = levels.get(board.suffix.lower(), next(iter(levels.values()))).name
    stages = all_stages() if stage_id is None else [chosen_stage(stage_id, board)]
    if as_json:
        print_json([_listing(stage) for stage in stages])
    elif stage_id is not None:
        _describe(stages[0])
    else:
        rows = [(stage.id, stage.title, ", ".join(opponents(stage)) or "-") for stage in stages]
        print_table(("stage", "title", "trained opponents"), rows)
        say(f"Every stage also has {' and '.join(BASELINES)}. `outlearn list STAGE` says more about one.")
        _list_level_files()


@app.command()
def doctor(as_json: options.Json = False) -> None:
    """Check this computer. Covers OpenGL, sound, pads, models, the data folder and the training extra."""
    from outlearn.cli.checks import run_checks

    report_findings(run_checks(), as_json)


def report_findings(findings: list[Finding], as_json: bool) -> None:
    if as_json:
        print_json([asdict(finding) for finding in findings])
    else:
        print_table(("check", "status", "detail"), [(f.check, f.status, f.detail) for f in findings])
    if any(finding.status == PROBLEM for finding in findings):
        raise typer.Exit(1)


def _list_level_files() -> None:
    """None of them is run."""
    from outlearn.levels.simple.source import example_files, level_files, levels_folder, stated_goal
    from outlearn.levels.stage import FILE_LEVEL

    files = {f"{FILE_LEVEL}/{name}": path for name, path in example_files().items()}
    files |= {str(path): path for path in level_files(levels_folder())}
    say()
    print_table(("level in one file", "goal"), [(name, stated_goal(path)) for name, path in files.items()])
    say("`outlearn new FILE` starts one of your own.")


def _listing(stage: "Stage") -> dict[str, Any]:
    from outlearn.levels.env_ids import env_id, env_kwargs
    from outlearn.players import opponents

    return {
        "id": stage.id,
        "title": stage.title,
        "goal": stage.goal,
        "env_id": env_id(stage),
        "env_kwargs": env_kwargs(stage),
        "seats": stage.spec.seats,
        "opponents": opponents(stage),
        "parameters": {name: parameter.default for name, parameter in stage.spec.parameters.items()},
    }


def _describe(stage: "Stage") -> None:
    from outlearn.levels.env_ids import env_id
    from outlearn.players import baseline_names, opponents
    from outlearn.sim import TICK_SECONDS

    spec = stage.spec
    say(f"{stage.id}: {stage.title}. {stage.goal}")
    say(f"  opponents    {', '.join([*opponents(stage), *baseline_names(stage)])}")
    for name, style in stage.styles.items():
        say(f"    {name:<11}{style}")
    say(f"  score        {spec.score.name}; {'higher' if spec.score.higher_is_better else 'lower'} is better")
    say(f"  time limit   {spec.max_ticks * TICK_SECONDS:g} s")
    say(f"  observation  {len(spec.observations)} numbers")
    say(f"  action       {spec.action_space}, every {spec.decision_period * TICK_SECONDS:g} s")
    say(f"  Gymnasium    {env_id(stage)}")
    say()
    rows = [
        (p.name, f"{p.default:g}", f"{p.low:g} to {p.high:g} {p.unit}".strip(), p.help)
        for p in spec.parameters.values()
    ]
    print_table(("parameter", "default", "range", "meaning"), rows, right=["default"])
