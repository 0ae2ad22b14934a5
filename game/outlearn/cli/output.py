"""Printing. Whatever passes through here is shown as it is, never as markup or terminal escapes."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from rich.console import Console

# Wider than any table, so that a pipe gets whole rows.
PIPE_COLUMNS = 10_000


def plain(value: object) -> str:
    """One line, with control characters spelt out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(value))


def say(line: object = "") -> None:
    """A line of the result, on standard output."""
    _write(plain(line), sys.stdout)


def note(line: object) -> None:
    """A remark or a warning, on standard error, so that it is safe beside `--json`."""
    _write(plain(line), sys.stderr)


def print_json(value: Any) -> None:
    """One value on one line. Paths become strings; NaN is not JSON, so pass None instead."""
    _write(json.dumps(value, default=str, allow_nan=False), sys.stdout)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[str] = ()) -> None:
    """A table on standard output. The columns named in `right` hold figures."""
    from rich.table import Column, Table
    from rich.text import Text

    figures = set(right)
    columns = (
        Column(Text(plain(heading)), justify="right" if heading in figures else "left", overflow="fold")
        for heading in headings
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    page = console()
    with page.capture() as drawn:
        page.print(table)
    _write("\n".join(line.rstrip() for line in drawn.get().splitlines()), sys.stdout)


def console(stderr: bool = False) -> "Console":
    """For progress bars, which belong on standard error. Pass users' text through `plain` first."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else PIPE_COLUMNS
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
