import pytest

from outlearn.coaching.puzzles import find_puzzle, shipped_puzzles
from outlearn.levels import SHIPPED_LEVELS
from tests.benchmarks.puzzles import attempt


def test_the_campaign_covers_every_level_and_each_puzzle_is_complete():
    puzzles = shipped_puzzles()
    assert len(puzzles) >= 20 and {puzzle.stage.level for puzzle in puzzles} >= set(SHIPPED_LEVELS)
    for puzzle in puzzles:
        block = puzzle.block
        assert block.story and block.lesson and block.hints and block.stars, puzzle.id
        assert all(value in puzzle.controls[name].values for name, value in block.solution.items()), puzzle.id


@pytest.mark.parametrize(
    ("name", "finding"),
    [("by-the-hour", "of its reward came from being late"), ("show-me-once", "No practice round")],
)
def test_a_start_fails_for_its_reason_and_the_solution_passes(name, finding):
    start = attempt(name, {}, None)
    assert not start.solved and finding in " ".join(start.findings)
    assert attempt(name, find_puzzle(name).block.solution, None).solved
