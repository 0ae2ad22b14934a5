import numpy as np
import pytest

from outlearn.lab import pace
from outlearn.lab.learners import CURVE_POINTS, Curve
from outlearn.lab.pace import Pace, Speed
from outlearn.lab.process import EXAMPLES, MACHINE, STATE_COUNTS, STEPS_KEPT, WEATHER, Sample
from outlearn.lab.stories import GIVING_UP
from outlearn.sim import markov


@pytest.mark.parametrize("frames_per_second", [16, 128])
def test_speeds_count_moves_or_episodes_at_any_frame_rate(frames_per_second, monkeypatch):
    monkeypatch.setattr(pace, "SLICE_SECONDS", 60)
    by_move, by_episode = (Pace(GIVING_UP.learner(0), Speed("", 10, episodes)) for episodes in (False, True))
    for _ in range(2 * frames_per_second):
        by_move.advance(1 / frames_per_second)
        by_episode.advance(1 / frames_per_second)
    assert (sum(by_move.learner.visits), by_episode.learner.episodes) == (20, 20)


def test_slowing_down_from_flat_out_takes_effect_at_once():
    runner = Pace(GIVING_UP.learner(0), pace.SPEEDS[-1])
    runner.advance(0.1)
    runner.speed, moves = pace.SPEEDS[0], sum(runner.learner.visits)
    runner.advance(0.1)
    assert sum(runner.learner.visits) <= moves + 1


def test_a_curve_of_any_length_keeps_true_means_in_bounded_room():
    curve = Curve()
    for value in range(10_000):
        curve.add(value)
    assert len(curve.means) < CURVE_POINTS
    assert curve.means == [(index + 0.5) * curve.block - 0.5 for index in range(10_000 // curve.block)]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_an_example_stays_valid_at_every_size_and_is_never_shared(example):
    for count in STATE_COUNTS:
        resized = example.resized(count)
        assert not resized.fault(actions=2)
        assert resized.solve(actions=2).action_values.shape == (count, 2)
        assert not np.shares_memory(resized.rewards, example.rewards)


def test_a_fault_names_the_row_and_the_action():
    process = MACHINE.resized(4)
    process.matrices[1, 2, 0] = 0.5
    assert (process.fault(1), process.fault(2)) == ("", "Row Worn of Repair sums to 0.7, not 1.")


def test_a_walk_visits_states_in_stationary_shares_and_filters_all_its_clues():
    matrix = WEATHER.matrices[0]
    sample = Sample(WEATHER.start, matrix, WEATHER.emissions, seed=0)
    clues = [*sample.clues]
    for _ in range(5000):
        sample.step()
        clues.append(sample.clues[-1])
    shares = markov.normalised(markov.stationary(WEATHER.start, matrix))
    np.testing.assert_allclose(sample.visits / 5001, shares, atol=0.04)
    whole = markov.forward_filter(WEATHER.start, matrix, WEATHER.emissions, clues)
    np.testing.assert_allclose(sample.beliefs(), whole[-STEPS_KEPT:])
