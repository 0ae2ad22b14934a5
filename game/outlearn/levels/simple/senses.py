"""From what `observe` returns to a row of numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np
import pymunk

from outlearn.errors import UserError

UNNAMED = "sense"  # for a level that returns its numbers with no names
SAME_SHAPE = "It must give the same names, and as many numbers for each, every time."


@dataclass(frozen=True)
class Things:
    """A list of dicts. Each is a row that begins with 1, and rows of zeros fill the rest."""

    each: "Senses"
    most: int


@dataclass(frozen=True)
class Senses:
    """Under each name stands one number, the names of a vector's parts, or things."""

    parts: dict[str, tuple[str, ...] | Things | None]

    @classmethod
    def of(cls, observed: Any, most_things: int) -> "Senses":
        return cls({name: _part(name, value, most_things) for name, value in named(observed).items()})

    @cached_property
    def columns(self) -> list[str]:
        return [column for name, part in self.parts.items() for column in _columns(name, part)]

    @property
    def lists(self) -> list[tuple[int, int, int]]:
        """The first column of each list of things, its rows, and their width."""
        lists, first = [], 0
        for name, part in self.parts.items():
            if isinstance(part, Things):
                lists.append((first, part.most, 1 + len(part.each.columns)))
            first += len(_columns(name, part))
        return lists

    @cached_property
    def flatten(self) -> Callable[[Any], Sequence[float]]:
        """It checks little, since it runs at every decision. `check` says what is wrong."""
        if len(self.parts) < 2 or any(self.parts.values()):
            return self._flatten
        numbers, count = itemgetter(*self.parts), len(self.parts)
        return lambda observed: numbers(observed) if len(observed) == count else ()

    def check(self, observed: Any) -> None:
        """Raises for an observation that is not of this shape, or not made of numbers."""
        given = named(observed)
        if odd := sorted(map(str, given.keys() ^ self.parts.keys())):
            raise UserError(f"observe() gives {odd[0]!r} only at times. {SAME_SHAPE}")
        for name, part in self.parts.items():
            value = given[name]
            if isinstance(part, Things):
                if not (isinstance(value, list | tuple) and all(isinstance(each, Mapping) for each in value)):
                    raise UserError(
                        f"observe() gives a list of dicts for {name!r} only at times. {SAME_SHAPE}"
                    )
                for thing in value:
                    part.each.check(thing)
                continue
            numbers = [value] if part is None else _entries(value)
            if len(numbers) != len(part or numbers):
                raise UserError(f"observe() has changed the length of {name!r}. {SAME_SHAPE}")
            for number in numbers:
                if not (_is_number(number) and np.isfinite(float(number))):
                    raise UserError(f"observe() gave {number!r} for {name!r}. Give a finite number.")

    def _flatten(self, observed: Any) -> Sequence[float]:
        given = observed if type(observed) is dict else named(observed)
        numbers: list[float] = []
        for name, part in self.parts.items():
            if part is None:
                numbers.append(given[name])
            elif type(part) is tuple:
                if len(given[name]) != len(part):
                    return ()
                numbers.extend(given[name])
            else:
                assert isinstance(part, Things)
                things, flatten = given[name][: part.most], part.each.flatten
                for thing in things:
                    numbers.append(1.0)
                    numbers.extend(flatten(thing))
                numbers.extend([0.0] * ((part.most - len(things)) * (1 + len(part.each.columns))))
        return numbers if len(given) == len(self.parts) else ()


def named(observed: Any) -> Mapping[str, Any]:
    if observed is None:
        raise UserError('observe() returned nothing. Return a dict, such as {"height": 0.5}.')
    return observed if isinstance(observed, Mapping) else {UNNAMED: observed}


def is_empty_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and not value


def _columns(name: str, part: tuple[str, ...] | Things | None) -> list[str]:
    if isinstance(part, Things):
        inner = "present", *part.each.columns
        return [f"{name}_{row + 1}_{column}" for row in range(part.most) for column in inner]
    return [f"{name}_{column}" for column in part] if part else [str(name)]


def _part(name: str, value: Any, most_things: int) -> tuple[str, ...] | Things | None:
    if is_empty_list(value):
        raise UserError(f"observe() always gave an empty list for {name!r}. Put something in it sooner.")
    if isinstance(value, pymunk.Vec2d):
        return "x", "y"
    if not (entries := _entries(value)):
        return None
    if isinstance(entries[0], Mapping):
        return Things(Senses.of(entries[0], most_things), most_things)
    if _entries(entries[0]):
        raise UserError(f'observe() gave a list of lists for {name!r}. Give dicts, as in [{{"at": (1, 2)}}].')
    return tuple(str(index + 1) for index in range(len(entries)))


def _entries(value: Any) -> Sequence[Any]:
    if isinstance(value, np.ndarray):
        return value.tolist() if value.ndim else ()
    return value if isinstance(value, list | tuple) else ()


def _is_number(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) or (isinstance(value, np.ndarray) and not value.ndim)
