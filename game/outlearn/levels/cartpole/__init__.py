"""Cart-pole: keep a pole up by pushing the cart under it."""

from functools import partial

from outlearn.levels.cartpole import exact, outdoors
from outlearn.levels.cartpole.rig import CartPole, Rig
from outlearn.levels.cartpole.scripted import keyboard_script, script
from outlearn.levels.stage import Level, Stage
from outlearn.sim import Spec


def _stage(
    name: str, title: str, goal: str, world: type[CartPole], spec: Spec, rig: Rig, human_speed: float = 1
) -> Stage:
    build = partial(world, spec, rig)
    return Stage("cartpole", name, title, goal, spec, build, f"cartpole-{name}", human_speed=human_speed)


_STAGES = (
    _stage(
        "balance",
        "Balance",
        "Keep the pole up for 20 seconds. Upright and near the centre scores most.",
        outdoors.Balance,
        outdoors.BALANCE,
        outdoors.BALANCE_RIG,
    ),
    _stage(
        "tutorial",
        "Super Cart Pole",
        "The Unity tutorial's cart: keep the pole within 20° for 10 seconds.",
        exact.Tutorial,
        exact.TUTORIAL,
        exact.TUTORIAL_RIG,
    ),
    _stage(
        "targets",
        "Targets",
        "Carry the pole to five flags, and pause a moment at each.",
        outdoors.Targets,
        outdoors.TARGETS,
        outdoors.WINDY_RIG,
    ),
    _stage(
        "storm",
        "Storm",
        "The gusts keep growing. Last 30 seconds, then as long as you can.",
        outdoors.Storm,
        outdoors.STORM,
        outdoors.WINDY_RIG,
    ),
    _stage(
        "swingup",
        "Swing-up",
        "Rock the hanging pole until it comes over the top, then hold it there for 2 seconds.",
        outdoors.SwingUp,
        outdoors.SWINGUP,
        outdoors.SWINGUP_RIG,
    ),
    _stage(
        "classic",
        "Classic",
        "Gymnasium's CartPole-v1, slowed down for people: keep the pole within 12°.",
        exact.Classic,
        exact.CLASSIC,
        exact.CLASSIC_RIG,
        human_speed=0.35,
    ),
)
_BY_NAME = {stage.name: stage for stage in _STAGES}

LEVEL = Level(
    name="cartpole",
    title="Cart-pole",
    blurb="Keep a pole up by driving the cart under it.",
    env_name="CartPole",
    stage_names=tuple(_BY_NAME),
    stage=_BY_NAME.__getitem__,
    script=script,
    keyboard_script=keyboard_script,
    tip="Drive towards the side that the pole leans to. Short taps work best.",
)
