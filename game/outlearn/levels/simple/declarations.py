"""Reads what a simple level's class declares, and tries it once to learn what it observes."""

import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, get_args

from pydantic import ValidationError

from outlearn.errors import UserError, first_problem
from outlearn.levels.simple.description import MAX_BODIES, Description, Direction
from outlearn.levels.simple.level import SimpleLevel
from outlearn.levels.simple.mistakes import CAUGHT, blame, mistake_in, note_file
from outlearn.levels.simple.round import Round
from outlearn.levels.simple.senses import Senses, is_empty_list, named
from outlearn.sim.duel import MATCH_LENGTH
from outlearn.sim.spec import REWARD_PREFIX

DIRECTIONS = get_args(Direction)
FEWEST_BODIES = 32
TRIAL_ROUNDS = 8  # in which an observed list must hold something
_PLAIN = (
    "seconds",
    "decision_period",
    "substeps",
    "score_unit",
    "lower_score_wins",
    "view_width",
    "needs_memory",
    "seats",
    "points_to_win",
)
_ACTION_FORMS = '{None: 0, "left": -1, "right": 1} for choices, or ("left", "right") for a continuous axis'


@dataclass(frozen=True, eq=False)
class Rules:
    """A level's class, checked, with what has been learned of it."""

    kind: type[SimpleLevel]
    description: Description
    senses: Senses

    @cached_property
    def choices(self) -> list[tuple[str, list[Any]]]:
        """Each discrete action's name and values."""
        actions = self.description.actions.items()
        return [(name, [self.kind.actions[name][way] for way in directions]) for name, directions in actions]

    def attributes(self, parameters: Mapping[str, float]) -> dict[str, float]:
        """Those of its own parameters, in their declared types."""
        return {
            name: round(parameters[name]) if is_whole else parameters[name]
            for name, is_whole in self._is_whole.items()
        }

    @cached_property
    def _is_whole(self) -> dict[str, bool]:
        return {name: all(isinstance(n, int) for n in given) for name, given in self.kind.parameters.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.kind, self.description, Senses(self.senses.parts))


def read_rules(kind: type[SimpleLevel], rules_version: int) -> Rules:
    note_file(kind)
    actions, continuous = _actions(kind)
    _check_methods(kind, list(actions))
    rewards = kind.rewards
    if kind.seats == 2 and isinstance(rewards, Mapping):  # one seat's win is the other's loss
        rewards = {**SimpleLevel.rewards, **rewards}
    goal = " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())
    facts = {name: getattr(kind, name) for name in _PLAIN} | {
        "title": re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", kind.__name__).strip().capitalize()[:60],
        "goal": goal[:400] or "Find out what wins.",
        "rules_version": rules_version,
        "actions": actions,
        "continuous": continuous,
        "rewards": rewards,
        "parameters": _parameters(kind),
    }
    # What is declared must be sound before any of it runs.
    draft = _described(kind, facts | {"observations": ["?"], "most_bodies": kind.most_bodies or 1})
    senses, bodies = _try(Rules(kind, draft, Senses({})))
    room = kind.most_bodies or min(max(2 * bodies, FEWEST_BODIES), MAX_BODIES)
    learned = {"observations": senses.columns, "lists": senses.lists, "most_bodies": room}
    return Rules(kind, _described(kind, facts | learned), senses)


def _described(kind: type[SimpleLevel], facts: dict[str, Any]) -> Description:
    try:
        return Description(**facts)
    except ValidationError as error:
        name = str(next(iter(error.errors()[0]["loc"]), "seconds"))
        raise mistake_in(kind, name.replace("observations", "observe"), f"{first_problem(error)}.") from error


