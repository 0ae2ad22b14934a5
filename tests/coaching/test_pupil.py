import json
import shutil
from datetime import date

import pytest

from outlearn.campaign import kept_races
from outlearn.campaign.kept_races import drop_old_races, keep_race, races_folder
from outlearn.campaign.medals import daily_streak
from outlearn.coaching.lessons import lesson_config
from outlearn.coaching.milestones import Milestones
from outlearn.coaching.pupil_exam import enter_agent, pupil_medals
from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.players import opponents, pupil
from outlearn.players.pupil import Pupil, change_pupil, load_pupil, pupil_folder, pupil_model
from outlearn.recordings.format import save_recording
from outlearn.recordings.library import list_recordings
from outlearn.runs.models import load_player
from outlearn.scoring import tester
from outlearn.sim import TIME_TAKEN, Outcome
from outlearn_training.session import train

CLASSIC = find_stage("cartpole/classic")


def played(stage, model, seed=1):
    attempt = stage.attempt(seed)
    attempt.finish(load_player(model, stage))
    return attempt


def entered(stage, model):
    with tester.Tester(stage) as examiner:
        return enter_agent(stage, model, examiner)


def test_three_bad_rounds_give_a_pupil_that_finishes_and_the_next_lesson_builds_on_it():
    stage = find_stage("cartpole/balance")
    for seed in range(3):
        attempt = played(stage, "random", seed)
        assert not attempt.outcome.success
        keep_race(stage, attempt, 1.0)
    save_recording(stage, played(stage, "champion"), "champion")
    run = train(lesson_config(stage, seed=1)).run
    assert run.info().lineage.demonstrations == {"person": 3}
    result = entered(stage, run.id)
    assert result.is_kept and result.is_new_medal and result.record.finishes > 20
    run.delete()
    assert load_player("your pupil", stage).name == "Pip"
    second = lesson_config(stage, seed=2)
    assert second.behavior.init_path == "your pupil" and not second.uses_demonstrations
    keep_race(stage, played(stage, "champion"), 1.0)
    assert lesson_config(stage, seed=2).uses_demonstrations  # the person has something to teach again


def test_it_keeps_the_better_agent_and_plays_with_the_stages_own_physics(outlearn):
    outlearn("train", CLASSIC.id, "--run-id", "weak", "--max-steps", 2048, "--set", "pole_length=3")
    outlearn("train", CLASSIC.id, "--run-id", "strong")
    assert outlearn("pupil", CLASSIC.id, "--model", "weak", "--json").json[0]["medal"] is None
    assert outlearn("evaluate", CLASSIC.id, "--model", "your pupil", "--json").json["parameters"] == {}
    (held,) = outlearn("pupil", CLASSIC.id, "--model", "strong", "--json").json
    assert held["medal"] in ("silver", "gold", "platinum") and held["wins"]["rookie"] > 20
    assert "already has a better agent" in outlearn("pupil", CLASSIC.id, "--model", "weak").err
    assert outlearn("pupil", "--json").json == [held]
    assert list(pupil_folder().glob("*.onnx")) == [pupil_model(CLASSIC)]


def test_nothing_that_comes_from_a_shipped_model_earns_a_medal(outlearn, tmp_path):
    short = "--max-steps", 2048
    outlearn("train", CLASSIC.id, "--run-id", "child", "--init", "champion", *short)
    outlearn("train", CLASSIC.id, "--run-id", "grandchild", "--init", "child", *short)
    outlearn("record", CLASSIC.id, "--player", "champion", "--episodes", 1)
    outlearn("train", CLASSIC.id, "--run-id", "mimic", "--method", "clone", *short)
    copy = shutil.copy(opponents(CLASSIC)["rival"], tmp_path / "mine.onnx")
    for model in ("champion", "child", "grandchild", "mimic", copy):
        assert outlearn("pupil", CLASSIC.id, "--model", model).refused("the shipped")
    assert pupil_model(CLASSIC) is None and pupil_medals(CLASSIC) == 0
    assert outlearn("evaluate", CLASSIC.id, "--model", "your pupil").refused("no agent")


