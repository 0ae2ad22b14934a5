"""A lone arena's scalars must give what a batch's arrays give, to the last bit."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from outlearn.levels import find_stage
from outlearn.runs.models import load_player
from outlearn.sim import per_arena

VALUES = np.array([-np.inf, -2.5, -1.0, 0.0, 0.3, 1.0, 7.0, np.inf, np.nan])


@pytest.mark.parametrize(
    "rule",
    [
        lambda values: per_arena.at_least(values, 0.3),
        lambda values: per_arena.at_most(values, 0.3),
        lambda values: per_arena.clamp(values, -1.0, 1.0),
        lambda values: per_arena.where(values > 0, values, -1.0),
        lambda values: per_arena.whole(np.nan_to_num(values, posinf=9, neginf=-9)),
    ],
)
def test_a_helper_gives_a_scalar_what_it_gives_an_array(rule):
    assert_array_equal([rule(value) for value in VALUES], rule(VALUES))


@pytest.mark.parametrize("mask, rows", [([True], [0]), ([False], []), ([False, True, True], [1, 2])])
def test_masks_are_read_with_or_without_their_axis(mask, rows):
    for given in np.array(mask), per_arena.unbatched(np.array(mask)):
        assert per_arena.rows_where(given).tolist() == rows
        assert per_arena.anywhere(given) == bool(rows)


def test_columns_have_a_row_for_each_arena():
    assert per_arena.side_by_side(np.float64(1), 2).tolist() == [[1, 2]]
    table = per_arena.side_by_side(np.array([1, 2, 3]), np.array([4.0, 5, 6]))
    assert table.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert table.dtype == np.float32
    assert table.flags.c_contiguous


@pytest.mark.parametrize(
    "name", ["cartpole/targets", "cartpole/swingup", "sorter/20", "fetch/steady", "fetch/fog", "labyrinth/08"]
)
def test_a_lone_arena_plays_as_the_first_of_a_batch(name):
    stage = find_stage(name)
    player = load_player("scripted", stage)
    lone, batch = stage.world(1), stage.world(2)
    lone.reset([3])
    batch.reset([3, 4])
    while not lone.ended[0]:
        actions = player.act(batch)
        assert_array_equal(lone.step(actions[:1])[:, 0], batch.step(actions)[:, 0])
        assert lone.state[0] == batch.state[0]
        assert_array_equal(lone.observe(lone.state)[0], batch.observe(batch.state)[0])
