import numpy as np
import pytest

from outlearn.campaign.compare import costliest, lead, splits
from outlearn.sim import TIME_TAKEN, Score
from outlearn.sim.spec import COMMON_STATE

POINTS = Score("points", "points", higher_is_better=True)


def run(progress, score=None, ended=True):
    """A run whose ticks are a second long."""
    states = np.zeros(len(progress), list(COMMON_STATE))
    states["progress"], states["score"] = progress, range(len(progress)) if score is None else score
    states["ending"][-1] = ended
    return states


@pytest.mark.parametrize(
    ("mine", "expected"),
    [
        ([0], 0),
        ([0, 0.5], 1),
        ([0, 0, 0, 0.5], -1),
        ([0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5], -2),
        ([0, 0.5, 0.2], 1),
    ],
)
def test_against_the_clock_the_lead_compares_times_at_equal_progress(mine, expected):
    assert lead(TIME_TAKEN, run(mine, ended=False), run([0, 0, 0.5, 0.5, 1])) == expected


def test_there_is_no_lead_over_a_run_that_never_got_as_far():
    assert lead(TIME_TAKEN, run([0, 0.3, 0.6]), run([0, 0.4])) is None


def test_for_points_the_lead_compares_scores_at_the_same_moment():
    assert lead(POINTS, run([0, 0.5], [0, 7]), run([0, 0.5, 1], [0, 4, 99])) == 3


def test_splits_follow_the_steps_of_progress_and_show_where_time_went():
    found = splits(
        TIME_TAKEN, run(np.array([0, 1, 1, 1, 1, 1, 2, 3]) / 3), run(np.array([0, 0, 1, 2, 3]) / 3)
    )
    assert [(split.mine, split.theirs, split.gained) for split in found] == [(1, 2, 1), (6, 3, -4), (7, 4, 0)]
    assert costliest(found) == 1


def test_splits_past_the_end_of_a_failed_run_are_empty():
    found = splits(TIME_TAKEN, run(np.linspace(0, 0.45, 10)), run(np.linspace(0, 1, 21)))
    assert [split.mine for split in found] == [4, 8, None, None, None]
    assert costliest(found) is None
