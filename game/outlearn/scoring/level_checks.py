"""Tries a level with players that know nothing, and looks for the mistakes that spoil learning."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from outlearn.errors import UserError, first_few
from outlearn.levels import Stage
from outlearn.levels.portable import PortableStage
from outlearn.levels.simple.code import names_used
from outlearn.players.baselines import RandomPlayer
from outlearn.scoring.findings import OK, PROBLEM, WARNING, Finding
from outlearn.sim import TICK_SECONDS, Array, World
from outlearn.sim.actions import POINTING

SEEDS = range(12)
LONGEST_SECONDS = 120  # of a round that is tried
COMPARED_TICKS = 80
BATCH_TOLERANCE = 1e-4  # arenas that share a space stand at offsets, which changes their last bits
FORESIGHT_DECISIONS = 100  # about as far as an agent looks ahead
MOST_NAMED = 6

Policy = Callable[[World, int], Array]  # takes the number of the decision


@dataclass(frozen=True)
class Rounds:
    """Of one policy. Arrays are by decision and then by round."""

    world: World
    observations: Array  # with one more at the start
    terms: Array  # of the reward, by event
    lengths: Array

    @property
    def failed_early(self) -> Array:
        return self.world.ended & ~self.world.truncated & ~self.world.state["success"]


def check_level(stage: Stage) -> list[Finding]:
    trials = _Trials(stage)
    checks = {
        "runs": trials.runs,
        "repeats": trials.repeats,
        "arenas": trials.arenas,
        "observations": trials.observations,
        "actions": trials.actions,
        "endings": trials.endings,
        "dying": trials.dying,
        "doing nothing": trials.doing_nothing,
        "parameters": trials.parameters,
    }
    findings = []
    for name, check in checks.items():
        try:
            findings.append(Finding(name, *check()))
        except UserError as error:  # the later checks would only meet it again
            return [*findings, Finding(name, PROBLEM, str(error))]
    return findings


class _Trials:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._spec = stage, stage.spec
        self._random = RandomPlayer(stage)

    def runs(self) -> tuple[str, str]:
        PortableStage.of(self._stage)
        attempt = self._stage.attempt(0).driven_by(self._random)
        while not attempt.outcome and attempt.ticks * TICK_SECONDS < LONGEST_SECONDS:
            attempt.advance()
        began = time.perf_counter()
        decisions = sum(int(each.lengths.sum()) for each in self._played.values())
        speed = decisions / (time.perf_counter() - began)
        return (
            OK,
            f"{len(self._played) * len(SEEDS)} rounds, at {round(speed, -2):,.0f} decisions a second.",
        )

    def repeats(self) -> tuple[str, str]:
        first, again = self._played["random"], self._play(self._at_random)
        if name := self._first_difference(first, again, 0):
            return PROBLEM, (
                f"The same seed and actions gave another {name}. That is unseeded randomness, or something "
                "kept between rounds. Use only the `random` that start() is given, and keep state on self."
            )
        if not np.ptp(first.observations[0], axis=0).any():
            return OK, "One seed gives one round. Every seed starts alike, so an agent may learn it by heart."
        return OK, "One seed gives one round, and other seeds give others."

    def arenas(self) -> tuple[str, str]:
        decisions = COMPARED_TICKS // self._spec.decision_period + 1
        together, alone = (self._play(self._at_random, seeds, decisions) for seeds in (SEEDS, SEEDS[:1]))
        if name := self._first_difference(together, alone, BATCH_TOLERANCE):
            return PROBLEM, (
                f"A round has another {name} when others are played beside it, as they are in training. "
                "Keep its state on self, and not on the class or in a global."
            )
        return OK, "Rounds that are played side by side leave each other alone."

    def observations(self) -> tuple[str, str]:
        seen = np.concatenate([each.observations for each in self._played.values()])
        seen = seen.reshape(-1, seen.shape[-1])
        varies = np.ptp(seen, axis=0) > 0
        for things in self._spec.all_lists:  # a thing may be in any row, so the real rows count as one
            rows = seen[:, things.columns].reshape(-1, things.width)
            real = rows[rows[:, 0] != 0]
            varies[things.columns] = True
            if len(real):
                varies[things.first + 1 : things.first + things.width] = np.ptp(real[:, 1:], axis=0) > 0
        if names := [self._spec.observations[column].name for column in np.flatnonzero(~varies)]:
            return (
                WARNING,
                f"Constant in every round: {_listed(names)}. An agent learns nothing from a constant.",
            )
        return OK, f"All {len(varies):,} are finite, and vary."

    def actions(self) -> tuple[str, str]:
        idle = self._played["idle"]
        held = {
            name: rounds
            for name, rounds in self._played.items()
            if name not in ("idle", "random", "restless")
        }
        # One may matter only together with others, as steering does.
        if not any(self._first_difference(idle, rounds, 0) for rounds in self._played.values()):
            return (
                WARNING,
                "No action changes what is observed or earned. Use them in tick(), and observe the result.",
            )
        if useless := [name for name, rounds in held.items() if not self._first_difference(idle, rounds, 0)]:
            return OK, f"The keys have an effect, but none when only {_listed(useless)} is held."
        return OK, "Each key has an effect."

    def endings(self) -> tuple[str, str]:
        wins = sum(int(each.world.state["success"].sum()) for each in self._played.values())
        losses = sum(int(each.failed_early.sum()) for each in self._played.values())
        calls = names_used(self._stage.code.kind) if self._stage.code else {"win"}
        if not (wins or "win" in calls or (self._spec.is_duel and "lose" in calls)):
            cause = "cannot be won" if "lose" in calls else "cannot end but by its time limit"
            return WARNING, f"It {cause}, since it never calls win(). Call that in tick(), or in time_up()."
        if not (wins or losses):
            return (
                WARNING,
                "No round came to an end before its time limit. If chance never wins, reward the way there.",
            )
        return OK, f"By chance, {wins} rounds were won and {losses} lost."

    def dying(self) -> tuple[str, str]:
        """Events of both signs are shaping, whose sum says little about how a round ends."""
        if self._spec.is_duel:
            return OK, "A match goes on after a lost point."
        played = self._played.values()
        terms = np.concatenate([each.terms for each in played])
        steady = ~((terms > 0).any(axis=(0, 1)) & (terms < 0).any(axis=(0, 1)))
        last, going_on = [], []
        for each in played:
            rewards = each.terms[..., steady].sum(axis=2)
            finals = rewards[each.lengths - 1, np.arange(len(each.lengths))]
            last += finals[each.failed_early].tolist()
            if decisions := (each.lengths - 1).sum():
                going_on.append((rewards.sum() - finals.sum()) / decisions)
        if not last:
            return OK, "No round was lost early."
        horizon = min(FORESIGHT_DECISIONS, self._spec.max_ticks // self._spec.decision_period)
        death, life = float(np.mean(last)), horizon * max(going_on, default=0)
        figures = f"Losing pays {death:.3g}, and going on for {horizon} more decisions pays {life:.3g}."
        if death > life + 1e-9:
            return (
                WARNING,
                f"The reward pays for dying. {figures} Make losing cost more, or living cost less.",
            )
        return OK, figures

    def doing_nothing(self) -> tuple[str, str]:
        idle = self._played["idle"]
        if idle.world.state["success"].mean() > 0.5 and not self._spec.is_duel:
            return WARNING, "Doing nothing wins most rounds, so there is nothing to learn."
        rewards, lasted = idle.terms.sum(axis=2), ~idle.failed_early & ~idle.world.state["success"]
        # What comes early may be only a body settling.
        late = rewards[len(rewards) // 2 :, lasted].sum(axis=0)
        if lasted.mean() > 0.5 and late.mean() > 1e-3 * np.abs(idle.world.weights).max(initial=0) + 1e-9:
            total = rewards[:, lasted].sum(axis=0).mean()
            return WARNING, (
                f"The reward pays for doing nothing: {total:.3g} a round, with no win. "
                "Pay for progress, such as a change in distance, and not for a state."
            )
        return OK, f"It earns {rewards.sum(axis=0).mean():.3g} a round."

    def parameters(self) -> tuple[str, str]:
        for setting in self._spec.physics:
            for value in (setting.low, setting.high):
                try:
                    self._play(self._at_random, SEEDS[:2], FORESIGHT_DECISIONS, {setting.name: value})
                except UserError as error:
                    return PROBLEM, f"With {setting.name}={value:g}: {error}"
        return OK, "It runs at both ends of each range." if self._spec.physics else "It has none."

    @cached_property
    def _played(self) -> dict[str, Rounds]:
        keys = POINTING if self._spec.controls.vertical else ("left", "right")
        ways = {"idle": (0, 0)} | {name: POINTING[name] for name in keys}
        world = self._stage.world(1)
        held = {name: world.steer(np.array([way], float)) for name, way in ways.items()}
        policies: dict[str, Policy] = {"random": self._at_random, "restless": _restless}
        for name, action in held.items():
            if name == "idle" or not np.array_equal(action, held["idle"]):
                policies[name] = _holding(action)
        return {name: self._play(policy) for name, policy in policies.items()}

    def _at_random(self, world: World, decision: int) -> Array:
        return self._random.act(world)

    def _play(
        self,
        policy: Policy,
        seeds: Sequence[int] = SEEDS,
        decisions: int | None = None,
        parameters: Mapping[str, float] | None = None,
    ) -> Rounds:
        world = self._stage.world(len(seeds))
        world.skip_pictures()
        world.reset(seeds, parameters=parameters)
        seen, terms, lengths = [world.observe(world.state)], [], np.zeros(len(seeds), int)
        for decision in range(
            decisions or round(LONGEST_SECONDS / TICK_SECONDS / self._spec.decision_period)
        ):
            if world.ended.all():
                break
            lengths += ~world.ended
            terms.append(world.reward_terms(world.step(policy(world, decision))).T)
            seen.append(world.observe(world.state))
        return Rounds(world, np.array(seen), np.array(terms), lengths)

    def _first_difference(self, one: Rounds, other: Rounds, tolerance: float) -> str:
        """Over the decisions and the rounds that both have."""
        rounds = min(len(one.lengths), len(other.lengths))
        columns = ("observations", self._spec.observations), ("terms", self._spec.events)
        for field, named in columns:
            first, second = getattr(one, field), getattr(other, field)
            common = min(len(first), len(second))
            differs = ~np.isclose(first[:common, :rounds], second[:common, :rounds], 0, tolerance)
            if differs.any():
                return repr(named[np.argwhere(differs)[0][-1]].name)
        return "" if np.array_equal(one.lengths[:rounds], other.lengths[:rounds]) else "length"


def _holding(action: Array) -> Policy:
    return lambda world, decision: np.repeat(action, world.arenas, axis=0)


def _restless(world: World, decision: int) -> Array:
    """Holds each direction for a while, and so gets further than random moves do."""
    return world.steer(np.random.default_rng(decision // 8).integers(-1, 2, (world.arenas, 2)).astype(float))


def _listed(names: Sequence[str]) -> str:
    return first_few(names, MOST_NAMED)
