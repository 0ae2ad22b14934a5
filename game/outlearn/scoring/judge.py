"""Scores exported models on a run's fixed seeds, and says which is best and which meets the goal."""

from itertools import count
from statistics import stdev

import numpy as np

from outlearn.runs.config import Goal, TrainingConfig
from outlearn.runs.folders import Measured
from outlearn.scoring.evaluation import Evaluation, wilson_interval
from outlearn.scoring.tester import Tester
from outlearn.sim.seeds import SELECTION_SEEDS

SCREENING_EPISODES = 24
DEFAULT_BAR = 0.75  # the success rate from which a model deserves all the seeds, if no goal names one
SCREENING_ALLOWANCE = 2.0  # standard errors
# The first model to pass is often a lucky one. So its success rate counts only once the interval of this
# confidence reaches no further than GOAL_TOLERANCE below the goal, which may take further rounds.
GOAL_CONFIDENCE, GOAL_TOLERANCE = 0.99, 0.02
FURTHER_EPISODES, MOST_FURTHER_TESTS = 100, 2
MOST_SEEDS_PREPARED = 500


def prepared_tester(config: TrainingConfig, *, in_process: bool = False) -> Tester:
    """One that is already loading the level, and laying out the rounds that a test may play."""
    tester, goal = Tester(config.stage, in_process=in_process), config.outlearn.goal
    further = 0 if goal.success_rate is None else MOST_FURTHER_TESTS * FURTHER_EPISODES
    tester.prepare(SELECTION_SEEDS[: min(full_episodes(goal) + further, MOST_SEEDS_PREPARED)])
    return tester


def full_episodes(goal: Goal) -> int:
    """Those that the goal names, or more if even a model that never fails would need more."""
    return next(episodes for episodes in count(goal.episodes) if _is_beyond_luck(goal, 1.0, episodes))


def _is_beyond_luck(goal: Goal, success_rate: float, episodes: int) -> bool:
    lowest, _ = wilson_interval(success_rate, episodes, GOAL_CONFIDENCE)
    return goal.success_rate is None or lowest >= goal.success_rate - GOAL_TOLERANCE


