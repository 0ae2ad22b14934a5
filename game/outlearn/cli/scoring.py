"""`evaluate` and `tournament`: scores without a window."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import chosen_parameters, chosen_stage, playing_parameters, seed_option
from outlearn.cli.output import note, print_json, print_table, say, with_progress
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.scoring.evaluation import Evaluation
    from outlearn.scoring.standings import Entrant
    from outlearn.sim import Score

MAX_EPISODES = 1_000_000
MAX_SECONDS_EACH = 86_400
MOST_SKIPPED_SHOWN = 30

app = typer.Typer()

EpisodesOption = Annotated[
    int, typer.Option("--episodes", metavar="N", min=1, max=MAX_EPISODES, help="How many rounds to play.")
]
FirstSeedOption = Annotated[int, seed_option("The first round's seed. The others count up from it.")]


@app.command()
def evaluate(
    stage_id: options.StageId,
    model: options.Model = "champion",
    episodes: EpisodesOption = 100,
    seed: FirstSeedOption = 0,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Score a model over many rounds, without a window."""
    from outlearn.players.policy import PolicyPlayer
    from outlearn.runs.models import load_player
    from outlearn.scoring import evaluation

    stage, seeds = chosen_stage(stage_id, board), _seeds(seed, episodes)
    player = load_player(model, stage)
    parameters = playing_parameters(stage, [player], assignments)
    size = evaluation.BATCH_ARENAS
    batches = [seeds[first : first + size] for first in range(0, episodes, size)]
    played = (
        evaluation.evaluate(player, batch, parameters) for batch in with_progress(batches, len(batches))
    )
    result = sum(played, evaluation.Evaluation((), ()))
    if as_json:
        names = {"stage": stage.id, "model": player.name, "description": player.description}
        card = (
            player.card.model_dump(exclude={"contract", "settings"})
            if isinstance(player, PolicyPlayer)
            else None
        )
        print_json({**names, "seed": seed, "parameters": parameters, **result.summary(), "card": card})
        return
    score = stage.spec.score
    say(f"{player.name} on {stage.id}: {player.description}")
    say(f"  rounds       {episodes}, on seeds {seeds[0]} to {seeds[-1]}")
    for name, value in parameters.items():
        say(f"  with         {name} = {value:g}")
    say(f"  success      {_success(result)}")
    if result.successes:
        better = "higher" if score.higher_is_better else "lower"
        say(f"  mean score   {_score(result, score)} over the successes; {better} is better")
    say(f"  mean reward  {result.mean_reward:.2f}")
    sentences = {ending.name: ending.sentence for ending in stage.spec.endings}
    for cause, count in result.failures.items():
        say(f"  failed       {count} × {cause}: {sentences[cause]}")
    say("Ranges in brackets are 95% confidence intervals.")


@app.command()
def tournament(
    stage_id: options.StageId,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Holds the .onnx files, at any depth.")],
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also save the table as CSV.")
    ] = None,
    episodes: EpisodesOption = 100,
    seed: FirstSeedOption = 0,
    max_seconds: Annotated[float, typer.Option(metavar="S", help="The time that each model may take.")] = 60,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Rank a folder of models on the same seeds."""
    from outlearn.files import check_not_an_input
    from outlearn.players import shipped_fingerprints
    from outlearn.scoring.standings import ranked, with_copies_flagged, write_csv
    from outlearn.scoring.tournament import find_entrants, play_all

    stage = chosen_stage(stage_id, board)
    parameters, seeds = chosen_parameters(stage, assignments), _seeds(seed, episodes)
    if not 0 < max_seconds <= MAX_SECONDS_EACH:
        raise UserError(f"--max-seconds must be above 0 and at most {MAX_SECONDS_EACH}, not {max_seconds:g}.")
    entrants, others = find_entrants(folder)
    if csv:
        if csv.suffix.lower() in (".onnx", ".data"):
            raise UserError(f"--csv {csv} would overwrite a model. Give a name that ends in .csv.")
        check_not_an_input(csv, [board, *entrants])
    _name_skipped([path.relative_to(folder) for path in others if not csv or path.resolve() != csv.resolve()])
    models = {path.relative_to(folder).as_posix(): path for path in entrants}
    played = with_progress(play_all(stage, models, seeds, parameters, max_seconds), len(models))
    entries = with_copies_flagged(ranked(played, stage.spec.score), shipped_fingerprints(stage))
    try:
        if csv:  # first, since whatever reads the output may stop the command by closing it
            write_csv(entries, csv)
            note(f"Saved {csv}.")
    finally:
        if as_json:
            print_json([entry.row() for entry in entries])
        else:
            say(f"{stage.id}, seeds {seeds[0]} to {seeds[-1]}, ranked by the share of same-seed duels won.")
            _print_standings(entries, stage.spec.score)
    if not entries[0].evaluation:
        raise UserError(f"No model in {folder} could play {stage.id}. Each one's note gives the cause.")


def _name_skipped(files: list[Path]) -> None:
    if files:
        shown = ", ".join(path.as_posix() for path in files[:MOST_SKIPPED_SHOWN])
        more = f" and {len(files) - MOST_SKIPPED_SHOWN:,} more" if files[MOST_SKIPPED_SHOWN:] else ""
        note(f"Skipped, since they are not .onnx files: {shown}{more}.")


def _print_standings(entries: list["Entrant"], score: "Score") -> None:
    rows = []
    for entry in entries:
        if entry.evaluation:
            duels = "-" if entry.duels_won is None else f"{entry.duels_won:.1%}"
            figures = duels, _success(entry.evaluation), _score(entry.evaluation, score)
            rows.append((_place(entry), entry.name, *figures, entry.note))
        else:
            rows.append(("-", entry.name, "-", "-", "-", entry.note))
    figure_names = "duels won", "success", "mean score"
    print_table(("rank", "model", *figure_names, "note"), rows, right=figure_names)
    say("Ranges in brackets are 95% confidence intervals.")
    if any(entry.rank_range and entry.rank_range[0] < entry.rank_range[1] for entry in entries):
        say("A rank with a range is too close to call among those places. More --episodes may settle it.")


def _place(entry: "Entrant") -> str:
    assert entry.rank_range
    best, worst = entry.rank_range
    return str(entry.rank) if best == worst else f"{entry.rank} ({best}-{worst})"


def _seeds(first: int, episodes: int) -> range:
    from outlearn.sim.seeds import PLAY_SEEDS

    if first + episodes - 1 not in PLAY_SEEDS:
        raise UserError(f"The last round's seed would pass {PLAY_SEEDS[-1]}. Use a smaller --seed.")
    return range(first, first + episodes)


def _success(result: "Evaluation") -> str:
    low, high = result.success_interval
    return f"{result.success_rate:.1%} [{low:.1%}, {high:.1%}]"


def _score(result: "Evaluation", score: "Score") -> str:
    if result.mean_score is None:
        return "-"
    interval = result.score_interval
    return score.format(result.mean_score) + (f" [{interval[0]:.2f}, {interval[1]:.2f}]" if interval else "")
