import csv

import numpy as np
import pytest

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.levels.opening import open_stage
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import Evaluation, evaluate
from outlearn.scoring.standings import Entrant, ranked, with_copies_flagged, write_csv
from outlearn.scoring.tournament import find_entrants, play_all
from outlearn.sim import TIME_TAKEN, Outcome
from tests.foreign_models import CLASSIC_GAINS, left_right_scores, linear, never_returning, save
from tests.level_files import write_level

STAGE = find_stage("cartpole/classic")
SEEDS = range(5)
TERABYTE = """(float[N, 4] x) => (float[N, 2] y) {
    batch = Shape <end = 1> (x) shape = Concat <axis = 0> (batch, size) huge = ConstantOfShape (shape)
    total = ReduceSum <keepdims = 0> (huge) s = MatMul (x, w) y = Add (s, total) }"""
SURVIVAL = """
from outlearn.api import SimpleLevel

class Survival(SimpleLevel):
    actions = {"push": {None: 0, "left": -1, "right": 1}}
    rewards = {"alive": 0.1}
    seconds = 1

    def start(self, random):
        self.x = random.uniform(-0.5, 0.5)

    def observe(self):
        return {"x": self.x}

    def tick(self, push):
        self.x += 0.05 * push
        self.emit("alive")
        if abs(self.x) > 1:
            self.lose()

    def time_up(self):
        self.win()
"""


def test_no_bad_model_stops_the_rest(tmp_path):
    scores = left_right_scores(CLASSIC_GAINS)
    never_returning(tmp_path / "a hangs.onnx")
    (tmp_path / "b broken.onnx").write_bytes(b"not a model")
    with (tmp_path / "c oversized.onnx").open("wb") as file:
        file.truncate(200_000_000)
    save(tmp_path / "d greedy.onnx", TERABYTE, w=scores, size=np.array([2**38]))
    linear(tmp_path / "e poor.onnx", -scores)
    good = linear(tmp_path / "f good.onnx", scores)

    models = {path.name[2:-5]: path for path in find_entrants(tmp_path)[0]}
    entries = ranked(play_all(STAGE, models, SEEDS, {}, seconds_each=3), STAGE.spec.score)

    assert [(entry.rank, entry.name) for entry in entries[:2]] == [(1, "good"), (2, "poor")]
    assert entries[0].evaluation == evaluate(load_player(str(good), STAGE), SEEDS)
    notes = {entry.name: entry.note for entry in entries if entry.rank is None}
    assert "Not finished after 3 s" in notes["hangs"]
    assert "not an ONNX model" in notes["broken"]
    assert "over the limit" in notes["oversized"]
    assert "failed to run" in notes["greedy"]


def entry(name, *times, progress=0.5):
    """A time of None is a failure."""
    outcomes = [Outcome(t is not None, t or 0, t or 0, 1 if t else progress, "cause") for t in times]
    return Entrant(name, "", Evaluation(tuple(outcomes), (0.0,) * len(times)))


def test_places_go_by_duels_won_and_equals_share_one():
    entries = [
        Entrant("broken", "why"),
        entry("lost early", None, None, None, None, None, progress=0.1),
        entry("lost late", None, None, None, None, None, progress=0.4),
        entry("safe but slow", 9, 9, 9, 9, 9),
        entry("quick", 4, 6, 4, 6, None),
        entry("as quick", 5, 5, 5, 5, None),
    ]
    assert [(e.rank, e.name, e.duels_won) for e in ranked(entries, TIME_TAKEN)] == [
        (1, "quick", pytest.approx(16.5 / 20)),
        (1, "as quick", pytest.approx(16.5 / 20)),
        (3, "safe but slow", pytest.approx(12 / 20)),
        (4, "lost late", pytest.approx(5 / 20)),
        (5, "lost early", 0),
        (None, "broken", None),
    ]


def test_places_that_the_seeds_cannot_tell_apart_are_marked():
    entries = [entry("a", *[4, 4, 6] * 4), entry("b", *[5] * 12), entry("c", *[9] * 12)]
    assert [(e.name, e.rank_range) for e in ranked(entries, TIME_TAKEN)] == [
        ("a", (1, 2)),
        ("b", (1, 2)),
        ("c", (3, 3)),
    ]
    few = [entry("quick", 1, 1, 1), entry("slow", 9, 9, 9)]
    assert [e.rank_range for e in ranked(few, TIME_TAKEN)] == [(1, 2), (1, 2)]


def test_a_lone_model_has_no_duels():
    (alone,) = ranked([entry("alone", 4)], TIME_TAKEN)
    assert (alone.rank, alone.duels_won) == (1, None)


def test_names_stay_text_in_the_csv(tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"]
    harmless = ['Zoë, "the best";=1', "two\nlines"]
    write_csv([entry(name, 4, 6) for name in formulas + harmless], tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["model"] for row in rows] == [f"'{name}" for name in formulas] + harmless
    assert float(rows[0]["score_low"]) < float(rows[0]["mean_score"]) == 5


def test_models_are_found_in_subfolders_but_not_hidden_ones(tmp_path):
    for name in ("b/model.onnx", "a/model.ONNX", "a/._model.onnx", ".git/x.onnx", "a/model.onnx.data"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_entrants(tmp_path) == ([tmp_path / "a/model.ONNX", tmp_path / "b/model.onnx"], [])


@pytest.mark.parametrize(("name", "cause"), [("", "no .onnx files"), ("missing", "no folder")])
def test_a_folder_without_models_is_refused(name, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        find_entrants(tmp_path / name)


def test_two_models_are_no_copies_just_because_all_perfect_rounds_are_alike(tmp_path):
    stage = open_stage(write_level(tmp_path, name="survival.py", text=SURVIVAL))
    models = {
        name: linear(tmp_path / f"{name}.onnx", [[0, gain, -gain]]) for name, gain in (("a", 1.0), ("b", 2.0))
    }
    first, second = with_copies_flagged(list(play_all(stage, models, range(12), {}, 60)), {})
    assert first.evaluation == second.evaluation and first.evaluation.success_rate == 1
    assert not first.copy_of
