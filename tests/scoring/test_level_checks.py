"""`outlearn check` finds the classic mistakes, and none in a sound level."""

import pytest

from outlearn.levels.simple.source import example_files
from tests.level_files import OBSERVED, line_of, write_level

SHAPING = 'self.emit("closer", 0.02 * self.puck.velocity.x)'
CLASSICS = {
    "unseeded": ([("random.uniform", "__import__('random').uniform")], "repeats", "problem", "unseeded"),
    "shared": (
        [
            ("seconds = 3", "seconds = 3\n    pucks = {}"),
            ("self.disc =", "self.pucks[0] = self.puck; self.disc ="),
            ("self.puck.force", "self.pucks[0].force"),
        ],
        "arenas",
        "problem",
        "not on the class",
    ),
    "constant": (
        [(OBSERVED, '{"x": self.puck.position.x, "y": self.puck.position.y}')],
        "observations",
        "warning",
        ": y.",
    ),
    "nan": ([(OBSERVED, '{"x": float("nan") if self.elapsed > 1 else 0}')], "runs", "problem", "nan for 'x'"),
    "prize for losing": ([('"lost": -1.0', '"lost": 1.0')], "dying", "warning", "pays for dying"),
    "cost of living": ([(SHAPING, 'self.emit("closer", -0.1)')], "dying", "warning", "pays for dying"),
    "pay for living": (
        [(SHAPING, 'self.emit("closer", 0.1)')],
        "doing nothing",
        "warning",
        "pays for doing nothing",
    ),
    "free win": (
        [("self.disc =", "self.puck.velocity = 5, 0; self.disc =")],
        "doing nothing",
        "warning",
        "wins most",
    ),
    "no end": (
        [("self.win(", "print("), ("self.lose(sentence=", "str(")],
        "endings",
        "warning",
        "cannot end",
    ),
    "no win": ([('self.win("arrived", "There!")', "pass")], "endings", "warning", "cannot be won"),
    "dead keys": ([("self.power * push", "0")], "actions", "warning", "No action"),
    "range": ([("self.power * push", "push / (self.power - 1)")], "parameters", "problem", "power=1"),
}


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_mistake_is_named(outlearn, tmp_path, name):
    edits, check, status, words = CLASSICS[name]
    result = outlearn("check", write_level(tmp_path, *edits))
    (row,) = (line for line in result.out.splitlines() if line.startswith(check))
    assert status in row
    assert words in row
    assert result.status == (status == "problem")


def test_sound_levels_have_nothing_to_mend(outlearn, tmp_path):
    assert outlearn("new", tmp_path / "fresh.py").status == 0
    for level in (write_level(tmp_path), tmp_path / "fresh.py", *example_files().values()):
        assert {finding["status"] for finding in outlearn("check", level, "--json").json} == {"ok"}


@pytest.mark.parametrize("stage", ["cartpole/targets", "sorter/3"])
def test_the_games_own_stages_pass(outlearn, stage):
    assert outlearn("check", stage).status == 0


def test_a_file_that_cannot_load_is_one_line(outlearn, tmp_path):
    path = write_level(tmp_path, ("Body(1, 1)", "Body(1, one)"))
    assert outlearn("check", path).refused(f"{path}, line {line_of(path, 'one)')}: NameError")
