"""`outlearn evaluate`, and the way that scores are printed."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import (
    MODEL_HELP,
    chosen_parameters,
    chosen_stage,
    chosen_variations,
    note_brought_physics,
    seed_option,
)
from outlearn.cli.output import note, print_json, print_table, say, with_progress
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.api import Report
    from outlearn.levels import Stage
    from outlearn.scoring.comparison import Group
    from outlearn.scoring.evaluation import Evaluation
    from outlearn.sim import Score

USUAL_EPISODES, MAX_EPISODES = 100, 1_000_000
PLOT_SUFFIXES = ".png", ".svg", ".pdf"
BAR_LENGTH = 25
INTERVALS = "Ranges in brackets are 95% confidence intervals."

app = typer.Typer()

EpisodesOption = Annotated[
    int, typer.Option("--episodes", metavar="N", min=1, max=MAX_EPISODES, help="How many rounds to play.")
]
FirstSeedOption = Annotated[int, seed_option("The first round's seed. The others count up from it.")]


@app.command()
def evaluate(
    stage_id: options.StageId,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help=f"{MODEL_HELP} By default the champion, or your own level's last agent.",
        ),
    ] = None,
    opponent: options.Opponent = None,
    episodes: EpisodesOption = USUAL_EPISODES,
    seed: FirstSeedOption = 0,
    variation: Annotated[
        str | None,
        typer.Option("--vary", metavar="NAME=A,B,C", help="Test with each value of one parameter."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --vary, also save a plot: .png, .svg or .pdf.")
    ] = None,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Score a model over many rounds, without a window."""
    from outlearn import api

    if out and not (variation and out.suffix.lower() in PLOT_SUFFIXES):
        raise UserError(
            f"--out saves the plot of --vary. Give both, and a name that ends in {', '.join(PLOT_SUFFIXES)}."
        )
    stage = chosen_stage(stage_id, board)
    chosen = chosen_parameters(stage, assignments)
    test = partial(api.evaluate, stage, model, episodes=episodes, seed=seed, vs=opponent)
    if variation is None:
        report = test(parameters=chosen, progress=lambda batches: with_progress(batches, len(batches)))
        note_brought_physics(stage, report.parameters, chosen)
        return print_json(report.as_dict()) if as_json else _print_report(report, stage)
    ((name, values),) = chosen_variations([variation]).items()
    if name in chosen:
        raise UserError(f"{name} is both set and varied. Keep one of the two.")
    for value in values:
        stage.spec.parameter(name).check(value)
    reports = {value: test(parameters=chosen | {name: value}) for value in with_progress(values, len(values))}
    first = reports[values[0]]
    note_brought_physics(stage, first.parameters, chosen | {name: 0})
    if out:
        from outlearn.scoring.plots import plot_against_setting

        results = {value: report.rounds for value, report in reports.items()}
        plot_against_setting(f"{first.model} on {stage.id}", name, results, out)
        note(f"Saved {out}.")
    if as_json:
        return print_json([report.as_dict() for report in reports.values()])
    return _print_reports(name, reports, stage)


def _print_report(report: "Report", stage: "Stage") -> None:
    score, result = stage.spec.score, report.rounds
    say(f"{report.model} on {stage.id}: {report.description}")
    for other in report.players[1:]:
        say(f"  against      {other.name}: {other.description}; they change seats after each match")
    say(f"  rounds       {report.episodes}, on seeds {report.seed} to {report.seed + report.episodes - 1}")
    for name, value in report.parameters.items():
        say(f"  with         {name} = {value:g}")
    say(f"  success      {success_text(result)}")
    if report.opponent:
        say(f"  drawn        {result.draw_rate:.1%}")
    if result.successes:
        better = "higher" if score.higher_is_better else "lower"
        say(f"  mean score   {score_text(result, score)} over the successes; {better} is better")
    say(f"  mean reward  {result.mean_reward:.2f}")
    examples = {outcome.cause: outcome for outcome in result.outcomes if not outcome.success}
    for cause, count in result.failures.items():
        say(f"  failed       {count} × {cause}: {examples[cause].sentence(stage.spec)}")
    say(INTERVALS)


def _print_reports(name: str, reports: "Mapping[float, Report]", stage: "Stage") -> None:
    first = next(iter(reports.values()))
    against = f", against {first.opponent}" if first.opponent else ""
    say(f"{first.model} on {stage.id}{against}: {first.episodes} rounds for each value")
    rows = [
        (
            f"{value:g}",
            ("#" * round(BAR_LENGTH * report.success_rate)).ljust(BAR_LENGTH, "."),
            success_text(report.rounds),
            score_text(report.rounds, stage.spec.score),
        )
        for value, report in reports.items()
    ]
    print_table((name, "success", "", "mean score"), rows, right=[name, "", "mean score"])
    say(INTERVALS)


def success_text(result: "Evaluation | Group") -> str:
    low, high = result.success_interval
    return f"{result.success_rate:.1%} [{low:.1%}, {high:.1%}]"


def score_text(result: "Evaluation", score: "Score") -> str:
    if result.mean_score is None:
        return "-"
    interval = result.score_interval
    return score.format(result.mean_score) + (f" [{interval[0]:.2f}, {interval[1]:.2f}]" if interval else "")
