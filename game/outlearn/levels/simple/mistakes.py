"""A mistake in a person's own level, told as their file, line and message."""

import linecache
import re
import traceback

from outlearn.errors import LevelError, UserError, cause_of

# What a level's code may raise. A call of `sys.exit` must not close the game.
CAUGHT = Exception, SystemExit


def blame(error: BaseException, file: str) -> LevelError:
    """At the innermost line of `file` that the error passed through."""
    if isinstance(error, LevelError):
        return error
    lines = [
        line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file
    ]
    words = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {cause_of(error)}."
    if isinstance(error, SyntaxError) and error.filename == file:
        return LevelError(file, error.lineno, f"{type(error).__name__}: {error.msg}.")
    return LevelError(file, lines[-1] if lines else None, words)


def file_of(level: type) -> str:
    """Also for a class whose module cannot be imported, such as a notebook's."""
    functions = (value for base in level.__mro__[:-2] for value in vars(base).values())
    return next(
        (each.__code__.co_filename for each in functions if hasattr(each, "__code__")), level.__module__
    )


def mistake_in(level: type, name: str, problem: str) -> LevelError:
    """At the line that declares the level's method or attribute `name`, or else at the class."""
    file = file_of(level)
    for pattern in (rf"\s+(def {name}\(|{name}\s*[:=])", rf"\s*class {level.__name__}\b"):
        for number, text in enumerate(linecache.getlines(file), 1):
            if re.match(pattern, text):
                return LevelError(file, number, problem)
    return LevelError(file, None, problem)
