"""`outlearn tournament`: a folder of models ranked, or marked against a puzzle."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import chosen_parameters, chosen_puzzle, chosen_stage, seed_option
from outlearn.cli.output import note, print_json, print_table, say, with_progress
from outlearn.cli.scoring import INTERVALS, MAX_EPISODES, USUAL_EPISODES, score_text, success_text
from outlearn.errors import UserError, first_few

if TYPE_CHECKING:
    from outlearn.coaching.puzzles import Puzzle
    from outlearn.levels import Stage
    from outlearn.scoring.standings import Entrant
    from outlearn.sim import Parameters, Score

MAX_SECONDS_EACH = 86_400
MOST_SKIPPED_SHOWN = 30
TRIAL_MATCHES, TRIAL_SECONDS = 4, 10.0

app = typer.Typer()


@app.command()
def tournament(
    first: Annotated[
        str, typer.Argument(metavar="STAGE", help="As in `outlearn list`. Leave it out with --puzzle.")
    ],
    folder: Annotated[
        Path | None, typer.Argument(metavar="FOLDER", help="Holds the .onnx files, at any depth.")
    ] = None,
    puzzle_name: options.Puzzle = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also save the table as CSV.")
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MAX_EPISODES,
            help=f"How many rounds to play, by default {USUAL_EPISODES}. In a duel, for each pair.",
        ),
    ] = None,
    seed: Annotated[
        int | None, seed_option("The first round's seed, by default 0. The others count up.")
    ] = None,
    max_seconds: Annotated[float, typer.Option(metavar="S", help="The time that each model may take.")] = 60,
    show: Annotated[bool, typer.Option("--show", help="Then show the leaders' final in the window.")] = False,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Rank a folder of models on the same seeds or in a round robin, or mark them against a puzzle."""
    from outlearn.coaching.class_marks import CAUTION, marked
    from outlearn.players import shipped_fingerprints
    from outlearn.scoring.evaluation import play_seeds
    from outlearn.scoring.standings import ranked, with_copies_flagged, write_csv
    from outlearn.scoring.tournament import play_all

    parameters: Parameters
    puzzle = round_seconds = None
    if puzzle_name is not None:
        closed = {"episodes": episodes, "seed": seed, "board": board, "set": assignments or None}
        puzzle = chosen_puzzle(puzzle_name, first if folder else None, **closed)
        stage, folder = puzzle.stage, folder or Path(first)
        seeds, parameters = puzzle.exam_seeds, puzzle.exam_physics()
        round_seconds = puzzle.block.pass_mark.round_seconds
    elif folder is None:
        raise UserError("Give a STAGE and then a FOLDER, or --puzzle and a FOLDER.")
    else:
        stage = chosen_stage(first, board)
        parameters = chosen_parameters(stage, assignments)
        seeds = play_seeds(seed or 0, episodes or USUAL_EPISODES)
    if not 0 < max_seconds <= MAX_SECONDS_EACH:
        raise UserError(f"--max-seconds must be above 0 and at most {MAX_SECONDS_EACH}, not {max_seconds:g}.")
    models = _entrants(folder, csv, [board, puzzle.path if puzzle else None])
    is_round_robin = stage.spec.is_duel and not puzzle
    if is_round_robin:
        entries, seeds = _round_robin(stage, models, seed or 0, episodes, parameters, max_seconds)
    else:
        opponents = puzzle.block.pass_mark.opponents if puzzle else ()
        played = play_all(stage, models, seeds, parameters, max_seconds, round_seconds, opponents)
        entries = ranked(with_progress(played, len(models)), stage.spec.score)
    entries = with_copies_flagged(entries, shipped_fingerprints(stage))
    if puzzle:
        entries = marked(puzzle, entries)
    try:
        if csv:  # first, since whatever reads the output may stop the command by closing it
            write_csv(entries, csv)
            note(f"Saved {csv}.")
    finally:
        if as_json:
            print_json([entry.row() for entry in entries])
        elif puzzle:
            _print_marks(entries, puzzle)
        elif is_round_robin:
            say(f"{stage.id}, a round robin. Each pair played {len(seeds):,} matches, changing seats.")
            _print_standings(entries, stage.spec.score)
        else:
            say(f"{stage.id}, seeds {seeds[0]} to {seeds[-1]}, ranked by the share of same-seed duels won.")
            _print_standings(entries, stage.spec.score)
    if puzzle:
        (note if as_json else say)(CAUTION)
    if not entries[0].evaluation:
        raise UserError(f"No model in {folder} could play {stage.id}. Each one's note gives the cause.")
    if show:
        from outlearn.campaign.plan import RacePlan
        from outlearn.coaching.final import Final
        from outlearn.ui import app as window

        if is_round_robin:
            leaders = [str(models[entry.name]) for entry in entries[:2]]
            window.watch(
                RacePlan(stage, seeds[0], chosen_parameters(stage, assignments), players=[]), leaders
            )
        else:
            window.final(Final.of(stage, entries, models, seeds, parameters, puzzle))


