"""A level's file: finding it, reading it, and running it. Nothing else in the game runs a person's code."""

import ast
import linecache
import re
import sys
import types
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from outlearn import paths
from outlearn.errors import LevelError, UserError
from outlearn.files import read_text
from outlearn.levels.simple.level import SimpleLevel
from outlearn.levels.simple.mistakes import CAUGHT, blame
from outlearn.levels.stage_files import is_level_file

MAX_FILE_BYTES = 1_000_000
MODULE = "outlearn_level"

_running: list[Path] = []


def levels_folder() -> Path:
    return paths.home() / "levels"


def level_files(folder: Path) -> list[Path]:
    found = (path for path in folder.glob("[!._]*") if is_level_file(path) and path.is_file())
    return sorted(found, key=lambda path: path.name.casefold())


def example_files() -> dict[str, Path]:
    return {stage_name(path.stem): path for path in level_files(paths.EXAMPLES)}


def stage_name(stem: str) -> str:
    """It goes into ids and file names."""
    return re.sub(r"[\W_]+", "-", stem.lower())[:40].strip("-") or "level"


def stated_goal(path: Path) -> str:
    """The first paragraph of its level's docstring, if there is one. Nothing is run."""
    with suppress(UserError):
        for node in reversed(_parsed(path).body):
            if isinstance(node, ast.ClassDef) and node.bases and (words := ast.get_docstring(node)):
                return " ".join(words.partition("\n\n")[0].split())
    return ""


def run_file(path: Path) -> tuple[type[SimpleLevel], int]:
    """Its level, which is the last if there are several, and a checksum of the code without its comments."""
    if path in _running:
        raise UserError("This file opens itself as it loads. Give the level's class in place of the path.")
    tree, module = _parsed(path), types.ModuleType(MODULE)
    vars(module).update(__file__=str(path), print=_print_aside)
    # Dataclasses look for the module. Once it is gone again, the level can be pickled whole.
    sys.modules[MODULE] = module
    _running.append(path)
    try:
        exec(compile(tree, str(path), "exec"), vars(module))
        checksum = zlib.crc32(ast.unparse(tree).encode())
    except CAUGHT as error:
        raise blame(error, str(path)) from error
    finally:
        _running.pop()
        sys.modules.pop(MODULE, None)
    levels = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, SimpleLevel) and value.__module__ == MODULE
    ]
    if not levels:
        raise LevelError(
            str(path), None, "There is no subclass of SimpleLevel. `outlearn new FILE` writes one."
        )
    return levels[-1], checksum


def _parsed(path: Path) -> ast.Module:
    text = read_text(path, MAX_FILE_BYTES)
    linecache.checkcache(str(path))
    try:
        return ast.parse(text, str(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise blame(error, str(path)) from error


def _print_aside(*values: object, **options: Any) -> None:
    """A level's `print`, which must not get among the lines of `--json`."""
    print(*values, **{"file": sys.stderr, **options})
