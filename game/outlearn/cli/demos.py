"""`record`, `replay` and the `demos` group."""

import sys
from collections import Counter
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
    playing_parameters,
    seed_option,
)
from outlearn.cli.output import note, print_json, print_table, say, with_progress
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.recordings.library import Listing, Skipped

DEFAULT_EPISODES = 10
MAX_EPISODES = 100_000
MOST_UNOPENED_NAMED = 20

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

    from outlearn.recordings.demonstrations import record_episodes
    from outlearn.recordings.library import demos_folder
    from outlearn.runs.models import load_player
    from outlearn.sim.seeds import PLAY_SEEDS
    from outlearn.ui import app as window

    chosen = chosen_stage(stage, board)
    if player is None:
        if episodes or as_json:
            raise UserError("--episodes and --json are for recording a model. Add --player MODEL.")
        window.play(chosen, seed=seed, record=True, parameters=chosen_parameters(chosen, assignments))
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
    from outlearn.recordings.format import load_recording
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
    listing = _select(targets, player, success)
    for skipped in listing.skipped.values():
        note(f"Skipped: {skipped.message}")
    if as_json:
        print_json(
            [
                {"path": file, **vars(summary), "recorded_at": summary.recorded_at.isoformat()}
                for file, summary in listing.entries
            ]
        )
    elif listing.entries:
        _print_entries(listing)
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
    from outlearn.recordings.playback import Verification, verify_recording

    listing = _select(targets, player, success)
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
    named = [verdicts[path] for path in _named_files(targets) if path in verdicts]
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
    from outlearn.recordings.library import delete_recording

    if not (targets or player or damaged) and success is None:
        raise UserError("Nothing was chosen. Name files or a stage, or give --player, --failed or --damaged.")
    listing = _select(targets, player, success)
    named = _named_files(targets)
    if damaged:
        by_stage = not all(map(_source, targets or ()))
        paths = _damaged_files(listing, named, filtered=by_stage or bool(player) or success is not None)
    else:
        paths = [entry.path for entry in listing.entries]
        for path, skipped in listing.skipped.items():
            if path not in named:
                note(f"Kept: {skipped.message}")
            elif _may_be_anything(path, skipped):
                raise UserError(f"{skipped.message} It is outside the library, so nothing was deleted.")
            else:
                paths.append(path)
    if not (yes or named.issuperset(paths)):
        if not sys.stdin.isatty():
            raise UserError(f"This would delete {_count(len(paths))}. Add --yes to go ahead.")
        typer.confirm(f"Delete {_count(len(paths))}?", abort=True)
    deleted = []
    try:
        for path in paths:
            delete_recording(path)
            deleted.append(path)
    finally:  # named afterwards, so that a closed pipe cannot stop the work halfway
        for path in deleted:
            say(f"Deleted {path}")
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
    assignments: SetOption = None,
    as_json: JsonOption = False,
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
    for name in parameters.keys() - {each.name for each in chosen.spec.settings if not each.training_only}:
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


def _locate(target: str) -> Path | None:
    """The file or folder that a path, or a name in the library, stands for."""
    from os.path import exists  # unlike Path.exists, it takes a name of any length

    from outlearn.recordings.library import SUFFIX, demos_folder

    places = (Path(target), demos_folder() / target, demos_folder() / f"{target}{SUFFIX}")
    return next((place.absolute() for place in places if target and exists(place)), None)  # noqa: PTH110


def _source(target: str) -> Path | None:
    """As `_locate`, but a level's or a stage's name never stands for a file or a folder."""
    place = _locate(target)
    return None if place and _is_stage(target) else place


def _is_stage(target: str) -> bool:
    if Path(target).suffix:
        return False
    from outlearn.levels import LEVEL_NAMES, find_level
    from outlearn.recordings.version_1 import OWN_BOARDS

    level, _, name = target.partition("/")
    if target in (*LEVEL_NAMES, OWN_BOARDS):
        return True
    return level in LEVEL_NAMES and name in find_level(level).stage_names


def _named_files(targets: list[str] | None) -> set[Path]:
    return {path for target in targets or () if (path := _source(target)) and path.is_file()}


def _select(targets: list[str] | None, player: str | None, success: bool | None) -> "Listing":
    from outlearn.recordings.library import Entry, Listing, list_recordings

    listings = [] if targets else [list_recordings(None, player, success)]
    for target in targets or ():
        source = _source(target)
        listings.append(listing := list_recordings(None if source else target, player, success, source))
        if not (source or listing.entries or _is_stage(target)):
            _check_stage(target)
    entries: dict[str, Entry] = {}
    chosen = Listing()
    for listing in listings:
        entries |= {entry.file: entry for entry in listing.entries}
        chosen.skipped |= listing.skipped
    chosen.entries = list(entries.values())
    _name_unopened(sorted({file for listing in listings for file in listing.unopened}))
    return chosen


def _name_unopened(files: list[str]) -> None:
    for file in files[:MOST_UNOPENED_NAMED]:
        note(f"Skipped: {file} is not named like a recording, with .npz.")
    if more := len(files[MOST_UNOPENED_NAMED:]):
        note(f"Skipped: {more:,} more such files.")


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
        "result": [each.result for each in summaries],
        "score": [each.score_text for each in summaries],
        "recorded": [each.local_time for each in summaries],
        "physics": [each.physics_text for each in summaries],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    print_table(list(filled), zip(*filled.values(), strict=True), right=["score"])


def _damaged_files(listing: "Listing", named: set[Path], filtered: bool) -> list[Path]:
    """Those that `verify` calls damaged and that are known to be chosen. Other unusable files are named."""
    from outlearn.recordings.library import Skipped
    from outlearn.recordings.playback import find_obstacle

    unusable = dict(listing.skipped)
    for entry in with_progress(listing.entries, len(listing.entries)):
        if error := find_obstacle(entry.path):
            unusable[entry.path] = Skipped(error.status, str(error), entry.summary)
    paths = []
    for path, skipped in unusable.items():
        if skipped.status != "damaged":
            note(f"Kept: {skipped.message}")
        elif _may_be_anything(path, skipped):
            note(f"Kept: {path} is outside the library, and nothing shows that it is a recording.")
        elif filtered and skipped.summary is None and path not in named:
            note(f"Kept: {path} is too damaged to show whether it passes the filters. Delete it by name.")
        else:
            paths.append(path)
    return paths


def _may_be_anything(path: Path, skipped: "Skipped") -> bool:
    from outlearn.recordings.library import demos_folder

    return skipped.summary is None and not path.resolve().is_relative_to(demos_folder().resolve())


def _check_stage(target: str) -> None:
    """A misspelt name must not pass for a stage that has no recordings."""
    if Path(target).suffix:
        raise _no_such_file(target)
    chosen_stage(target)


def _no_such_file(target: str) -> UserError:
    return UserError(f"There is no recording {target}. See `outlearn demos list`.")


def _count(recordings: int) -> str:
    return f"{recordings:,} recording{'' if recordings == 1 else 's'}"
