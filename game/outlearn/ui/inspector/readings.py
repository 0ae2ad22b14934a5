"""Arranges an observation's named columns in few enough rows to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from outlearn.sim import Spec

MAX_SINGLE_ROWS = 14
MOST_PARTS_NAMED = 4


@dataclass(frozen=True)
class ReadingRow:
    name: str
    unit: str
    columns: slice
    parts: tuple[str, ...] = ()  # the last word of each column's name, if there are several
    item: int | None = None  # of which it tells, among those of all the spec's lists
    marker: int | None = None  # the column that is 0 while that item is absent


@lru_cache(maxsize=32)
def rows_of(spec: Spec) -> tuple[ReadingRow, ...]:
    """In a long observation, neighbours whose names differ only in the last word share a row."""
    names = [reading.name.replace("_", " ") for reading in spec.observations]
    spans = [
        each.columns[start : start + each.width]
        for each in spec.all_lists
        for start in range(0, len(each.columns), each.width)
    ]
    items = {column: (item, span.start) for item, span in enumerate(spans) for column in span}

    def stem(column: int) -> str:
        name = names[column]
        return name if len(names) <= MAX_SINGLE_ROWS else name.rpartition(" ")[0] or name

    rows = []
    for name, group in groupby(range(len(names)), stem):
        first, *others = columns = list(group)
        parts = tuple(names[column].rpartition(" ")[2] for column in columns) if others else ()
        unit, span = spec.observations[first].unit, slice(first, columns[-1] + 1)
        item, marker = items.get(first, (None, None))
        if others or first != marker:  # a row that is shown needs no line to say that it is there
            rows.append(ReadingRow(name if others else names[first], unit, span, parts, item, marker))
    return tuple(rows)


class Line(NamedTuple):
    """A row with its label or, with no row, the names of the parts of the rows that follow."""

    label: str
    row: ReadingRow | None = None


def lines_of(spec: Spec, observation: Sequence[float]) -> list[Line]:
    """Without padding. Neighbours with the same parts have those named once, above them."""
    rows = [row for row in rows_of(spec) if row.marker is None or observation[row.marker]]
    lines = []
    for parts, group in groupby(rows, attrgetter("parts")):
        alike = list(group)
        if parts and (len(alike) > 1 or alike[0].marker == alike[0].columns.start):
            lines += [Line(", ".join(parts)), *(Line(row.name, row) for row in alike)]
        else:
            lines += [Line(_label(row), row) for row in alike]
    return lines


def _label(row: ReadingRow) -> str:
    if len(row.parts) > MOST_PARTS_NAMED:
        return f"{row.name} 1 to {len(row.parts)}"
    return f"{row.name} {', '.join(row.parts)}".strip()


def pages_of(lines: Sequence[Line], first_room: int, room: int) -> list[list[Line]]:
    """The rooms are in lines. A page that begins within a group names that group's parts again."""
    pages: list[list[Line]] = [[]]
    for line in lines:
        needed = 1 if line.row else 2  # parts are never named at the foot of a page
        if len(pages[-1]) + needed > (room if len(pages) > 1 else first_room):
            in_group = line.row and line.row.parts and line.label == line.row.name
            pages.append([Line(", ".join(line.row.parts))] if line.row and in_group else [])
        pages[-1].append(line)
    return pages
