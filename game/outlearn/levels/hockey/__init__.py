"""Air hockey: a duel, in which the opponent blocks and hits back."""

from functools import cache, partial

from outlearn.levels.hockey.rules import SPEC
from outlearn.levels.hockey.scripted import TACTICS, keyboard_script
from outlearn.levels.hockey.world import Hockey
from outlearn.levels.stage import Level, Stage
from outlearn.sim.seats import Rule, Seating

_GOALS = {
    "table": "Knock the puck into the far goal. The first to five wins.",
    "bumpers": "Two bumpers stand somewhere new in each match. The first to five wins.",
}
_STYLES = {
    "rookie": "Has had little practice.",
    "wall": "Hardly leaves its goal.",
    "rival": "A bully, who presses forward.",
    "banker": "Likes to score off the rails.",
    "champion": "Cares only for winning.",
}


@cache
def _stage(name: str) -> Stage:
    world = Seating(partial(Hockey, name == "bumpers"), Rule("scripted", SPEC.decision_period, TACTICS))
    return Stage("hockey", name, name.title(), _GOALS[name], SPEC, world, policy="hockey", styles=_STYLES)


LEVEL = Level(
    name="hockey",
    title="Hockey",
    blurb="Air hockey, against an AI that blocks and hits back.",
    env_name="Hockey",
    stage_names=tuple(_GOALS),
    stage=_stage,
    script=TACTICS,
    keyboard_script=keyboard_script,
    tip="Get behind the puck, then drive through it. You can also hold the mouse button.",
)
