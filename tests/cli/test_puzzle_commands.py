import csv
import shutil

import pytest

from outlearn.coaching import attempts
from outlearn.coaching.puzzles import read_puzzle
from outlearn.levels import find_stage
from outlearn.players import opponents
from tests.assignment import write_assignment

SOLUTION = "--set", "reward_tick=1"


@pytest.fixture
def assignment(tmp_path):
    return write_assignment(tmp_path)


def test_the_list_gives_each_puzzles_controls_and_solution(outlearn):
    listed = outlearn("puzzles", "--json").json
    assert all({"id", "title", "stage", "path", "controls", "solution"} <= each.keys() for each in listed)
    for each in listed:
        assert (each["solution"] is None) == bool(each["budget"]["demonstrations"])
        assert set(each["solution"] or ()) <= set(each["controls"])
    assert listed[0]["title"] in outlearn("puzzles", listed[0]["id"]).out


def test_the_start_fails_and_says_why_and_the_solution_passes(outlearn, assignment):
    failed = outlearn("train", "--puzzle", assignment, "--json").json
    assert (failed["puzzle"]["solved"], failed["puzzle"]["stars"]) == (False, 0)
    said = " ".join(failed["puzzle"]["findings"])
    assert "the pole fell" in said and "came from time passing" in said and failed["steps"] <= 50000
    solved = outlearn("train", "--puzzle", assignment, *SOLUTION, "--json").json["puzzle"]
    assert (solved["solved"], solved["stars"], solved["number"]) == (True, 2, 2)
    again = outlearn("train", "--puzzle", assignment, *SOLUTION, "--json").json["puzzle"]
    assert again == solved | {"number": 3}
    assert outlearn("puzzles", assignment, "--json").json[0]["stars"] == 2


def test_only_the_newest_attempts_and_the_best_are_kept(outlearn, assignment, monkeypatch):
    monkeypatch.setattr(attempts, "MOST_KEPT", 2)
    outlearn("train", "--puzzle", assignment, *SOLUTION)
    for _ in range(3):
        outlearn("train", "--puzzle", assignment, "--max-steps", 2048)
    kept = attempts.list_attempts(read_puzzle(assignment).key)
    assert [(each.number, each.solved) for each in kept] == [(4, False), (3, False), (1, True)]
    assert sorted(kept[0].model.parent.glob("*.onnx")) == sorted(each.model for each in kept)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "learning_rate=0.1"], "learning_rate is not open"),
        (["--set", "reward_tick=2"], "from -5 to 1"),
        (["--set", "reward_tick=nan"], "from -5 to 1"),
        (["--max-steps", "60000"], "budget of 50,000"),
        (["--init", "champion"], "--init is not open"),
        (["--config", "sorter"], "--config is not open"),
        (["--demos"], "--demos is not open"),
        (["sorter/3"], "is on cartpole/classic"),
    ],
)
def test_whatever_is_not_open_is_refused(outlearn, assignment, home, options, cause):
    assert outlearn("train", "--puzzle", assignment, *options).refused(cause)
    assert not home.exists()


def test_an_unknown_puzzle_and_a_missing_stage_are_refused(outlearn, tmp_path):
    assert outlearn("train", "--puzzle", "riddle").refused("Unknown puzzle 'riddle'")
    assert outlearn("coach", tmp_path / "none.yaml").refused("Cannot read")
    assert outlearn("train").refused("--puzzle")
    assert outlearn("tournament", tmp_path).refused("STAGE")


def test_a_class_is_marked_and_each_kind_of_cheat_is_flagged(outlearn, assignment, tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()

    def hand_in(name, *arguments):
        result = outlearn("train", *arguments, "--json").json
        shutil.copy(result["model"], folder / f"{name}.onnx")
        return result

    hand_in("idle", "--puzzle", assignment)
    honest = hand_in("honest", "--puzzle", assignment, *SOLUTION, "--seed", 1)["puzzle"]
    hand_in("original", "--puzzle", assignment, *SOLUTION, "--seed", 2)
    shutil.copy(folder / "original.onnx", folder / "=copier.onnx")
    (tmp_path / "own.yaml").write_text(outlearn("train", "--puzzle", assignment, "--dry-run").out)
    own = "cartpole/classic", "--config", tmp_path / "own.yaml", *SOLUTION
    hand_in("spender", *own, "--max-steps", 90000)
    hand_in("tinkerer", *own, "--set", "learning_rate=0.01", "--set", "reward_points=3")
    hand_in("stretcher", *own[:3], "--set", "reward_tick=50")
    hand_in("heir", *own, "--init", "rival")
    shutil.copy(opponents(find_stage("cartpole/classic"))["champion"], folder / "thief.onnx")
    (folder / "broken.onnx").write_text("no model")

    result = outlearn("tournament", "--puzzle", assignment, folder, "--json", "--csv", tmp_path / "marks.csv")
    rows = {row["model"].removesuffix(".onnx"): row for row in result.json}
    assert "can be forged" in result.err
    assert (rows["honest"]["stars"], rows["honest"]["flags"]) == (honest["stars"], None)
    assert rows["honest"]["mean_score"] == honest["mean_score"]
    assert (rows["idle"]["solved"], rows["idle"]["flags"], rows["broken"]["solved"]) == (False, None, False)
    assert rows["tinkerer"]["flags"] == "changed a closed control (learning_rate, reward_points)"
    for name, flag in {
        "=copier": "identical to original.onnx",
        "spender": "broke the budget",
        "stretcher": "out of bounds",
        "heir": "started from another model, rival",
        "thief": "identical to the shipped champion",
    }.items():
        assert flag in rows[name]["flags"]
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert "'=copier.onnx" in [row["model"] for row in csv.DictReader(file) if row["flags"]]
    assert outlearn("tournament", "--puzzle", assignment, folder, "--seed", 0).refused("--seed is not open")