def _actions(kind: type[SimpleLevel]) -> tuple[dict[str, list[str | None]], bool]:
    """Each one's directions, and whether they are continuous."""

    def refusal(problem: str) -> UserError:
        return mistake_in(kind, "actions", problem)

    if not (isinstance(kind.actions, Mapping) and kind.actions):
        raise refusal(f"Declare actions, as a dict that gives each name {_ACTION_FORMS}.")
    actions, is_continuous = {}, set()
    for name, given in kind.actions.items():
        is_axis = isinstance(given, list | tuple) and len(given) == 2
        if not (is_axis or (isinstance(given, Mapping) and None in given and len(given) > 1)):
            raise refusal(f"The action {name!r} must be like {_ACTION_FORMS}.")
        ways = [way for way in given if is_axis or way is not None]
        for way in ways:
            if way not in DIRECTIONS:
                raise refusal(f"The action {name!r} has the direction {way!r}. Use {', '.join(DIRECTIONS)}.")
        actions[name] = ways if is_axis else [None, *ways]
        is_continuous.add(is_axis)
    if len(is_continuous) > 1:
        raise refusal("Some actions are choices and some are continuous. Make them all one or the other.")
    return actions, is_continuous.pop()


def _check_methods(kind: type[SimpleLevel], actions: list[str]) -> None:
    seat = ["seat"] if kind.seats == 2 else []
    for name, placed, by_name in (("start", ["random"], []), ("observe", seat, []), ("tick", seat, actions)):
        form = f"def {name}({', '.join(['self', *placed, *map(str, by_name)])})"
        if getattr(kind, name) is getattr(SimpleLevel, name):
            raise mistake_in(kind, name, f"{kind.__name__} has no {name}(). Add `{form}`.")
        try:
            inspect.signature(getattr(kind, name)).bind("self", *placed, **dict.fromkeys(by_name))
        except TypeError as error:
            raise mistake_in(kind, name, f"{name}() has the wrong arguments. Write `{form}`.") from error


def _parameters(kind: type[SimpleLevel]) -> Any:
    if not isinstance(kind.parameters, Mapping):
        return kind.parameters
    taken = {*dir(SimpleLevel), *SimpleLevel.__annotations__, *([MATCH_LENGTH] if kind.seats == 2 else [])}
    for name, given in kind.parameters.items():
        if name in taken or str(name).startswith(REWARD_PREFIX) or callable(getattr(kind, str(name), None)):
            raise mistake_in(kind, "parameters", f"The name {name!r} is taken. Give the parameter another.")
        match given:
            case [int() | float() as usual, int() | float() as low, int() | float() as high] if (
                low <= usual <= high and low < high
            ):
                continue
        problem = f"The parameter {name!r} needs its default, least and most, as in (7.0, 3.5, 15.0)."
        raise mistake_in(kind, "parameters", problem)
    return kind.parameters


def _try(rules: Rules) -> tuple[Senses, int]:
    """What it observes, and how many bodies it starts with."""
    kind, first, bodies = rules.kind, None, 0
    try:
        for playing in _trial(rules):
            bodies = bodies or len(playing.level.space.bodies)
            observed = playing.level.observe(0) if kind.seats == 2 else playing.level.observe()
            try:
                given = dict(named(observed))
                first = first or given
                first |= {name: given[name] for name in first.keys() & given if is_empty_list(first[name])}
                if not any(map(is_empty_list, first.values())):
                    break
            except UserError as error:
                raise mistake_in(kind, "observe", str(error)) from error
    except CAUGHT as error:
        raise blame(error, kind._file) from error
    try:
        senses = Senses.of(first, max(int(kind.most_things), 1))
        senses.check(first)
    except (UserError, TypeError, ValueError) as error:
        raise mistake_in(kind, "observe", str(error)) from error
    return senses, bodies


def _trial(rules: Rules) -> Iterator[Round]:
    """Rounds of random play, at their start and after each decision."""
    facts, random = rules.description, Random(0)
    defaults = rules.attributes({name: numbers[0] for name, numbers in facts.parameters.items()})
    most_ticks = facts.spec().max_ticks
    for seed in range(TRIAL_ROUNDS):
        playing = Round(rules.kind, list(facts.rewards), Random(seed), defaults)
        playing.check_masses()
        yield playing
        while playing.ticks < most_ticks and not playing.ends:
            if facts.continuous:
                action: dict[str, Any] = {name: random.uniform(-1, 1) for name in facts.actions}
            else:
                action = {name: random.choice(values) for name, values in rules.choices}
            if facts.seats == 2:
                playing.play_both([action, action])
            else:
                playing.play(action, facts.decision_period)
            yield playing
