import numpy as np
import pytest

from outlearn.levels import find_stage
from outlearn.runs.models import load_player
from outlearn.scoring import evaluation
from outlearn.scoring.evaluation import Evaluation, evaluate
from outlearn.sim import Outcome


def test_a_batch_scores_what_single_attempts_do(monkeypatch):
    monkeypatch.setattr(evaluation, "BATCH_ARENAS", 3)
    player = load_player("random", find_stage("cartpole/balance"))
    lengths = np.linspace(1, 5, 7)
    attempts = [player.stage.attempt(seed, {"pole_length": lengths[seed]}) for seed in range(7)]
    outcomes = tuple(attempt.finish(player) for attempt in attempts)
    result = evaluate(player, range(7), {"pole_length": lengths})
    assert result.outcomes == outcomes
    assert result.rewards == pytest.approx([attempt.reward_terms.sum() for attempt in attempts])


def test_means_are_over_successes_and_failures_are_counted_by_cause():
    wins = [Outcome(True, seconds, seconds, 1, "finished") for seconds in (9, 11) * 4]
    losses = [Outcome(False, 1, 1, 0.1, cause) for cause in ("fell", "out_of_time")]
    result = Evaluation((*wins, *losses), (0.0,) * 10)
    assert (result.success_rate, result.mean_score, result.mean_seconds) == (0.8, 10, 10)
    assert result.failures == {"fell": 1, "out_of_time": 1}
    assert result.success_interval == pytest.approx((0.490, 0.943), abs=0.001)
    assert result.score_interval == pytest.approx((9.106, 10.894), abs=0.001)
    assert Evaluation(tuple(losses), (0.0, 0.0)).summary()["mean_score"] is None
