"""Refuses an option that is given twice. The parser alone would keep the last value, without a word."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from outlearn.errors import UserError

_REMEDIES = {"--model": "Score each in turn, or put them in a folder for `outlearn tournament`."}


class _OnceEachCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and _holds_one_value(option):
                names = "/".join((*option.opts[:1], *option.secondary_opts))
                remedy = _REMEDIES.get(names, "Keep one of them.")
                raise UserError(f"{names} is given {times} times, and takes one value here. {remedy}")
        return super().parse_args(ctx, args)


def refuse_repeated_options(app: typer.Typer) -> None:
    for command in app.registered_commands:
        command.cls = _OnceEachCommand
    for group in app.registered_groups:
        assert group.typer_instance
        refuse_repeated_options(group.typer_instance)


def _holds_one_value(option: TyperOption) -> bool:
    is_plain_switch = option.is_flag and not option.secondary_opts
    return not (option.multiple or is_plain_switch)
