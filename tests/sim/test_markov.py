from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from outlearn.errors import UserError
from outlearn.sim import markov

KNOWN = np.array([[0.7, 0.3], [0.2, 0.8]])


def random_rows(seed, *shape):
    return markov.normalised(np.random.default_rng(seed).random(shape) ** 3)


def test_known_values():
    vector = np.array([1.0, 0.5])
    assert_allclose(markov.after(vector, KNOWN, 0), vector)
    assert_allclose(markov.after(vector, KNOWN, 1), [0.8, 0.7])
    assert_allclose(markov.after(vector, KNOWN, 60), [0.6, 0.9])
    assert_allclose(markov.stationary(vector, KNOWN), [0.6, 0.9])


def test_stationary_in_periodic_and_split_chains():
    assert_allclose(markov.stationary(np.array([1.0, 0, 0]), np.roll(np.eye(3), 1, axis=1)), [1 / 3] * 3)
    two_sinks = np.array([[1, 0, 0], [0.1, 0.6, 0.3], [0, 0, 1]])
    assert_allclose(markov.stationary(np.array([0, 1.0, 0]), two_sinks), [0.25, 0, 0.75], atol=1e-12)


def test_faulty_rows_are_named_with_their_fault():
    matrix = np.array([[0.1, 0.2, 0.7], [0.5, 0.3, 0.3], [1.5, -0.5, 0], [np.nan, 0, 0]])
    faults = markov.faulty_rows(matrix)
    assert list(faults) == [1, 2, 3]
    assert faults[1] == "sums to 1.1, not 1"
    assert "negative" in faults[2]


def test_pick_follows_the_chances_and_never_takes_an_impossible_state():
    chances = np.array([0, 0.25, 0, 0.75, 0])
    draws = np.append(np.arange(999) / 1000, np.nextafter(1, 0))
    assert np.bincount(markov.pick(chances, draws), minlength=5).tolist() == [0, 250, 0, 750, 0]


def test_state_values_are_the_discounted_sum_of_expected_rewards():
    matrix, rewards = random_rows(0, 4, 4), np.array([1.0, -2.0, 0.0, 3.0])
    expected = sum(0.8**n * np.linalg.matrix_power(matrix, n) @ rewards for n in range(120))
    assert_allclose(markov.state_values(matrix, rewards, 0.8), expected)


@pytest.mark.parametrize("seed", range(5))
def test_value_iteration_matches_the_best_of_every_policy(seed):
    matrices, rewards = random_rows(seed, 2, 4, 4), np.random.default_rng(seed).normal(size=(4, 2))
    states = np.arange(4)
    values = {
        policy: markov.state_values(matrices[policy, states], rewards[states, policy], 0.9)
        for policy in product(range(2), repeat=4)
    }
    best = max(values, key=lambda policy: values[policy].sum())
    solution = markov.value_iteration(matrices, rewards, 0.9)
    assert tuple(solution.policy) == best
    assert_allclose(solution.values, values[best], atol=1e-6)


def test_an_endless_sum_is_refused():
    with pytest.raises(UserError, match="below 1"):
        markov.value_iteration(KNOWN[None], np.ones((2, 1)), 1.0)


@pytest.mark.parametrize("seed", range(5))
def test_filter_and_viterbi_match_a_count_of_every_path(seed):
    start, matrix, emissions = (
        random_rows(seed, 3),
        random_rows(seed + 10, 3, 3),
        random_rows(seed + 20, 3, 2),
    )
    clues = np.random.default_rng(seed).integers(2, size=5).tolist()
    chances = {
        path: start[path[0]] * matrix[path[:-1], path[1:]].prod() * emissions[path, clues].prod()
        for path in product(range(3), repeat=5)
    }
    last = np.bincount([path[-1] for path in chances], list(chances.values()))
    assert_allclose(markov.forward_filter(start, matrix, emissions, clues)[-1], last / last.sum())
    assert chances[tuple(markov.viterbi(start, matrix, emissions, clues))] == pytest.approx(
        max(chances.values())
    )


def test_long_runs_of_clues_do_not_underflow():
    emissions, clues = np.array([[0.9, 0.1], [0.1, 0.9]]), [0] * 1500 + [1] * 1500
    assert markov.viterbi(np.array([0.5, 0.5]), KNOWN, emissions, clues) == clues
    assert markov.forward_filter(np.array([0.5, 0.5]), KNOWN, emissions, clues)[-1, 1] > 0.9
