"""Arranges an observation's named columns in few enough rows to read."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from outlearn.sim import Spec

MAX_SINGLE_ROWS = 14


@dataclass(frozen=True)
class ReadingRow:
    name: str
    unit: str
    columns: slice
    parts: tuple[str, ...] = ()  # the last word of each column's name, if there are several
    is_item: bool = False  # one of the spec's padded set, and so hidden while its first column is 0


@lru_cache(maxsize=32)
def rows_of(spec: Spec) -> tuple[ReadingRow, ...]:
    """In a long observation, neighbours whose names differ only in the last word share a row."""
    names = [reading.name.replace("_", " ") for reading in spec.observations]
    items = spec.item_set
    first_item = len(names) - (items.count * items.width if items else 0)

    def stem(column: int) -> str:
        name = names[column]
        return name if len(names) <= MAX_SINGLE_ROWS else name.rpartition(" ")[0] or name

    rows = []
    for name, group in groupby(range(len(names)), stem):
        first, *others = columns = list(group)
        parts = tuple(names[column].rpartition(" ")[2] for column in columns) if others else ()
        unit, span = spec.observations[first].unit, slice(first, columns[-1] + 1)
        rows.append(ReadingRow(name if others else names[first], unit, span, parts, first >= first_item))
    return tuple(rows)


@lru_cache(maxsize=32)
def usual_parts(spec: Spec) -> tuple[str, ...]:
    """The parts that most shared rows have, which are named once above them all."""
    counts = Counter(row.parts for row in rows_of(spec) if row.parts)
    return max(counts, key=counts.__getitem__, default=())
