"""`record`, `replay` and the `demos` group."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli.options import (
    MODEL_HELP,
    BoardOption,
    JsonOption,
    SetOption,
    StageArgument,
    chosen_parameters,
    chosen_stage,
    seed_option,
)
from outlearn.cli.output import note, print_json, print_table, say
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.store.recordings_library import Listing

DEFAULT_EPISODES = 10
MAX_EPISODES = 100_000

app = typer.Typer()
group = typer.Typer(help="List, verify, delete and export recorded demonstrations.")

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[STAGE|FILE]...", help="Levels, stages, files or folders. By default, the library."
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
    stage: StageArgument,
    player: Annotated[
        str | None, typer.Option(metavar="MODEL", help=f"Record a model, without a window. {MODEL_HELP}")
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MAX_EPISODES, help=f"With --player; {DEFAULT_EPISODES} by default."
        ),
    ] = None,
    seed: Annotated[int | None, seed_option("The first episode's seed. By default, a random one.")] = None,
    board: BoardOption = None,
    assignments: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record demonstrations: your own play, or a model's."""
    import random

    from outlearn.demonstrations import record_episodes
    from outlearn.players import load_player
    from outlearn.sim.seeds import PLAY_SEEDS
    from outlearn.store.recordings_library import demos_folder
    from outlearn.ui import app as window

    chosen = chosen_stage(stage, board)
    parameters = chosen_parameters(chosen, assignments)
    if player is None:
        if episodes or as_json:
            raise UserError("--episodes and --json are for recording a model. Add --player MODEL.")
        window.play(chosen, seed=seed, record=True, parameters=parameters)
        return
    first = random.choice(PLAY_SEEDS) if seed is None else seed
    seeds = [(first + offset) % len(PLAY_SEEDS) for offset in range(episodes or DEFAULT_EPISODES)]
    paths, successes = [], 0
    for path, outcome in record_episodes(load_player(player, chosen), seeds, parameters):
        paths.append(path)
        successes += outcome.success
        if not as_json:
            say(f"{path.name}  {chosen.spec.score.format(outcome.score)}  {outcome.sentence(chosen.spec)}")
    if as_json:
        print_json({"episodes": len(paths), "successes": successes, "paths": paths})
    else:
        say(f"Saved {_count(len(paths))} in {demos_folder()}, {successes} successful.")


@app.command()
def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A recording's path, or its name.")],
) -> None:
    """Play a recording back. Pause, step, scrub and slow it."""
    from outlearn.store.recordings import load_recording
    from outlearn.ui import app as window

    path = _locate(file)
    if path is None:
        raise _no_such_file(file)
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
    as_json: JsonOption = False,
) -> None:
    """List demonstrations, newest first."""
    from os.path import basename

    listing = _select(targets, player, success)
    for message in listing.damaged.values():
        note(f"Skipped: {message}")
    if as_json:
        print_json(
            [
                {"path": file, **vars(summary), "recorded_at": summary.recorded_at.isoformat()}
                for file, summary in listing.entries
            ]
        )
    elif listing.entries:
        rows = (
            (basename(file), each.stage, each.who, each.result, each.score_text, each.local_time)  # noqa: PTH119
            for file, each in listing.entries
        )
        print_table(("file", "stage", "player", "result", "score", "recorded"), rows, right=["score"])
    else:
        say("No demonstrations found. Record some with `outlearn record STAGE`.")


@group.command()
def verify(
    targets: Targets = None,
    player: PlayerFilter = None,
    success: SuccessFilter = None,
    as_json: JsonOption = False,
) -> None:
    """Read and simulate each recording again. Exits 1 if one is damaged or has drifted."""
    from outlearn.players.replay import Verdict, verify_recording

    listing = _select(targets, player, success)
    verdicts = {path: Verdict("damaged", message) for path, message in listing.damaged.items()}
    verdicts |= {entry.path: verify_recording(entry.path) for entry in listing.entries}
    statuses = [verdict.status for verdict in verdicts.values()]
    if as_json:
        print_json([{"path": path, **vars(verdict)} for path, verdict in verdicts.items()])
    else:
        for verdict in verdicts.values():
            if verdict.status != "ok":
                say(verdict.message)
        tally = ", ".join(f"{statuses.count(status)} {status}" for status in ("ok", "drifted", "damaged"))
        say(f"Checked {_count(len(verdicts))}: {tally}.")
    if set(statuses) - {"ok"}:
        raise typer.Exit(1)


