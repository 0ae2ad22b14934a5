"""Any player on any stage, over many seeds at once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev
from typing import Any

import numpy as np

from outlearn.errors import UserError
from outlearn.players.base import Player
from outlearn.sim import TICK_SECONDS, Outcome
from outlearn.sim.seeds import PLAY_SEEDS

BATCH_ARENAS = 500
MAX_EPISODES = 1_000_000
SIGNIFICANCE = 0.05  # a difference counts if chance alone would give it less often than this


@dataclass(frozen=True)
class Evaluation:
    """For each seed, its outcome, its total reward, and that reward's part for each of the stage's events."""

    outcomes: tuple[Outcome, ...]
    rewards: tuple[float, ...]
    reward_terms: tuple[tuple[float, ...], ...] = ()

    def __add__(self, other: "Evaluation") -> "Evaluation":
        terms = self.reward_terms + other.reward_terms
        return Evaluation(self.outcomes + other.outcomes, self.rewards + other.rewards, terms)

    @property
    def episodes(self) -> int:
        return len(self.outcomes)

    @property
    def successes(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.success]

    @property
    def success_rate(self) -> float:
        return len(self.successes) / self.episodes

    @property
    def draw_rate(self) -> float:
        """Of a duel's matches."""
        return fmean(outcome.score == 0 for outcome in self.outcomes)

    @property
    def success_interval(self) -> tuple[float, float]:
        return wilson_interval(self.success_rate, self.episodes)

    @property
    def mean_score(self) -> float | None:
        """Over the successes: a quick failure must not count as a good time."""
        return fmean(outcome.score for outcome in self.successes) if self.successes else None

    @property
    def score_interval(self) -> tuple[float, float] | None:
        return student_interval([outcome.score for outcome in self.successes])

    @property
    def mean_seconds(self) -> float | None:
        """Simulated seconds, over the successes."""
        return fmean(outcome.seconds for outcome in self.successes) if self.successes else None

    @property
    def mean_progress(self) -> float:
        return fmean(outcome.progress for outcome in self.outcomes)

    @property
    def mean_reward(self) -> float:
        return fmean(self.rewards)

    @property
    def failures(self) -> dict[str, int]:
        return dict(Counter(outcome.cause for outcome in self.outcomes if not outcome.success).most_common())

    def summary(self) -> dict[str, Any]:
        """The figures, fit for JSON."""
        return {
            "episodes": self.episodes,
            "success_rate": self.success_rate,
            "success_interval": self.success_interval,
            "mean_score": self.mean_score,
            "score_interval": self.score_interval,
            "mean_seconds": self.mean_seconds,
            "mean_reward": self.mean_reward,
            "failures": self.failures,
        }


def play_seeds(first: int, episodes: int) -> range:
    """Those of a test whose result is reported."""
    if not 1 <= episodes <= MAX_EPISODES:
        raise UserError(f"A test takes from 1 to {MAX_EPISODES:,} episodes, not {episodes}.")
    if first not in PLAY_SEEDS or first + episodes - 1 not in PLAY_SEEDS:
        raise UserError(f"The rounds' seeds must lie from 0 to {PLAY_SEEDS[-1]}. Use a smaller --seed.")
    return range(first, first + episodes)


def student_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """The 95% interval for their mean. One value gives none."""
    from scipy.special import stdtrit  # slow to import, and the window never needs it

    if len(values) < 2:
        return None
    spread = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / len(values) ** 0.5
    return fmean(values) - spread, fmean(values) + spread


def wilson_interval(rate: float, episodes: int, confidence: float = 0.95) -> tuple[float, float]:
    """Around a success rate. Unlike the usual interval, it stays honest at 0% and 100%."""
    pull = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / episodes
    centre = (rate + pull / 2) / (1 + pull)
    spread = (pull * rate * (1 - rate) + pull**2 / 4) ** 0.5 / (1 + pull)
    return max(centre - spread, 0.0), min(centre + spread, 1.0)


def evaluate(
    player: Player,
    seeds: Sequence[int],
    parameters: Mapping[str, Any] | None = None,
    round_seconds: float | None = None,
) -> Evaluation:
    """Play each seed once on the player's stage. A parameter is one value, or an array with one per seed.

    `round_seconds` is a shorter time limit than the stage's own.
    """
    total, given = Evaluation((), ()), parameters or {}
    for first in range(0, len(seeds), BATCH_ARENAS):
        batch = slice(first, first + BATCH_ARENAS)
        chosen = {name: value[batch] if np.ndim(value) else value for name, value in given.items()}
        total += _play_together(player, seeds[batch], chosen, round_seconds)
    return total


def _play_together(
    player: Player, seeds: Sequence[int], parameters: Mapping[str, Any], round_seconds: float | None
) -> Evaluation:
    world = player.stage.world(len(seeds))
    world.skip_pictures()
    world.reset(seeds, parameters=parameters)
    rewards, all_terms = np.zeros(len(seeds)), np.zeros(world.weights.shape)
    ticks_left = round(round_seconds / TICK_SECONDS) if round_seconds else world.spec.max_ticks
    while ticks_left > 0 and not world.ended.all():
        terms = world.reward_terms(world.step(player.act(world), min(player.period, ticks_left)))
        rewards += terms.sum(axis=0)
        all_terms += terms
        ticks_left -= player.period
    world.stop()
    outcomes = tuple(map(world.outcome, range(len(seeds))))
    return Evaluation(outcomes, tuple(rewards.tolist()), tuple(tuple(row.tolist()) for row in all_terms.T))