def _round_robin(
    stage: "Stage",
    models: dict[str, Path],
    first_seed: int,
    matches: int | None,
    parameters: "Parameters",
    max_seconds: float,
) -> tuple[list["Entrant"], range]:
    """Each model first has a short trial in another process, so that one which hangs cannot stop the rest."""
    from outlearn.runs.models import load_file
    from outlearn.scoring.evaluation import play_seeds
    from outlearn.scoring.round_robin import RoundRobin, usual_matches
    from outlearn.scoring.tournament import play_all

    trials = play_all(stage, models, range(TRIAL_MATCHES), parameters, max_seconds, TRIAL_SECONDS)
    entries = list(with_progress(trials, len(models)))
    fit = [entry for entry in entries if entry.evaluation]
    unfit = [entry for entry in entries if not entry.evaluation]
    if len(fit) < 2:
        cause = f" {unfit[0].name} cannot play: {unfit[0].note}" if unfit else " Add another."
        raise UserError(
            f"A round robin on {stage.id} needs two models, and the folder has {len(fit)}.{cause}"
        )
    seeds = play_seeds(first_seed, matches or usual_matches(len(fit)))
    if len(seeds) * len(fit) * (len(fit) - 1) // 2 > MAX_EPISODES:
        raise UserError(f"That makes over {MAX_EPISODES:,} matches in all. Use a smaller --episodes.")
    players = [load_file(entry.name, stage, models[entry.name]) for entry in fit]
    contest = RoundRobin(stage, players, seeds, parameters)
    for games in with_progress(contest.batches, len(contest.batches)):
        contest.play(games)
    return contest.rated(fit) + unfit, seeds


def _entrants(folder: Path, csv: Path | None, inputs: list[Path | None]) -> dict[str, Path]:
    """By their names within the folder."""
    from outlearn.files import check_not_an_input
    from outlearn.scoring.tournament import find_entrants

    entrants, others = find_entrants(folder)
    if csv:
        if csv.suffix.lower() in (".onnx", ".data"):
            raise UserError(f"--csv {csv} would overwrite a model. Give a name that ends in .csv.")
        check_not_an_input(csv, [*inputs, *entrants])
    _name_skipped([path.relative_to(folder) for path in others if not csv or path.resolve() != csv.resolve()])
    return {path.relative_to(folder).as_posix(): path for path in entrants}


def _print_marks(entries: list["Entrant"], puzzle: "Puzzle") -> None:
    from outlearn.coaching.marking import star_tasks

    say(f"{puzzle.title}, on {puzzle.stage.id}. To pass: {star_tasks(puzzle)[0]}.")
    rows = []
    for entry in entries:
        exam, mark = entry.evaluation, entry.mark
        if exam and mark:
            score = "-" if exam.mean_score is None else puzzle.stage.spec.score.format(exam.mean_score)
            steps = f"{entry.card.steps:,}" if entry.card else "-"
            figures = str(mark.stars), f"{len(exam.successes)} of {exam.episodes}", score, steps
            rows.append(
                (_place(entry), entry.name, "yes" if mark.stars else "no", *figures, "; ".join(mark.flags))
            )
        else:
            rows.append(("-", entry.name, "no", "-", "-", "-", "-", entry.note))
    figure_names = "stars", "finished", "mean score", "steps"
    print_table(("rank", "model", "solved", *figure_names, "flags"), rows, right=figure_names)


def _name_skipped(files: list[Path]) -> None:
    if files:
        shown = first_few([path.as_posix() for path in files], MOST_SKIPPED_SHOWN)
        note(f"Skipped, since they are not .onnx files: {shown}.")


def _print_standings(entries: list["Entrant"], score: "Score") -> None:
    rows = []
    for entry in entries:
        if entry.evaluation:
            duels = "-" if entry.duels_won is None else f"{entry.duels_won:.1%}"
            figures = duels, success_text(entry.evaluation), score_text(entry.evaluation, score)
            if entry.rating:
                rating = "{:.0f} [{:.0f}, {:.0f}]".format(*entry.rating)
                figures = rating, success_text(entry.evaluation), f"{entry.evaluation.draw_rate:.1%}"
            rows.append((_place(entry), entry.name, *figures, entry.note))
        else:
            rows.append(("-", entry.name, "-", "-", "-", entry.note))
    figure_names = ("rating", "won", "drawn") if entries[0].rating else ("duels won", "success", "mean score")
    print_table(("rank", "model", *figure_names, "note"), rows, right=figure_names)
    say(INTERVALS)
    if any(entry.rank_range and entry.rank_range[0] < entry.rank_range[1] for entry in entries):
        say("A rank with a range is too close to call among those places. More --episodes may settle it.")


def _place(entry: "Entrant") -> str:
    assert entry.rank_range
    best, worst = entry.rank_range
    return str(entry.rank) if best == worst else f"{entry.rank} ({best}-{worst})"