def test_a_kill_between_its_model_and_its_record_leaves_the_earlier_agent(outlearn, monkeypatch):
    outlearn("train", CLASSIC.id, "--run-id", "weak", "--max-steps", 2048)
    outlearn("train", CLASSIC.id, "--run-id", "strong")
    entered(CLASSIC, "weak")
    before, write = pupil_model(CLASSIC).read_bytes(), pupil.write_atomically

    def write_and_die(path, content):
        write(path, content)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pupil, "write_atomically", write_and_die)
        entered(CLASSIC, "strong")
    assert pupil_model(CLASSIC).read_bytes() == before
    assert entered(CLASSIC, "strong").is_kept


def test_its_name_is_kept_and_may_not_pass_for_another_player():
    change_pupil(lambda old: old.renamed(" Zoë [b] "))
    assert load_pupil().name == "Zoë [b]"
    for name in ("", "Champion", "you", "x" * 15):
        with pytest.raises(UserError):
            Pupil().renamed(name)


def test_a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone():
    change_pupil(lambda old: old.renamed("Bo"))
    path = pupil_folder() / "pupil.json"
    path.write_text(newer := json.dumps({"version": 2, "hat": "tall"}))
    with pytest.raises(UserError, match="newer Outlearn"):
        change_pupil(lambda old: old.renamed("Al"))
    assert path.read_text() == newer
    path.write_text("{")
    with pytest.raises(UserError, match="damaged"):
        load_pupil()
    assert load_pupil() == Pupil() and (pupil_folder() / "pupil.json.damaged-1").read_text() == "{"


def test_the_limit_on_races_drops_losses_first_and_nothing_that_was_recorded_on_purpose(monkeypatch):
    monkeypatch.setattr(kept_races, "MOST_FOR_A_STAGE", 3)
    monkeypatch.setattr(kept_races, "MOST_IN_ALL", 4)
    lost, won = played(CLASSIC, "random"), played(CLASSIC, "rookie")
    recorded = [save_recording(CLASSIC, lost) for _ in range(4)]
    recorded.append(shutil.copy(keep_race(CLASSIC, lost, 1.0), races_folder() / "my favourite.npz"))
    kept = []
    for attempt in (won, lost, lost, lost, lost):
        kept.append(keep_race(CLASSIC, attempt, 1.0))
        drop_old_races(CLASSIC, kept[-1])
    assert {entry.path for entry in list_recordings().entries} == {*recorded, kept[0], *kept[-2:]}
    other = find_stage("cartpole/balance")
    for _ in range(2):
        drop_old_races(other, keep_race(other, played(other, "random"), 1.0))
    assert len(list_recordings().entries) == len(recorded) + 4 and kept[0].exists()


def outcome(progress, seconds=0.0):
    return Outcome(progress == 1, seconds, seconds, progress, "finished")


def test_each_milestone_is_called_out_once():
    tiers = {"rookie": outcome(1, 12), "rival": outcome(1, 8)}
    tries = [outcome(0), outcome(0.3), outcome(0.3), outcome(1, 14), outcome(1, 13), outcome(1, 7)]
    milestones = Milestones(TIME_TAKEN, outcome(1, 10), is_new=True)
    assert [milestones.after(each, tiers) for each in tries] == [
        *([], ["Further than ever!"], [], ["First finish!"], ["Its best yet!"]),
        ["It passed you!", "It beat the rival!"],
    ]
    taught = Milestones(TIME_TAKEN, outcome(1, 10), is_new=False)
    assert [taught.after(outcome(1, seconds), {}) for seconds in (11, 9)] == [[], ["It passed you!"]]


@pytest.mark.parametrize(("day", "streak"), [(1, 3), (2, 3), (3, 0)])
def test_a_streak_counts_days_in_a_row_and_lives_until_tomorrow(day, streak):
    assert (
        daily_streak({"2026-12-28", "2026-12-30", "2026-12-31", "2027-01-01"}, date(2027, 1, day)) == streak
    )
