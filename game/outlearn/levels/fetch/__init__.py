"""Fetch: a dog, six stick sites, and a Markov chain that says where the next stick will land."""

from functools import partial

from outlearn.levels.fetch.rules import STAGE_NAMES, fetch_spec
from outlearn.levels.fetch.scripted import read_and_run, wait_in_the_centre
from outlearn.levels.fetch.world import FetchWorld
from outlearn.levels.stage import Level, Stage

GOALS = {
    "park": "Fetch 10 sticks. The odds say where the next one may land: be there first.",
    "steady": "Three sticks land, and only the one likeliest to stay is real. Fetch 6.",
    "fog": "A hidden wind carries the sticks. Follow the belief about it, and fetch 10.",
}


def fetch_stage(name: str) -> Stage:
    world = partial(FetchWorld, name)
    return Stage("fetch", name, name.title(), GOALS[name], fetch_spec(name), world, policy="fetch")


LEVEL = Level(
    name="fetch",
    title="Fetch",
    blurb="Read a Markov chain, and be there before the stick lands.",
    env_name="Fetch",
    stage_names=STAGE_NAMES,
    stage=fetch_stage,
    script=wait_in_the_centre,
    keyboard_script=read_and_run,
    tip="Run to the biggest percentage before the stick lands.",
)
