"""What can be read from a level's class when there is no file to read, as in a notebook."""

import re
import zlib
from collections.abc import Iterator
from types import CodeType, FunctionType

PLAIN = int, float, str, tuple, list, dict
_ADDRESS = re.compile(r" at 0x\w+")  # in the repr of a function or an object; each process has its own


def methods_of(level: type) -> list[FunctionType]:
    """Without those of `SimpleLevel` itself."""
    values = (
        value
        for base in level.__mro__
        if not base.__module__.startswith("outlearn.")
        for value in vars(base).values()
    )
    return [value for value in values if isinstance(value, FunctionType)]


def names_used(level: type) -> set[str]:
    return {
        name
        for function in _functions(level)
        for code in _within(function.__code__)
        for name in code.co_names
    }


def class_checksum(level: type) -> int:
    """Of its code, its own plain values, and the plain globals that it uses."""
    facts: list[object] = [(name, value) for name, value in vars(level).items() if _is_plain(name, value)]
    for function in _functions(level):
        for code in _within(function.__code__):
            constants = [_in_order(each) for each in code.co_consts if not isinstance(each, CodeType)]
            used = [
                value for name in code.co_names if _is_plain(name, value := function.__globals__.get(name))
            ]
            facts.append((code.co_code, code.co_names, constants, used))
    return zlib.crc32(_ADDRESS.sub("", repr(facts)).encode())


def _in_order(constant: object) -> object:
    """The order of a set of strings differs from one process to the next."""
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


def _functions(level: type) -> list[FunctionType]:
    """Its methods, and the functions of their module that those lead to."""
    found = methods_of(level)
    for function in found:
        for name in (name for code in _within(function.__code__) for name in code.co_names):
            other = function.__globals__.get(name)
            if (
                isinstance(other, FunctionType)
                and other.__globals__ is function.__globals__
                and other not in found
            ):
                found.append(other)
    return found


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


def _is_plain(name: str, value: object) -> bool:
    return isinstance(value, PLAIN) and not name.startswith("_")
