import numpy as np

from outlearn.sim import TIME_TAKEN, Outcome, Score
from outlearn.sim.seeds import uniform, uniforms

POINTS = Score("points", "points", higher_is_better=True)


def won(score):
    return Outcome(True, score, score, 1.0, "finished")


def lost(progress, score=1.0):
    return Outcome(False, score, score, progress, "fell")


def test_a_success_beats_a_failure_then_score_or_progress_decides():
    assert won(99).rank(TIME_TAKEN) > lost(0.99).rank(TIME_TAKEN)
    assert won(10).rank(TIME_TAKEN) > won(11).rank(TIME_TAKEN)
    assert won(11).rank(POINTS) > won(10).rank(POINTS)
    assert lost(0.6, score=9).rank(TIME_TAKEN) > lost(0.5).rank(TIME_TAKEN)
    assert won(10).rank(TIME_TAKEN) == won(10).rank(TIME_TAKEN)


def test_draws_are_even_and_unrelated_across_seeds_streams_and_indices():
    seeds = np.arange(20_000)
    draws = np.column_stack((uniforms(seeds, 0, 2), uniform(seeds, 1), uniform(seeds + 1, 0)))
    assert draws.min() >= 0 and draws.max() < 1
    assert np.abs(np.histogram(draws, 10)[0] / draws.size - 0.1).max() < 0.005
    assert np.abs(np.corrcoef(draws.T) - np.eye(4)).max() < 0.03


def test_a_draw_does_not_depend_on_its_company():
    assert uniforms(np.array([7]), 3, 5).tolist() == uniforms(np.array([1, 7, 9]), 3, 5)[1:2].tolist()
