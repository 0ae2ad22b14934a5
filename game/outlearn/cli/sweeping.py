"""`outlearn sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import chosen_numbers, chosen_stage, chosen_variations
from outlearn.cli.output import note, print_json, print_table, say
from outlearn.cli.scoring import USUAL_EPISODES, EpisodesOption, success_text

if TYPE_CHECKING:
    from outlearn.api import Comparison

app = typer.Typer()


@app.command()
def sweep(
    stage_id: options.StageId,
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", file_okay=False, help="For the results. Name it again to go on.")
    ],
    variations: Annotated[
        list[str] | None,
        typer.Option(
            "--vary",
            metavar="NAME=A,B,C",
            help="Values for a name that `train --set` takes. Repeat it to cross several.",
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="How many runs of each combination.")] = 3,
    episodes: EpisodesOption = USUAL_EPISODES,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many runs at once. By default, one a core.")
    ] = None,
    config: options.Config = None,
    method: options.Method = None,
    demos: options.Demos = False,
    aids: options.Aids = None,
    init: options.Init = None,
    opponent: options.Opponent = None,
    max_steps: options.MaxSteps = None,
    max_seconds: options.MaxSeconds = None,
    assignments: options.Settings = None,
    board: options.Board = None,
    as_json: options.Json = False,
) -> None:
    """Train with several settings on several seeds, and compare them. Writes a table and a plot."""
    from outlearn import api

    found = api.sweep(
        chosen_stage(stage_id, board),
        chosen_variations(variations),
        out=out,
        seeds=seeds,
        settings=chosen_numbers(assignments),
        episodes=episodes,
        jobs=jobs,
        progress=lambda done, total: note(f"{done} of {total} runs are done."),
        config=config,
        method=method,
        demos=demos,
        aids=aids or (),
        init=init,
        vs=opponent,
        max_steps=max_steps,
        max_seconds=max_seconds,
    )
    if as_json:
        print_json([group.as_dict() for group in found.groups])
    else:
        _print_groups(found)
        across = f"across {seeds} seeds" if seeds > 1 else "for the test's own luck"
        say(f"Each model played {episodes} fresh rounds. Ranges in brackets are 95% intervals {across}.")
    for line in (*found.conclusions, f"Saved {found.table} and {found.plot.name}."):
        (note if as_json else say)(line)


def _print_groups(found: "Comparison") -> None:
    rows = []
    for group in found.groups:
        interval = group.interval("mean_reward")
        diverged = sum(each.ending == "diverged" for each in group.trials)
        rows.append(
            (
                *(f"{value:.10g}" for value in group.settings.values()),
                success_text(group),
                f"{group.mean('mean_reward'):.2f}"
                + (" [{:.2f}, {:.2f}]".format(*interval) if interval else ""),
                f"{group.mean('steps'):,.0f}",
                f"{diverged} diverged" if diverged else "",
            )
        )
    headings = *found.groups[0].settings, "success", "reward", "steps"
    print_table((*headings, ""), rows, right=headings)
