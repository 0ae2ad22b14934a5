from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from outlearn.lab.grid import ACTIONS, End, Grid, Rewards, Tile, Walk
from outlearn.lab.learners import Algorithm, Learner, LearnerSettings

LEFT, UP, DOWN, RIGHT = map(ACTIONS.index, ("left", "up", "down", "right"))
GRID = Grid.drawn("S.# .x. ..F")
REWARDS = Rewards(step=-0.1, trap=-1, finish=2)


def test_walls_and_the_rim_stop_a_move_and_the_bonus_pays_once():
    walk = Walk(GRID, replace(REWARDS, new_cell=0.5), move_limit=50)
    rewards = [walk.move(action) for action in (UP, RIGHT, RIGHT, LEFT, RIGHT, DOWN)]
    assert rewards == pytest.approx([-0.1, 0.4, -0.1, -0.1, -0.1, -1.1])
    assert (walk.path, walk.end) == ([0, 0, 1, 1, 0, 1, 4], End.TRAPPED)


def test_the_last_allowed_move_can_still_finish():
    for limit, end in ((4, End.FINISHED), (3, End.OUT_OF_TIME)):
        walk = Walk(GRID, REWARDS, limit)
        for action in (DOWN, DOWN, RIGHT, RIGHT)[:limit]:
            walk.move(action)
        assert walk.end is end


def test_painting_keeps_one_start_and_one_finish():
    assert GRID.painted(GRID.start, Tile.WALL) == GRID.painted(GRID.finish, Tile.START) == GRID
    assert GRID.painted(4, Tile.START) == Grid.drawn("..# .S. ..F")
    assert (GRID.shortest, GRID.painted(3, Tile.TRAP).shortest) == (4, None)


def test_exact_values_are_the_discounted_rewards_of_the_best_way():
    solution = GRID.solve(REWARDS, 0.9)
    assert solution.values[GRID.start] == pytest.approx(-0.1 * (1 + 0.9 + 0.81) + 0.729 * 1.9)
    assert solution.policy[GRID.start] == DOWN


@pytest.mark.parametrize("method", [Algorithm.Q_LEARNING, Algorithm.DYNA_Q])
def test_off_policy_learners_reach_the_exact_answer_from_random_moves_cut_short(method):
    learner = Learner(
        GRID, REWARDS, LearnerSettings(method, exploration=1, discount=0.9, move_limit=8), seed=0
    )
    learner.run(4000)
    cells = [cell for cell in GRID.distances if not GRID.ends[cell]]
    exact = GRID.solve(REWARDS, 0.9).action_values
    np.testing.assert_allclose(np.array(learner.action_values)[cells], exact[cells], atol=1e-3)


def test_sarsa_looks_ahead_to_the_move_that_it_then_makes():
    learner = Learner(GRID, REWARDS, LearnerSettings(Algorithm.SARSA, exploration=0.5), seed=0)
    updates = [(learner.step(), learner.walk.end) for _ in range(300)]
    pairs = [(a, b) for (a, end), (b, _) in pairwise(updates) if not end and a.cell != b.cell]
    assert len(pairs) > 50
    assert all(first.ahead == second.old for first, second in pairs)


def test_a_seed_fixes_the_run():
    runs = [Learner(GRID, REWARDS, LearnerSettings(Algorithm.DYNA_Q), seed) for seed in (1, 1, 2)]
    for learner in runs:
        learner.run(30)
    assert runs[0].recent == runs[1].recent != runs[2].recent
