"""A new level's file, from the starting level or from an example."""

import keyword
import re
from pathlib import Path

from outlearn.errors import UserError, unknown
from outlearn.files import write_atomically
from outlearn.levels.simple.source import example_files
from outlearn.levels.stage_files import CODE_SUFFIX, is_level_file
from outlearn.paths import ASSETS

STARTING_CLASS = "MyLevel"


def write_new_level(path: Path, example: str | None = None) -> Path:
    """Never over a file that exists."""
    path = path if is_level_file(path) else Path(f"{path}{CODE_SUFFIX}")
    if path.exists():
        raise UserError(f"{path} exists already. Choose another name.")
    examples = example_files()
    if example is None:
        text = (ASSETS / "new_level.py").read_text("utf-8").replace(STARTING_CLASS, _class_name(path.stem))
    elif example in examples:
        text = examples[example].read_text("utf-8")
    else:
        raise unknown("example", example, examples)
    write_atomically(path, text.encode())
    return path


def _class_name(stem: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", stem))
    return (
        name
        if name.isidentifier() and not keyword.iskeyword(name) and name != "SimpleLevel"
        else STARTING_CLASS
    )
