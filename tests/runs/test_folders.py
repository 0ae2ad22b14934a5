import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlearn.cli import main
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.runs.folders import Point, Run, RunInfo, find_run, is_run, list_runs, runs_folder, unused_run
from outlearn.runs.resuming import claimed


def saved(run_id):
    run = Run(run_id)
    run.save_info(RunInfo(stage="sorter/3", recipe="sorter", method="ppo", seed=0, created=0))
    return run


@pytest.mark.parametrize(
    "run_id",
    ["", "..", "../up", "/tmp/x", "a/b", "a\\b", "C:x", ".hid", "dot.", "x\n", "NUL", "champion", "m.onnx"],
)
def test_an_id_that_could_escape_or_mislead_is_refused(run_id):
    assert not is_run(run_id)
    with pytest.raises(UserError, match="cannot be a run id"):
        Run(run_id)


@given(st.text(max_size=60) | st.text("./\\a é", max_size=5))
def test_any_id_is_refused_or_stays_in_the_runs_folder(run_id):
    try:
        run = Run(run_id)
    except UserError:
        return
    assert run.folder.resolve().parent == runs_folder().resolve()


def test_a_misspelt_id_gets_the_nearest():
    saved("first try")
    with pytest.raises(UserError, match="Did you mean 'first try'"):
        find_run("frist try")


def test_rename_never_overwrites_and_delete_removes_only_its_run():
    one, two = saved("one"), saved("two")
    with pytest.raises(UserError, match="already a run called 'two'"):
        one.rename("two")
    renamed = one.rename("Zoë S").rename("zoë s")
    assert set(list_runs()) == {renamed, two}
    two.delete()
    assert list_runs() == [renamed]
    assert {path.name for path in runs_folder().iterdir()} == {".locks", "zoë s"}


def test_a_run_in_training_is_safe_from_other_trainers_and_from_changes():
    run = saved("busy")
    with run.locked():
        assert run.status() == "training"
        for change in (run.delete, lambda: run.rename("other"), run.locked().__enter__):
            with pytest.raises(UserError, match="training now"):
                change()
    assert run.status() == "interrupted"


def test_two_trainers_that_start_together_get_different_ids():
    stage = find_stage("sorter/3")
    with (
        claimed(stage, None, resume=False, force=False) as first,
        claimed(stage, None, resume=False, force=False) as second,
    ):
        assert (first.id, second.id) == ("sorter-3-1", "sorter-3-2")
    assert unused_run(stage.id) == first


def test_a_history_cut_short_keeps_its_whole_lines():
    run = saved("cut")
    line = Point(steps=5, train_seconds=1).model_dump_json()
    run.history_path.write_text(f"{line}\n{line[:20]}")
    assert [point.steps for point in run.history()] == [5]


@given(
    field=st.sampled_from(list(RunInfo.model_fields)),
    value=st.recursive(
        st.none() | st.integers() | st.floats() | st.text(max_size=8),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["board", "a"]), inner),
        max_leaves=3,
    ),
)
def test_any_value_in_a_record_lists_or_is_named_as_damaged(field, value):
    run = saved("any")
    record = run.info().model_dump() | {"stage": "labyrinth/01", field: value}
    (run.folder / "run.json").write_text(json.dumps(record))
    assert main(["runs"]) == main(["runs", "--json"]) == 0
    assert main(["runs", "any"]) == 2  # it has no config


@pytest.mark.parametrize(("content", "complaint"), [('{"version": 3}', "newer Outlearn"), ("{", "damaged")])
def test_a_newer_or_damaged_record_is_refused(content, complaint):
    run = saved("odd")
    (run.folder / "run.json").write_text(content)
    with pytest.raises(UserError, match=complaint):
        run.info()
