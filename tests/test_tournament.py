import csv

import numpy as np
import pytest

from outlearn.errors import UserError
from outlearn.evaluation import Evaluation, evaluate
from outlearn.levels import find_stage
from outlearn.players import load_player
from outlearn.sim import TIME_TAKEN, Outcome
from outlearn.tournament import Entry, find_models, play_all, ranked, write_csv
from tests.foreign_models import CLASSIC_GAINS, left_right_scores, linear, never_returning, save

STAGE = find_stage("cartpole/classic")
SEEDS = range(5)
TERABYTE = """(float[N, 4] x) => (float[N, 2] y) {
    batch = Shape <end = 1> (x) shape = Concat <axis = 0> (batch, size) huge = ConstantOfShape (shape)
    total = ReduceSum <keepdims = 0> (huge) s = MatMul (x, w) y = Add (s, total) }"""


def test_no_bad_model_stops_the_rest(tmp_path):
    scores = left_right_scores(CLASSIC_GAINS)
    never_returning(tmp_path / "a hangs.onnx")
    (tmp_path / "b broken.onnx").write_bytes(b"not a model")
    with (tmp_path / "c oversized.onnx").open("wb") as file:
        file.truncate(200_000_000)
    save(tmp_path / "d greedy.onnx", TERABYTE, w=scores, size=np.array([2**38]))
    linear(tmp_path / "e poor.onnx", -scores)
    good = linear(tmp_path / "f good.onnx", scores)

    models = {path.name[2:-5]: path for path in find_models(tmp_path)}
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
    return Entry(name, "", Evaluation(tuple(outcomes), (0.0,) * len(times)))


def test_success_outranks_speed_and_equals_share_a_rank():
    entries = [
        Entry("broken", "why"),
        entry("lost early", None, None, progress=0.1),
        entry("lost late", None, None, progress=0.9),
        entry("reckless", 1, None),
        entry("slow", 9, 9),
        entry("quick", 4, 6),
        entry("as quick", 5, 5),
    ]
    assert [(e.rank, e.name) for e in ranked(entries, TIME_TAKEN)] == [
        (1, "quick"),
        (1, "as quick"),
        (3, "slow"),
        (4, "reckless"),
        (5, "lost late"),
        (6, "lost early"),
        (None, "broken"),
    ]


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
    assert find_models(tmp_path) == [tmp_path / "a/model.ONNX", tmp_path / "b/model.onnx"]


@pytest.mark.parametrize(("name", "cause"), [("", "no .onnx files"), ("missing", "no folder")])
def test_a_folder_without_models_is_refused(name, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        find_models(tmp_path / name)
