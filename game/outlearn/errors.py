"""The one exception that users are meant to read."""

import linecache
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

MOST_NAMES_SHOWN = 40


class UserError(ValueError):
    """A mistake that the user can fix. Its message is one line: the cause, then the remedy."""


class NewerFormatError(UserError):
    """The file is not damaged, so it must be left as it is."""


class DivergedError(UserError):
    """A network's weights are no longer numbers."""


class LevelError(UserError):
    """A mistake in the code of a person's own level."""

    def __init__(self, file: str, line: int | None, problem: str) -> None:
        super().__init__(file, line, problem)
        self.file, self.line, self.problem = file, line, problem

    def __str__(self) -> str:
        return (
            f"{self.file}, line {self.line}: {self.problem}" if self.line else f"{self.file}: {self.problem}"
        )

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}, line {self.line}" if self.line else Path(self.file).name

    @property
    def code(self) -> str:
        return linecache.getline(self.file, self.line or 0).strip()


def refuse_newer(source: object, version: object, newest: int, remedy: str = "Upgrade to use it.") -> None:
    """Comes before any other check of a stored format, since a newer file may fail those too."""
    if isinstance(version, int) and version > newest:
        raise NewerFormatError(f"{source} has format version {version} and needs a newer Outlearn. {remedy}")


@contextmanager
def explaining_os_errors(failure: str, remedy: str) -> Iterator[None]:
    """Turns the system's refusal into a UserError, with its reason between `failure` and `remedy`."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{failure}: {error.strerror}. {remedy}") from error


def cause_of(error: BaseException) -> str:
    """A library's own words, fit to stand in brackets within one line."""
    return " ".join(str(error).split()).rstrip(".") or type(error).__name__


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def unknown(kind: str, name: object, known: Iterable[str]) -> UserError:
    """The error for a name that is not among `known`, with the nearest right one."""
    choices = list(known)
    nearest = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return UserError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def unknown_names(kind: str, names: Sequence[str], known: Iterable[str]) -> UserError:
    """As `unknown`, for any number of names, with the choices given once."""
    choices = list(known)
    if len(names) == 1:
        return unknown(kind, names[0], choices)
    shown = []
    for name in names[:MOST_NAMES_SHOWN]:
        nearest = get_close_matches(name, choices, n=1)
        shown.append(f"{name!r} (did you mean {nearest[0]!r}?)" if nearest else repr(name))
    if hidden := len(names) - len(shown):
        shown.append(f"and {hidden:,} more")
    return UserError(f"Unknown {kind}s {', '.join(shown)}. Choose from: {', '.join(choices)}.")


def first_problem(error: "ValidationError") -> str:
    """The first thing that pydantic objects to, as `where: what`."""
    problem = error.errors()[0]
    where = ".".join(str(part) for part in problem["loc"])
    what = problem["msg"].removeprefix("Value error, ")
    return f"{where}: {what}" if where else what


def lacks_runtime(error: BaseException) -> bool:
    """Whether Windows could not load a library, which is what a missing Visual C++ runtime looks like."""
    return isinstance(error, ImportError) and str(error).startswith("DLL load failed")
