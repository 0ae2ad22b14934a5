"""A mistake in a person's own level, told as their file, line and message."""

import linecache
import re
import traceback

from outlearn.errors import LevelError, UserError, cause_of
from outlearn.levels.simple.code import methods_of
from outlearn.levels.simple.level import SimpleLevel

# What a level's code may raise. A call of `sys.exit` must not close the game.
CAUGHT = Exception, SystemExit
PICKLED_FILE = "<dynamic-code>"  # what cloudpickle makes of the file's name


def blame(error: BaseException, file: str) -> LevelError:
    """At the innermost line of `file` that the error passed through."""
    if isinstance(error, LevelError):
        return error
    kind, frames = type(error).__name__, traceback.walk_tb(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename == file:
        return LevelError(file, error.lineno, f"{kind}: {error.msg}.")
    lines = [line for frame, line in frames if frame.f_code.co_filename in (file, PICKLED_FILE)]
    words = f"{kind}: {cause_of(error)}." if str(error) else f"{kind}."
    return LevelError(
        file, lines[-1] if lines else None, str(error) if isinstance(error, UserError) else words
    )


def note_file(level: type[SimpleLevel]) -> None:
    """On the class, which takes it along to another process. This also finds a notebook's cell."""
    level._file = next((each.__code__.co_filename for each in methods_of(level)), level.__module__)


def mistake_in(level: type[SimpleLevel], name: str, problem: str) -> LevelError:
    """At the line that declares the level's method or attribute `name`, or else at the class."""
    file = level._file
    for pattern in (rf"\s+(def {name}\(|{name}\s*[:=])", rf"\s*class {level.__name__}\b"):
        for number, text in enumerate(linecache.getlines(file), 1):
            if re.match(pattern, text):
                return LevelError(file, number, problem)
    return LevelError(file, None, problem)
