"""Sorter: touch the numbered tiles from smallest to largest."""

from functools import cache, partial
from typing import Any

from outlearn.levels.sorter import duel, duel_scripted, scripted
from outlearn.levels.sorter.world import SPEC, Sorter
from outlearn.levels.stage import Level, Stage
from outlearn.sim import Array, State
from outlearn.sim.seats import Rule, Seating

_TITLES = {"3": "Three tiles", "5": "Five tiles", "10": "Ten tiles", "20": "Full room"}
_DUEL = Stage(
    "sorter",
    "duel",
    "Duel",
    "Reach the smallest tile left before the other robot. A wrong one stuns you. The first to ten wins.",
    duel.SPEC,
    Seating(duel.SorterDuel, Rule("scripted", duel.SPEC.decision_period, duel_scripted.TACTICS)),
    policy="sorter-duel",
    tip="The green tile is next, then the white one. If you are losing the race, wait near the white one.",
    styles={
        "rookie": "Ambles from tile to tile.",
        "rival": "Races for every tile.",
        "champion": "Has practised by far the most.",
    },
)


@cache
def _stage(name: str) -> Stage:
    if name == _DUEL.name:
        return _DUEL
    goal = f"Touch the {name} tiles from smallest to largest. A wrong one ends the round."
    return Stage("sorter", name, _TITLES[name], goal, SPEC, partial(Sorter, int(name)), policy="sorter")


def _script(world: Any) -> Array:
    return duel_scripted.TACTICS(world) if world.spec.is_duel else scripted.script(world)


def _keyboard_script(world: Any, seen: State, held: Array) -> Array:
    script = duel_scripted.keyboard_script if world.spec.is_duel else scripted.keyboard_script
    return script(world, seen, held)


LEVEL = Level(
    name="sorter",
    title="Sorter",
    blurb="Race round a room, touching its numbers in order.",
    env_name="Sorter",
    stage_names=(*_TITLES, _DUEL.name),
    stage=_stage,
    script=_script,
    keyboard_script=_keyboard_script,
    tip="Find the smallest number before you move. You can also hold the mouse button.",
)
