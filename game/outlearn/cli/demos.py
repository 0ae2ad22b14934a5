"""`record`, `replay` and the `demos` group."""

import sys
from collections import Counter
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import MODEL_HELP, chosen_parameters, chosen_stage, playing_parameters, seed_option
from outlearn.cli.output import note, print_json, print_table, say
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.recordings.library import Entry, Listing

DEFAULT_EPISODES = 10
MAX_EPISODES = 100_000

app = typer.Typer()
group = typer.Typer(help="List, verify, delete and export recorded demonstrations.")

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[STAGE|FILE]...",
        help="Levels, stages, files or folders (./sorter is a folder). By default, the library.",
    ),
]
PlayerFilter = Annotated[
    str | None,
    typer.Option("--player", metavar="NAME", help="Only this player's: person, champion and so on."),
]
SuccessFilter = Annotated[
    bool | None, typer.Option("--successful/--failed", help="Only the successes, or only the failures.")
]


@app.command()
def record(
    stage: options.StageId,
    player: Annotated[
        str | None, typer.Option(metavar="MODEL", help=f"Record a model, without a window. {MODEL_HELP}")
    ] = None,
    opponent: options.Opponent = None,
    episodes: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MAX_EPISODES, help=f"With --player; {DEFAULT_EPISODES} by default."
        ),
    ] = None,
    seed: Annotated[int | None, seed_option("The first episode's seed. By default, a random one.")] = None,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Record demonstrations: your own play, or a model's."""
    import random

    from outlearn.recordings.demonstrations import record_episodes
    from outlearn.recordings.library import demos_folder
    from outlearn.runs.models import against, load_player, usual_opponent
    from outlearn.sim.duel import outcome_figure
    from outlearn.sim.seeds import PLAY_SEEDS
    from outlearn.ui import app as window

    chosen = chosen_stage(stage, board)
    if opponent is not None or (chosen.spec.is_duel and player):
        chosen = against(chosen, opponent or usual_opponent(chosen))
    if player is None:
        from outlearn.campaign.plan import RacePlan

        if episodes or as_json:
            raise UserError("--episodes and --json are for recording a model. Add --player MODEL.")
        plan = RacePlan(chosen, seed, chosen_parameters(chosen, assignments), players=[])
        window.play(plan, [opponent] if opponent else None, record=True)
        return
    model = load_player(player, chosen)
    parameters = playing_parameters(chosen, [model], assignments)
    first = random.choice(PLAY_SEEDS) if seed is None else seed
    seeds = [(first + offset) % len(PLAY_SEEDS) for offset in range(episodes or DEFAULT_EPISODES)]
    paths, successes = [], 0
    for path, outcome in record_episodes(model, seeds, parameters):
        paths.append(path)
        successes += outcome.success
        if not as_json:
            say(f"{path.name}  {outcome_figure(chosen.spec.score, outcome)}  {outcome.sentence(chosen.spec)}")
    if as_json:
        print_json({"episodes": len(paths), "successes": successes, "paths": paths})
    else:
        say(f"Saved {_count(len(paths))} in {demos_folder()}, {successes} successful.")


@app.command()
def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A recording's path, or its name.")],
) -> None:
    """Play a recording back. Pause, step, scrub and slow it."""
    from outlearn.cli import demos_selection as selection
    from outlearn.recordings.format import load_recording
    from outlearn.ui import app as window

    path = selection.locate(file)
    if path is None:
        raise selection.no_such_file(file)
    load_recording(path)  # a damaged file is named even where no window can open
    window.replay(path)


app.add_typer(group, name="demos")


@group.callback(invoke_without_command=True)
def list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_demos()


@group.command("list")
def list_demos(
    targets: Targets = None,
    player: PlayerFilter = None,
    success: SuccessFilter = None,
    as_json: options.Json = False,
) -> None:
    """List demonstrations, newest first."""
    from outlearn.cli import demos_selection as selection

    listing = selection.select(targets, player, success)
    for skipped in listing.skipped.values():
        note(f"Skipped: {skipped.message}")
    if as_json:
        print_json([_facts(entry) for entry in listing.entries])
    elif listing.entries:
        _print_entries(listing)
    else:
        say("No demonstrations found. Record some with `outlearn record STAGE`.")


