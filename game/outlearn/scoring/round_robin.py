"""A duel's tournament: each model meets every other in both seats, and gets a rating."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players import Player
from outlearn.scoring.evaluation import BATCH_ARENAS, Evaluation
from outlearn.scoring.standings import Entrant
from outlearn.sim import Array, Outcome, Parameters, World
from outlearn.sim.seats import SeatView

MATCHES_EACH = 200  # by default, shared among a model's opponents
MEAN_RATING, RATING_SCALE = 1200.0, 400 / math.log(10)  # Elo's: 400 points are odds of ten to one
PRIOR_SPREAD = 800.0  # of ratings. It keeps that of a model which never loses finite.
INTERVAL_REACH = 1.96  # standard errors, for 95%


class Game(NamedTuple):
    first: int  # of the players, by seat
    second: int
    seed: int


def usual_matches(entrants: int) -> int:
    """For each pair. The whole tournament then takes a time in proportion to its entrants."""
    return 2 * math.ceil(MATCHES_EACH / 2 / max(entrants - 1, 1))


def schedule(players: int, seeds: Sequence[int]) -> list[Game]:
    """Each pair plays every seed, and changes seats from one to the next."""
    pairs = product(combinations(range(players), 2), seeds)
    return [Game(b, a, seed) if seed % 2 else Game(a, b, seed) for (a, b), seed in pairs]


class RoundRobin:
    def __init__(
        self, stage: Stage, players: Sequence[Player], seeds: Sequence[int], parameters: Parameters
    ) -> None:
        self._stage, self._players, self._parameters = stage, players, parameters
        games = schedule(len(players), seeds)
        self.batches = [games[first : first + BATCH_ARENAS] for first in range(0, len(games), BATCH_ARENAS)]
        self.outcomes: list[list[Outcome]] = [[] for _ in players]
        self.points = np.zeros((len(players), len(players)))  # [i, j]: i's wins over j, and half their draws
        self.failures: dict[int, str] = {}  # of players that broke down, and stood still from then on

    def play(self, games: Sequence[Game]) -> None:
        duel = self._stage.seating.duel(len(games))
        duel.skip_pictures()
        duel.reset(np.repeat([game.seed for game in games], 2), parameters=self._parameters)
        seated = np.array([game[:2] for game in games]).ravel()
        self._play_out(duel, seated)
        for row, index in enumerate(seated.tolist()):
            self.outcomes[index].append(outcome := duel.outcome(row))
            self.points[index, seated[row ^ 1]] += (1 + np.sign(outcome.score)) / 2

    def _play_out(self, duel: World, seated: Array) -> None:
        views = {index: SeatView(duel, np.flatnonzero(seated == index)) for index in set(seated.tolist())}
        still = duel.steer(np.zeros((len(seated), 2)))
        actions, ticks = still.copy(), math.gcd(*(player.period for player in self._players))
        for tick in range(0, duel.spec.max_ticks, ticks):
            for index, view in views.items():
                if tick % self._players[index].period == 0:
                    actions[view.rows] = self._decide(index, view, still[view.rows])
            duel.step(actions, ticks)
            if duel.ended.all():
                return

    def _decide(self, index: int, view: SeatView, still: Array) -> Array:
        view.look()
        try:
            return still if index in self.failures or view.ended.all() else self._players[index].act(view)
        except UserError as error:
            self.failures[index] = str(error)
            return still

    def rated(self, entries: Sequence[Entrant]) -> list[Entrant]:
        """The players' entries, best first."""
        ratings, covariance = bradley_terry(self.points)
        return sorted(self._placed(entries, ratings.round(3), covariance), key=lambda entry: entry.rank or 0)

    def _placed(self, entries: Sequence[Entrant], ratings: Array, covariance: Array) -> Iterator[Entrant]:
        variances, ranks = covariance.diagonal(), 1 + (ratings[:, None] < ratings).sum(axis=1)
        gap_errors = np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariance, 0))
        is_close = np.abs(ratings[:, None] - ratings) <= INTERVAL_REACH * gap_errors
        for index, (entry, outcomes) in enumerate(zip(entries, self.outcomes, strict=True)):
            rating, reach = float(ratings[index]), INTERVAL_REACH * math.sqrt(variances[index])
            failure = (
                f"It broke down, and stood still. {self.failures[index]} " if index in self.failures else ""
            )
            yield replace(
                entry,
                note=failure + entry.note,
                evaluation=Evaluation(tuple(outcomes), tuple(outcome.score for outcome in outcomes)),
                duels_won=float(self.points[index].sum()) / len(outcomes),
                rank=int(ranks[index]),
                rank_range=(int(ranks[is_close[index]].min()), int(ranks[is_close[index]].max())),
                rating=(rating, rating - reach, rating + reach),
            )


def bradley_terry(points: Array) -> tuple[Array, Array]:
    """The likeliest ratings, by Newton's method, and the covariance of their distances from the mean."""
    matches, count = points + points.T, len(points)
    strengths, precision = np.zeros(count), (RATING_SCALE / PRIOR_SPREAD) ** 2
    for _ in range(100):
        chances = 1 / (1 + np.exp(strengths - strengths[:, None]))
        slope = (points - matches * chances).sum(axis=1) - precision * strengths
        weights = matches * chances * chances.T
        curvature = np.diag(weights.sum(axis=1) + precision) - weights
        strengths += np.linalg.solve(curvature, slope).clip(-1, 1)
    centring = np.eye(count) - 1 / count
    covariance = centring @ np.linalg.inv(curvature) @ centring
    return MEAN_RATING + RATING_SCALE * (centring @ strengths), RATING_SCALE**2 * covariance
