"""Printing. Whatever passes through here is shown as it is, never as markup or terminal escapes."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

Step = TypeVar("Step")


def plain(value: object) -> str:
    """One line, with control characters spelt out."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def as_typed(*words: str) -> str:
    """Arguments, quoted for this system's terminal. Windows's own knows only double quotes."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w./\\:=-]+", word) else f'"{word}"' for word in words)


def say(line: object = "") -> None:
    """A line of the result, on standard output."""
    print(plain(line), flush=True)


def note(line: object) -> None:
    """A remark or a warning, on standard error, so that it is safe beside `--json`."""
    print(plain(line), file=sys.stderr, flush=True)


@contextmanager
def showing(words: str) -> Iterator[None]:
    """A sign of life on a terminal, which leaves no line behind."""
    if not sys.stderr.isatty():
        yield
        return
    print(words, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(words), end="\r", file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """One value on one line. Paths become strings; NaN is not JSON, so pass None instead."""
    print(json.dumps(value, default=str, allow_nan=False), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[str] = ()) -> None:
    """A table on standard output. The columns named in `right` hold figures."""
    # Padded here, because Rich's own tables take seconds over thousands of rows.
    from rich.cells import cell_len

    figures = set(right)
    columns = []
    for column in zip(headings, *rows, strict=True):
        cells = [plain(cell) for cell in column]
        widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        widest = max(widths)
        pad = str.rjust if column[0] in figures else str.ljust
        padded = [pad(cell, len(cell) + widest - width) for cell, width in zip(cells, widths, strict=True)]
        columns.append(padded)
    print("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)), flush=True)


def console(stderr: bool = False) -> "Console":
    """For progress bars, which belong on standard error. Pass users' text through `plain` first."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def with_progress(steps: Iterable[Step], total: int) -> Iterable[Step]:
    """`steps`, with a bar while they are taken, if there are several and a person is watching."""
    if total < 2 or not sys.stderr.isatty():
        return steps
    from rich.progress import track

    return track(steps, "", total, console=console(stderr=True), transient=True)
