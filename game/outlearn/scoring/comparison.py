"""Runs of the same settings on several seeds, and whether two settings really differ."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, variance
from typing import Any

from pydantic import BaseModel

from outlearn.scoring.evaluation import SIGNIFICANCE, student_interval, wilson_interval


class Trial(BaseModel):
    """One run, and how its model did on fresh seeds."""

    run_id: str
    seed: int
    steps: int
    train_seconds: float
    ending: str  # or what went wrong
    episodes: int
    success_rate: float
    mean_reward: float  # by the stage's own weights, so that runs with other weights compare
    mean_score: float | None
    curve: list[tuple[int, float, float]]  # steps, then success and reward in practice


@dataclass(frozen=True)
class Group:
    """The runs of one combination of settings."""

    settings: dict[str, float]
    trials: list[Trial] = field(repr=False)

    @property
    def runs(self) -> list[str]:
        return [trial.run_id for trial in self.trials]

    @property
    def success_rate(self) -> float:
        return self.mean("success_rate")

    @property
    def success_interval(self) -> tuple[float, float]:
        """At 95%, across seeds. Even where all seeds agree, it is as wide as the test's own luck."""
        rounds = wilson_interval(self.success_rate, sum(trial.episodes for trial in self.trials))
        seeds = self.interval("success_rate") or rounds
        return max(min(seeds[0], rounds[0]), 0.0), min(max(seeds[1], rounds[1]), 1.0)

    def values(self, figure: str) -> list[float]:
        return [getattr(trial, figure) for trial in self.trials]

    def mean(self, figure: str) -> float:
        return fmean(self.values(figure))

    def interval(self, figure: str) -> tuple[float, float] | None:
        return student_interval(self.values(figure))

    def as_dict(self) -> dict[str, Any]:
        names = "settings", "runs", "success_rate", "success_interval"
        return {name: getattr(self, name) for name in names} | {
            "mean_reward": self.mean("mean_reward"),
            "reward_interval": self.interval("mean_reward"),
            "mean_steps": self.mean("steps"),
        }


def label(settings: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value:.10g}" for name, value in settings.items()) or "the recipe as it is"


def within_noise(
    groups: Sequence[Group], figure: str, *, lowest_wins: bool = False
) -> tuple[Group, list[Group]]:
    """The best by this figure, and those that chance alone could have put behind it.

    This is Welch's test, with Bonferroni's allowance for the number of comparisons.
    """
    best = (min if lowest_wins else max)(groups, key=lambda group: group.mean(figure))
    bar = SIGNIFICANCE / max(len(groups) - 1, 1)
    return best, [other for other in groups if other is not best and _chance(best, other, figure) >= bar]


def _chance(first: Group, second: Group, figure: str) -> float:
    from scipy.special import stdtr

    groups = first, second
    if any(len(group.trials) < 2 for group in groups):
        return 1.0
    gap = abs(first.mean(figure) - second.mean(figure))
    errors = [_squared_error(each, figure) for each in groups]
    if not any(errors):
        return float(gap == 0)
    freedom = sum(errors) ** 2 / sum(e * e / (len(g.trials) - 1) for e, g in zip(errors, groups, strict=True))
    return 2 * float(stdtr(freedom, -gap / math.sqrt(sum(errors))))


def _squared_error(group: Group, figure: str) -> float:
    across_seeds = variance(group.values(figure)) / len(group.trials)
    if figure != "success_rate":
        return across_seeds
    rounds = sum(trial.episodes for trial in group.trials)
    rate = (group.success_rate * rounds + 2) / (rounds + 4)  # so that 100% is not taken as certain
    return max(across_seeds, rate * (1 - rate) / rounds)


def conclusions(groups: Sequence[Group]) -> list[str]:
    """A sentence on success and, where that settles nothing, any on the steps or the reward."""
    if len(groups) < 2:
        return []
    if len(groups[0].trials) < 2:
        return ["With one seed for each, any difference may be chance. Ask for three seeds or more."]
    best, tied = within_noise(groups, "success_rate")
    if not tied:
        return [f"{label(best.settings)} succeeds most, and by more than the noise between seeds."]
    if len(tied) == len(groups) - 1:
        said = ["Every difference in success is within the noise between seeds."]
    else:
        others = "; ".join(label(group.settings) for group in tied)
        said = [
            f"{label(best.settings)} succeeds most, but is within the noise of {others}. The rest are worse."
        ]
    quickest, as_quick = within_noise([best, *tied], "steps", lowest_wins=True)
    if not as_quick and all(trial.ending == "goal" for trial in quickest.trials):
        said.append(f"Of those, {label(quickest.settings)} reaches the goal soonest, by more than the noise.")
    richest, as_rich = within_noise([best, *tied], "mean_reward")
    if not as_rich:
        said.append(f"Of those, {label(richest.settings)} earns most reward, by more than the noise.")
    return said
