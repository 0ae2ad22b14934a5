"""Scores exported models on a run's fixed seeds, and says which is best and which meets the goal."""

import numpy as np

from outlearn.players import Player, load_model
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Measured
from outlearn.scoring.evaluation import evaluate
from outlearn.sim import TICK_SECONDS, Array, World
from outlearn.sim.seeds import SELECTION_SEEDS

SCREENING_EPISODES = 24
DEFAULT_BAR = 0.75  # the success rate from which a model deserves all the seeds, if no goal names one
SCREENING_ALLOWANCE = 2.0  # standard errors
# A round is stuck if it has gained no progress for this long, and for this share of the stage's time limit.
PATIENCE_SECONDS, PATIENCE_SHARE = 10.0, 0.125
SMALLEST_GAIN = 0.002


class StopsWhenStuck(Player):
    """Gives up once every round still going is stuck. Playing those out would be most of a test's cost."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.name, player.stage, player.description)
        self.has_quit = False
        self._player = player
        self._patience = max(PATIENCE_SHARE * player.stage.spec.max_ticks, PATIENCE_SECONDS / TICK_SECONDS)

    def act(self, world: World) -> Array:
        progress, tick = world.state["progress"], world.state["tick"]
        if not tick.any():
            self._furthest, self._last_gain = progress.copy(), 0
        playing_for_score = (progress >= 1) & ~world.ended
        gained = (progress > self._furthest + SMALLEST_GAIN) | playing_for_score
        if gained.any():
            self._furthest[gained], self._last_gain = progress[gained], int(tick.max())
        elif tick.max() - self._last_gain > self._patience:
            self.has_quit = True
            world.stop()
        return self._player.act(world)


class Judge:
    """Most models are plainly not good yet, so a few seeds come first, and the rest only for a contender."""

    def __init__(self, config: TrainingConfig) -> None:
        self._config = config
        self._goal = config.outlearn.goal
        self._seeds = SELECTION_SEEDS[: self._goal.episodes]
        # Each seed keeps its own draw, so that every model meets the same rounds.
        self._parameters = config.draw_evaluation_parameters(np.random.default_rng(0), len(self._seeds))
        self._higher_is_better = config.stage.spec.score.higher_is_better

    def is_due(self, steps_before: int, steps: int) -> bool:
        """At each multiple of the interval, and three times before the first, when most is changing."""
        interval = self._config.evaluation_interval
        early = (interval // share for share in (8, 4, 2))
        return steps // interval > steps_before // interval or any(steps_before < at <= steps for at in early)

    def measure(self, model: bytes, steps: int, train_seconds: float, best: Measured | None) -> Measured:
        player = load_model("trained", self._config.stage, model)
        impatient = self._goal.mean_reward is None  # a round cut short has not had all its reward
        # Once one model has needed every seed, its successors nearly always do.
        if not (best and self.is_full(best) and self._is_contender(best)):
            screened = self._play(player, self._seeds[:SCREENING_EPISODES], steps, train_seconds, impatient)
            if self.is_full(screened) or not self._is_contender(screened):
                return screened
        return self._play(player, self._seeds, steps, train_seconds, impatient)

    def settle(self, model: bytes, measured: Measured) -> Measured:
        """The model's exact figures: every seed, played to its end."""
        if self.is_full(measured) and not measured.cut_short:
            return measured
        player = load_model("trained", self._config.stage, model)
        return self._play(player, self._seeds, measured.steps, measured.train_seconds, impatient=False)

    def _play(
        self, player: Player, seeds: range, steps: int, train_seconds: float, impatient: bool
    ) -> Measured:
        watched = StopsWhenStuck(player)
        parameters = {name: values[: len(seeds)] for name, values in self._parameters.items()}
        played = evaluate(watched if impatient else player, seeds, parameters)
        names = "episodes", "success_rate", "mean_reward", "mean_score", "mean_progress"
        figures = {name: getattr(played, name) for name in names}
        return Measured(steps=steps, train_seconds=train_seconds, cut_short=watched.has_quit, **figures)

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
