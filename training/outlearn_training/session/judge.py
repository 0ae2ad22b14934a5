"""Scores exported models on a run's fixed seeds, and says which is best and which meets the goal."""

from outlearn.evaluation import Evaluation, evaluate
from outlearn.players import load_model
from outlearn.sim.seeds import SELECTION_SEEDS
from outlearn.store.config import TrainingConfig
from outlearn.store.runs import Measured

SCREENING_EPISODES = 24
DEFAULT_BAR = 0.75  # the success rate from which a model deserves all the seeds, if no goal names one
SCREENING_ALLOWANCE = 2.0  # standard errors


class Judge:
    """Most models are plainly not good yet, so a few seeds come first, and the rest only for a contender."""

    def __init__(self, config: TrainingConfig) -> None:
        self._config = config
        self._goal = config.outlearn.goal
        self._seeds = SELECTION_SEEDS[: self._goal.episodes]
        self._higher_is_better = config.stage.spec.score.higher_is_better

    def is_due(self, steps_before: int, steps: int) -> bool:
        """At each multiple of the interval, and three times before the first, when most is changing."""
        interval = self._config.evaluation_interval
        early = (interval // share for share in (8, 4, 2))
        return steps // interval > steps_before // interval or any(steps_before < at <= steps for at in early)

    def measure(
        self, model: bytes, steps: int, train_seconds: float, best: Measured | None, fully: bool = False
    ) -> Measured:
        player = load_model("trained", self._config.stage, model)
        parameters = self._config.evaluation_parameters

        def measured(evaluation: Evaluation) -> Measured:
            names = Measured.model_fields.keys() - {"steps", "train_seconds"}
            figures = {name: getattr(evaluation, name) for name in names}
            return Measured(steps=steps, train_seconds=train_seconds, **figures)

        # Once one model has needed every seed, its successors nearly always do.
        if not (fully or (best and self.is_full(best) and self._is_contender(best))):
            screened = measured(evaluate(player, self._seeds[:SCREENING_EPISODES], parameters))
            if self.is_full(screened) or not self._is_contender(screened):
                return screened
        return measured(evaluate(player, self._seeds, parameters))

    def is_full(self, measured: Measured) -> bool:
        return measured.episodes >= len(self._seeds)

    def meets_goal(self, measured: Measured) -> bool:
        return self._goal.is_set and self.is_full(measured) and self._has_goal_figures(measured)

    def is_better(self, measured: Measured, best: Measured | None) -> bool:
        """A tie goes to the later model. So does any contest with an untrained one that never succeeded."""
        if best is None or (best.steps == 0 and best.success_rate == 0):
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
