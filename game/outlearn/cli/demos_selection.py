"""Which recordings a command's targets and filters stand for."""

from os.path import exists
from pathlib import Path

from outlearn.cli.options import chosen_stage
from outlearn.cli.output import note, with_progress
from outlearn.errors import UserError
from outlearn.recordings.library import SUFFIX, Entry, Listing, Skipped, demos_folder, list_recordings

MOST_UNOPENED_NAMED = 20


def locate(target: str) -> Path | None:
    """The file or folder that a path, or a name in the library, stands for."""
    places = (Path(target), demos_folder() / target, demos_folder() / f"{target}{SUFFIX}")
    # Unlike Path.exists, this takes a name of any length.
    return next((place.absolute() for place in places if target and exists(place)), None)  # noqa: PTH110


def source_of(target: str) -> Path | None:
    """As `locate`, but a level's or a stage's name never stands for a file or a folder."""
    place = locate(target)
    return None if place and _is_stage(target) else place


def _stage_id(target: str) -> str:
    """A level's file stands for its stage. It is not run."""
    if Path(target).suffix.lower() != ".py":
        return target
    from outlearn.levels.simple.source import stage_name

    return f"file/{stage_name(Path(target).stem)}"


def _is_stage(target: str) -> bool:
    if _stage_id(target).startswith("file/") and not Path(_stage_id(target)).suffix:
        return True
    if Path(target).suffix:
        return False
    from outlearn.levels import find_level, level_names

    level_name, slash, name = target.partition("/")
    if level_name not in level_names():
        return False
    if not slash:
        return True
    level = find_level(level_name)
    return name in level.stage_names or (level.stage_file is not None and name == level.stage_file.stage_name)


def named_files(targets: list[str] | None) -> set[Path]:
    return {path for target in targets or () if (path := source_of(target)) and path.is_file()}


def select(targets: list[str] | None, player: str | None, success: bool | None) -> Listing:
    listings = [] if targets else [list_recordings(None, player, success)]
    for target in targets or ():
        source = source_of(target)
        listing = list_recordings(None if source else _stage_id(target), player, success, source)
        listings.append(listing)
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


def chosen_files(listing: Listing, named: set[Path]) -> list[Path]:
    """The usable recordings, and those of the unusable files that were named."""
    paths = [entry.path for entry in listing.entries]
    for path, skipped in listing.skipped.items():
        if path not in named:
            note(f"Kept: {skipped.message}")
        elif _may_be_anything(path, skipped):
            raise UserError(f"{skipped.message} It is outside the library, so nothing was deleted.")
        else:
            paths.append(path)
    return paths


def damaged_files(listing: Listing, named: set[Path], *, filtered: bool) -> list[Path]:
    """Those that `verify` calls damaged and that are known to be chosen. Other unusable files are named."""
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


def _may_be_anything(path: Path, skipped: Skipped) -> bool:
    return skipped.summary is None and not path.resolve().is_relative_to(demos_folder().resolve())


def _check_stage(target: str) -> None:
    """A misspelt name must not pass for a stage that has no recordings."""
    if Path(target).suffix:
        raise no_such_file(target)
    chosen_stage(target)


def no_such_file(target: str) -> UserError:
    return UserError(f"There is no recording {target}. See `outlearn demos list`.")