@group.command()
def delete(
    targets: Targets = None,
    player: PlayerFilter = None,
    success: SuccessFilter = None,
    damaged: Annotated[
        bool, typer.Option("--damaged", help="Delete the library's unreadable files.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete recordings. Asks first, unless you name each file."""
    from outlearn.store.recordings_library import delete_recording, demos_folder

    if not (targets or player or damaged) and success is None:
        raise UserError("Nothing was chosen. Name files or a stage, or give --player, --failed or --damaged.")
    listing = _select(targets, player, success)
    named = {path for target in targets or () if (path := _locate(target)) and path.is_file()}
    paths = [] if damaged else [entry.path for entry in listing.entries]
    for path, message in listing.damaged.items():
        # An unreadable file elsewhere may be anything at all.
        if (damaged or path in named) and path.resolve().is_relative_to(demos_folder().resolve()):
            paths.append(path)
        elif path in named:
            raise UserError(f"{message} It is outside the library, so nothing was deleted.")
    if not (yes or named.issuperset(paths)):
        if not sys.stdin.isatty():
            raise UserError(f"This would delete {_count(len(paths))}. Add --yes to go ahead.")
        typer.confirm(f"Delete {_count(len(paths))}?", abort=True)
    for path in paths:
        delete_recording(path)
    say(f"Deleted {_count(len(paths))}.")


@group.command()
def export(
    stage: StageArgument,
    dataset_id: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="Minari's id for it, such as outlearn/sorter-3-v0."),
    ] = None,
    player: PlayerFilter = None,
    successful: Annotated[bool, typer.Option("--successful", help="Leave out the failures.")] = False,
    board: BoardOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a Minari dataset. It goes under MINARI_DATASETS_PATH, if that is set."""
    if not (find_spec("minari") and find_spec("h5py")):
        raise UserError(
            'Exporting needs Minari. Install it with `pip install ".[minari]"` in the game\'s folder.'
        )
    from outlearn.demonstrations import find_demonstrations
    from outlearn.minari_export import export_dataset

    chosen = chosen_stage(stage, board)
    found = find_demonstrations(chosen, player=player, successful_only=successful)
    for message in found.skipped:
        note(f"Skipped: {message}")
    dataset_id, folder = export_dataset(chosen, found.episodes, dataset_id)
    if as_json:
        print_json({"dataset_id": dataset_id, "path": folder, "episodes": len(found.episodes)})
    else:
        say(f"Wrote {_count(len(found.episodes))} to {folder}.")
        say(f'Load them with minari.load_dataset("{dataset_id}").')


def _locate(target: str) -> Path | None:
    """The file or folder that a path, or a name in the library, stands for."""
    from os.path import exists  # unlike Path.exists, it takes a name of any length

    from outlearn.store.recordings_library import SUFFIX, demos_folder

    places = (Path(target), demos_folder() / target, demos_folder() / f"{target}{SUFFIX}")
    return next((place.absolute() for place in places if target and exists(place)), None)  # noqa: PTH110


def _select(targets: list[str] | None, player: str | None, success: bool | None) -> "Listing":
    from outlearn.store.recordings_library import Entry, Listing, list_recordings

    if not targets:
        return list_recordings(None, player, success)
    entries: dict[str, Entry] = {}
    damaged: dict[Path, str] = {}
    for target in targets:
        source = _locate(target)
        listing = list_recordings(None if source else target, player, success, source)
        if not (source or listing.entries):
            _check_stage(target)
        entries |= {entry.file: entry for entry in listing.entries}
        damaged |= listing.damaged
    return Listing(list(entries.values()), damaged)


def _check_stage(target: str) -> None:
    """A misspelt name must not pass for a stage that has no recordings."""
    if Path(target).suffix:
        raise _no_such_file(target)
    chosen_stage(target)


def _no_such_file(target: str) -> UserError:
    return UserError(f"There is no recording {target}. See `outlearn demos list`.")


def _count(recordings: int) -> str:
    return f"{recordings:,} recording{'' if recordings == 1 else 's'}"
