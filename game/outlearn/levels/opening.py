"""The one way by which a person's own code gets run."""

from os import PathLike
from pathlib import Path
from typing import Any

from outlearn.errors import UserError
from outlearn.levels import Stage, find_stage
from outlearn.levels.stage_files import is_level_file


def open_stage(name: "str | PathLike[str] | type", **options: Any) -> Stage:
    """The stage that a person has named: by its id, by its Python file, which is run, or by its class.

    Whatever reads a stored file uses `find_stage`, which runs nobody's code.
    """
    if not (isinstance(name, type) or is_level_file(name)):
        return find_stage(str(name), **options)
    from outlearn.levels.simple import open_level

    for option in options:
        raise UserError(f"A level in one file takes no {option}. Leave it out.")
    return open_level(name if isinstance(name, type) else Path(name).expanduser())