@group.command()
def verify(
    targets: Targets = None,
    player: PlayerFilter = None,
    success: SuccessFilter = None,
    as_json: options.Json = False,
) -> None:
    """Read and simulate each recording again. Exits 1 if one is damaged or has drifted."""
    from outlearn.cli import demos_selection as selection
    from outlearn.recordings.playback import Verification, verify_recording

    listing = selection.select(targets, player, success)
    verdicts = {path: Verification(each.status, each.message) for path, each in listing.skipped.items()}
    verdicts |= {entry.path: verify_recording(entry.path) for entry in listing.entries}
    statuses = Counter[str](verdict.status for verdict in verdicts.values())
    if as_json:
        print_json([{"path": path, **vars(verdict)} for path, verdict in verdicts.items()])
    else:
        for verdict in verdicts.values():
            if verdict.status != "ok":
                say(verdict.message)
        shown = dict.fromkeys(["ok", "drifted", "damaged", *statuses])
        tally = ", ".join(f"{statuses[status]} {status}" for status in shown)
        say(f"Checked {_count(len(verdicts))}: {tally}.")
    named = [verdicts[path] for path in selection.named_files(targets) if path in verdicts]
    if statuses["damaged"] or statuses["drifted"] or any(verdict.status != "ok" for verdict in named):
        raise typer.Exit(1)


@group.command()
def delete(
    targets: Targets = None,
    player: PlayerFilter = None,
    success: SuccessFilter = None,
    damaged: Annotated[
        bool, typer.Option("--damaged", help="Only those that `verify` calls damaged.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete recordings. Asks first, unless you name each file."""
    from outlearn.cli import demos_selection as selection
    from outlearn.files import delete_file

    if not (targets or player or damaged) and success is None:
        raise UserError("Nothing was chosen. Name files or a stage, or give --player, --failed or --damaged.")
    listing = selection.select(targets, player, success)
    named = selection.named_files(targets)
    if damaged:
        by_stage = not all(map(selection.source_of, targets or ()))
        filtered = by_stage or bool(player) or success is not None
        paths = selection.damaged_files(listing, named, filtered=filtered)
    else:
        paths = selection.chosen_files(listing, named)
    if not (yes or named.issuperset(paths)):
        if not sys.stdin.isatty():
            raise UserError(f"This would delete {_count(len(paths))}. Add --yes to go ahead.")
        typer.confirm(f"Delete {_count(len(paths))}?", abort=True)
    deleted = []
    try:
        for path in paths:
            delete_file(path)
            deleted.append(path)
    finally:  # named afterwards, so that a closed pipe cannot stop the work halfway
        for path in deleted:
            say(f"Deleted {path}")
    say(f"Deleted {_count(len(paths))}.")


@group.command()
def export(
    stage: options.StageId,
    dataset_id: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="Minari's id for it, such as outlearn/sorter-3-v0."),
    ] = None,
    player: PlayerFilter = None,
    successful: Annotated[bool, typer.Option("--successful", help="Leave out the failures.")] = False,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Write a Minari dataset. It goes under MINARI_DATASETS_PATH, if that is set."""
    if not (find_spec("minari") and find_spec("h5py")):
        raise UserError(
            'Exporting needs Minari. Install it with `pip install ".[minari]"` in the game\'s folder.'
        )
    from outlearn.recordings.demonstrations import find_demonstrations
    from outlearn.recordings.minari_export import export_dataset

    chosen = chosen_stage(stage, board)
    parameters = chosen_parameters(chosen, assignments)
    physics_names = {each.name for each in chosen.spec.physics}
    for name in parameters.keys() - physics_names:
        raise UserError(f"Here --set chooses recordings by their physics, which {name} is not. Leave it out.")
    wanted = chosen.spec.changed_physics(parameters)
    found = find_demonstrations(
        chosen, player=player, successful_only=successful, accepts=lambda physics: physics == wanted
    )
    if found.left_out:
        note(found.left_out)
    for message in found.skipped:
        note(f"Skipped: {message}")
    dataset_id, folder = export_dataset(chosen, found.episodes, dataset_id)
    if as_json:
        print_json({"dataset_id": dataset_id, "path": folder, "episodes": len(found.episodes)})
    else:
        say(f"Wrote {_count(len(found.episodes))} to {folder}.")
        say(f'Load them with minari.load_dataset("{dataset_id}").')


def _facts(entry: "Entry") -> dict[str, object]:
    return {"path": entry.file, **vars(entry.summary), "recorded_at": entry.summary.recorded_at.isoformat()}


def _print_entries(listing: "Listing") -> None:
    """A column that no recording fills is left out."""
    from os.path import basename

    from outlearn.recordings.library import course_names

    summaries = [entry.summary for entry in listing.entries]
    names = course_names(summaries)
    columns = {
        "file": [basename(entry.file) for entry in listing.entries],  # noqa: PTH119
        "stage": [each.stage for each in summaries],
        "board": [names[each.course] if each.fingerprint else "" for each in summaries],
        "player": [each.who for each in summaries],
        "against": [each.opponent for each in summaries],
        "result": [each.result for each in summaries],
        "score": [each.score_text for each in summaries],
        "recorded": [each.local_time for each in summaries],
        "physics": [each.physics_text for each in summaries],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    print_table(list(filled), zip(*filled.values(), strict=True), right=["score"])


def _count(recordings: int) -> str:
    return f"{recordings:,} recording{'' if recordings == 1 else 's'}"
