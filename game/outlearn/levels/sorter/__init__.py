"""Sorter: touch the numbered tiles from smallest to largest."""

from functools import cache, partial

from outlearn.levels.sorter.scripted import keyboard_script, script
from outlearn.levels.sorter.world import SPEC, Sorter
from outlearn.levels.stage import Level, Stage

_TITLES = {"3": "Three tiles", "5": "Five tiles", "10": "Ten tiles", "20": "Full room"}


@cache
def _stage(name: str) -> Stage:
    goal = f"Touch the {name} tiles from smallest to largest. A wrong one ends the round."
    return Stage("sorter", name, _TITLES[name], goal, SPEC, partial(Sorter, int(name)), policy="sorter")


LEVEL = Level(
    name="sorter",
    title="Sorter",
    blurb="Race round a room, touching its numbers in order.",
    env_name="Sorter",
    stage_names=tuple(_TITLES),
    stage=_stage,
    script=script,
    keyboard_script=keyboard_script,
    tip="Find the smallest number before you move. You can also hold the mouse button.",
)