class Judge:
    """Most models are plainly not good yet, so a few seeds come first, and the rest only for a contender."""

    def __init__(self, config: TrainingConfig, tester: Tester) -> None:
        self._config, self._tester = config, tester
        self._goal = config.outlearn.goal
        self._opponents = config.test_opponents
        self._full_episodes = full_episodes(self._goal)
        # Each seed keeps its own draw, so that every model meets the same rounds.
        rng, sizes = np.random.default_rng(0), (self._full_episodes, MOST_FURTHER_TESTS * FURTHER_EPISODES)
        usual, further = (config.draw_evaluation_parameters(rng, size) for size in sizes)
        self._parameters = {name: np.concatenate((usual[name], further[name])) for name in usual}
        self._higher_is_better = config.stage.spec.score.higher_is_better

    def is_due(self, steps_before: int, steps: int) -> bool:
        """At each multiple of the interval, and three times before the first, when most is changing."""
        interval = self._config.evaluation_interval
        early = (interval // share for share in (8, 4, 2))
        return steps // interval > steps_before // interval or any(steps_before < at <= steps for at in early)

    def measure(self, model: bytes, steps: int, train_seconds: float, best: Measured | None) -> Measured:
        impatient = self._goal.mean_reward is None  # a round cut short has not had all its reward
        # Once one model has needed every seed, its successors nearly always do.
        has_contender = best and self.is_full(best) and self._is_contender(best)
        # Against opponents, no success rate marks a model as good.
        if self._full_episodes > SCREENING_EPISODES and not (has_contender or self._opponents):
            played, cut_short = self._play(model, 0, SCREENING_EPISODES, impatient)
            screened = _measured(steps, train_seconds, played, cut_short)
            if not (self._is_contender(screened) and self._is_near_the_score(played)):
                return screened
        return self._measure_fully(model, steps, train_seconds, impatient)

    def settle(self, model: bytes, measured: Measured) -> Measured:
        """The model's exact figures: every seed, played to its end."""
        if self.is_full(measured) and not measured.cut_short:
            return measured
        return self._measure_fully(model, measured.steps, measured.train_seconds, impatient=False)

    def _measure_fully(self, model: bytes, steps: int, train_seconds: float, impatient: bool) -> Measured:
        played, cut_short = self._play(model, 0, self._full_episodes, impatient)
        measured = _measured(steps, train_seconds, played, cut_short)
        most_episodes = played.episodes + MOST_FURTHER_TESTS * FURTHER_EPISODES
        for _ in range(MOST_FURTHER_TESTS):
            is_sure = _is_beyond_luck(self._goal, played.success_rate, played.episodes)
            may_become_sure = _is_beyond_luck(self._goal, played.success_rate, most_episodes)
            if is_sure or not (may_become_sure and self._has_goal_figures(measured)):
                break
            further, was_cut_short = self._play(model, played.episodes, FURTHER_EPISODES, impatient)
            played += further
            measured = _measured(steps, train_seconds, played, measured.cut_short or was_cut_short)
        return measured

    def _play(self, model: bytes, first: int, size: int, impatient: bool) -> tuple[Evaluation, bool]:
        chosen = slice(first, first + size)
        parameters = {name: values[chosen] for name, values in self._parameters.items()}
        return self._tester.play(
            model, SELECTION_SEEDS[chosen], parameters, impatient, self._goal.round_seconds, self._opponents
        )

    def is_full(self, measured: Measured) -> bool:
        return measured.episodes >= self._goal.episodes

    def meets_goal(self, measured: Measured) -> bool:
        has_figures = self._goal.is_set and self._has_goal_figures(measured)
        is_sure = _is_beyond_luck(self._goal, measured.success_rate, measured.episodes)
        return has_figures and self.is_full(measured) and is_sure

    def is_better(self, measured: Measured, best: Measured | None) -> bool:
        """A tie goes to the later model. So does any contest with an untrained one that never succeeded."""
        if (
            best is None
            or self._config.outlearn.keep == "last"
            or (best.steps == 0 and best.success_rate == 0)
        ):
            return True
        return self._rank(measured) >= self._rank(best)

    def _rank(self, measured: Measured) -> tuple[bool, float, float, float]:
        score = 0.0 if measured.mean_score is None else self._signed(measured.mean_score)
        return self.meets_goal(measured), measured.success_rate, score, measured.mean_reward

    def _is_contender(self, measured: Measured) -> bool:
        bar = self._goal.success_rate
        if bar is None:
            if self._goal.is_set and self._has_goal_figures(measured):
                return True
            bar = DEFAULT_BAR
        standard_error = (bar * (1 - bar) / SCREENING_EPISODES) ** 0.5
        return measured.success_rate >= bar - SCREENING_ALLOWANCE * standard_error - 1 / SCREENING_EPISODES

    def _is_near_the_score(self, played: Evaluation) -> bool:
        scores = [outcome.score for outcome in played.successes]
        if self._goal.mean_score is None or played.mean_score is None or len(scores) < 2:
            return True
        shortfall = self._signed(self._goal.mean_score - played.mean_score)
        return shortfall <= SCREENING_ALLOWANCE * stdev(scores) / len(scores) ** 0.5

    def _has_goal_figures(self, measured: Measured) -> bool:
        goal, score = self._goal, measured.mean_score
        return (
            (goal.success_rate is None or measured.success_rate >= goal.success_rate)
            and (goal.mean_reward is None or round(measured.mean_reward, 6) >= goal.mean_reward)
            and (
                goal.mean_score is None
                or (score is not None and self._signed(score) >= self._signed(goal.mean_score))
            )
        )

    def _signed(self, score: float) -> float:
        return score if self._higher_is_better else -score


def _measured(steps: int, train_seconds: float, played: Evaluation, cut_short: bool) -> Measured:
    names = "episodes", "success_rate", "mean_reward", "mean_score", "mean_progress"
    figures = {name: getattr(played, name) for name in names}
    return Measured(steps=steps, train_seconds=train_seconds, cut_short=cut_short, **figures)
