import time
from threading import Event

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.players import opponents
from outlearn.runs.config import load_config
from outlearn.runs.folders import Measured, Run, list_runs
from outlearn.runs.models import load_player
from outlearn.runs.resuming import resumed_config
from outlearn.runs.starting import continuing_config
from outlearn.scoring.evaluation import evaluate
from outlearn.scoring.judge import Judge, prepared_tester
from outlearn.scoring.tester import StopsWhenStuck
from outlearn.sim.seeds import SELECTION_SEEDS
from outlearn_training.session import Observer, long_rounds, loop, train
from outlearn_training.session.milestones import MAX_MILESTONES
from tests.benchmarks.kill_trainer import kill_repeatedly

CLASSIC = find_stage("cartpole/classic")
TINY = """\
behaviors:
  Tiny:
    hyperparameters: {batch_size: 128, num_epoch: 1, learning_rate: 0.003}
    network_settings: {hidden_units: 8, normalize: true}
    max_steps: 1024
    time_horizon: 16
    summary_freq: 256
    checkpoint_interval: 256
    keep_checkpoints: 2
environment_parameters:
  reward_fell:
    curriculum:
      - {value: 0, completion_criteria: {measure: progress, threshold: 0.3, signal_smoothing: false}}
      - {value: -2}
outlearn: {arenas: 16, evaluation_interval: 256, goal: {episodes: 30}}
"""


@pytest.fixture
def tiny(tmp_path):
    def config(text=TINY, **overrides):
        (tmp_path / "tiny.yaml").write_text(text)
        return load_config(CLASSIC, tmp_path / "tiny.yaml", **overrides)

    return config


class StopAt(Observer):
    def __init__(self, steps):
        self.steps, self.stop = steps, Event()

    def progressed(self, point, seconds_left):
        if point.steps >= self.steps:
            self.stop.set()


def test_a_recipe_learns_stops_at_its_goal_and_the_score_is_the_files():
    result = train(load_config(CLASSIC))
    player = load_player(result.run.id, CLASSIC)
    again = evaluate(player, SELECTION_SEEDS[: result.best.episodes])
    assert (result.ending, again.success_rate) == ("goal", 1.0)
    assert player.card.mean_score == again.mean_score == result.best.mean_score
    milestones = result.run.info().milestones
    assert 2 < len(milestones) <= MAX_MILESTONES
    assert (milestones[0].steps, milestones[0].success_rate, milestones[-1]) == (0, 0, result.best)
    kept = set((result.run.folder / "milestones").iterdir())
    assert kept == {result.run.milestone_model(milestone.steps) for milestone in milestones}
    with pytest.raises(UserError, match="Extend it with --resume"):
        resumed_config(result.run, CLASSIC)
    assert not resumed_config(result.run, CLASSIC, max_seconds=1).outlearn.goal.is_set


def test_the_seed_alone_decides_the_model_whatever_the_clock_does(tiny, monkeypatch):
    first = train(tiny(seed=3)).model.read_bytes()
    monkeypatch.setattr(loop, "SNAPSHOT_SECONDS", 0)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    assert train(tiny(seed=3)).model.read_bytes() == first
    assert train(tiny(seed=4)).model.read_bytes() != first


def test_however_slow_the_tests_are_a_goal_ends_the_run_at_the_same_step(monkeypatch):
    def outcome():
        result = train(load_config(CLASSIC, seed=1))
        tests = [(p.steps, p.evaluation.mean_reward) for p in result.run.history() if p.evaluation]
        assert (result.ending, result.run.history()[-1].steps) == ("goal", result.steps)
        return result.steps, tests, result.model.read_bytes(), result.run.latest_model.read_bytes()

    usual, measure = outcome(), Judge.measure
    monkeypatch.setattr(Judge, "measure", lambda *arguments: time.sleep(0.1) or measure(*arguments))
    assert outcome() == usual


def test_the_time_limit_counts_from_the_launch(tiny):
    result = train(tiny(max_seconds=60), began=time.monotonic() - 100)
    assert (result.ending, result.steps) == ("max_seconds", 256)
    assert result.seconds > 100 > result.train_seconds


def test_a_stopped_run_resumes_with_its_lesson_schedule_and_one_curve(tiny):
    observer = StopAt(512)  # which is heard at once, since a checkpoint waits for the tests
    stopped = train(tiny(), observer=observer, stop=observer.stop)
    run = stopped.run
    assert (stopped.ending, stopped.steps) == ("stopped", 512)
    resumed = train(resumed_config(run, CLASSIC), run, resume=True)
    assert (resumed.ending, resumed.steps, resumed.best.episodes) == ("max_steps", 1024, 30)
    assert resumed.train_seconds > stopped.train_seconds
    assert [point.steps for point in run.history()] == [0, 256, 512, 768, 1024]
    assert len(list((run.folder / "checkpoints").iterdir())) == 2
    assert run.info().versions["torch"].partition("+")[0] == torch.__version__.partition("+")[0]

    events = EventAccumulator(str(run.folder / "tensorboard")).Reload()
    rates = [event.value / 0.003 for event in events.Scalars("Policy/Learning Rate")]
    assert rates == pytest.approx([1, 0.75, 0.5, 0.25])
    assert [event.value for event in events.Scalars("Environment/Lesson Number/reward_fell")][-2:] == [1, 1]
    tags = {"Environment/Cumulative Reward", "Environment/Success Rate", "Reward/fell", "Losses/Value Loss"}
    assert tags <= set(events.Tags()["scalars"])


def test_a_resumed_run_may_keep_another_model_but_not_another_share_of_its_episodes(tiny, tmp_path):
    run, changed = train(tiny(max_steps=1)).run, tmp_path / "changed.yaml"
    changed.write_text("outlearn: {base: tiny.yaml, keep: last}")
    assert resumed_config(run, CLASSIC, str(changed)).outlearn.keep == "last"
    changed.write_text("outlearn: {base: tiny.yaml, self_imitation: {keep: 0.5}}")
    with pytest.raises(UserError, match=r"another outlearn\.self_imitation\.keep"):
        resumed_config(run, CLASSIC, str(changed))


def test_force_moves_the_old_run_aside_but_only_for_a_run_that_can_start(tiny):
    run = train(tiny(max_steps=1), Run("mine")).run
    old_model = run.best_model.read_bytes()
    with pytest.raises(UserError, match="--resume"):
        train(tiny(), run)
    with pytest.raises(UserError, match="nobody"):
        train(tiny(init_path="nobody"), run, force=True)
    assert list_runs() == [run]
    train(tiny(max_steps=1, seed=1), run, force=True)
    assert Run("mine-old-1").best_model.read_bytes() == old_model != run.best_model.read_bytes()


def test_a_run_can_start_from_another_and_outlive_it(tiny):
    earlier = train(tiny(max_steps=256))
    later = train(continuing_config(CLASSIC, earlier.run, max_steps=256))
    assert later.run.history()[0].evaluation.mean_reward == pytest.approx(earlier.best.mean_reward, rel=0.2)
    earlier.run.delete()
    assert train(resumed_config(later.run, CLASSIC, max_steps=512), later.run, resume=True).steps == 512


def test_divergence_is_explained_and_leaves_the_run_playable(tiny, monkeypatch):
    def poisoned(stage, config, make=loop.make_method):
        method = make(stage, config)
        method.model.policy.optimizer.register_step_post_hook(
            lambda *_: next(method.agent.actor_layers.parameters()).data.fill_(float("nan"))
        )
        return method

    monkeypatch.setattr(loop, "make_method", poisoned)
    with pytest.raises(UserError, match="diverged"):
        train(tiny(), Run("wild"))
    assert Run("wild").status() == "crashed"
    assert load_player("wild", CLASSIC).card.steps == 0


def test_a_checkpoint_that_holds_code_is_not_run(tiny, tmp_path):
    class Payload:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    run = train(tiny(max_steps=1)).run
    torch.save(Payload(), max((run.folder / "checkpoints").iterdir()))
    with pytest.raises(UserError, match="damaged"):
        train(resumed_config(run, CLASSIC, max_steps=999), run, resume=True)
    assert not (tmp_path / "ran").exists()


def test_where_a_lower_score_is_better_the_goal_and_the_ranking_know_it(tmp_path):
    (tmp_path / "goal.yaml").write_text("outlearn: {goal: {success_rate: 0.9, mean_score: 20, episodes: 50}}")
    config = load_config(find_stage("sorter/20"), tmp_path / "goal.yaml")
    judge = Judge(config, prepared_tester(config))

    def measured(success_rate, mean_score, episodes=2000):
        figures = {"steps": 1, "train_seconds": 1, "mean_reward": 0, "mean_progress": 0}
        return Measured(success_rate=success_rate, mean_score=mean_score, episodes=episodes, **figures)

    assert judge.meets_goal(measured(0.9, 19))
    assert not any(
        map(judge.meets_goal, [measured(0.9, 21), measured(0.8, 19), measured(1, 19, episodes=24)])
    )
    assert judge.is_better(measured(0.5, 25), measured(0.5, 26))
    assert judge.is_better(measured(0.9, 19), measured(1, 21))
    assert not judge.is_better(measured(0.4, 10), measured(0.5, 26))


def test_a_narrow_pass_needs_further_rounds_before_it_counts(tmp_path):
    stage = find_stage("sorter/3")
    rookie = opponents(stage)["rookie"].read_bytes()

    def verdict(success_rate):
        (tmp_path / "goal.yaml").write_text(
            f"outlearn: {{goal: {{success_rate: {success_rate}, episodes: 3}}}}"
        )
        config = load_config(stage, tmp_path / "goal.yaml")
        judge = Judge(config, prepared_tester(config))
        measured = judge.measure(rookie, 0, 0, None)
        return judge.meets_goal(measured), measured.episodes

    assert evaluate(load_player("rookie", stage), SELECTION_SEEDS[:3]).success_rate == 1  # by luck
    assert verdict(0.3) == (True, 3)
    assert verdict(0.9) == (True, 49 + 100)  # no fewer than 49 could ever show it
    assert verdict(1.0) == (False, 326)


def test_stuck_rounds_are_cut_short_in_training_but_not_in_the_final_figures(tmp_path):
    (tmp_path / "short.yaml").write_text(TINY.split("environment")[0] + "outlearn: {goal: {episodes: 4}}")
    config = load_config(find_stage("sorter/3"), tmp_path / "short.yaml", max_steps=1)
    result = train(config)
    assert result.run.history()[0].evaluation.cut_short
    exact = evaluate(load_player(result.run.id, config.stage), SELECTION_SEEDS[:4])
    assert (result.best.cut_short, result.best.mean_reward) == (False, exact.mean_reward)


def test_a_round_that_goes_on_after_its_success_is_not_taken_for_stuck():
    script = load_player("scripted", find_stage("cartpole/storm"))
    assert evaluate(StopsWhenStuck(script), range(2)) == evaluate(script, range(2))


def test_a_test_draws_from_the_whole_range_of_a_parameter(tmp_path):
    def measured(pole_length):
        (tmp_path / "pole.yaml").write_text(f"environment_parameters: {{pole_length: {pole_length}}}")
        config = load_config(find_stage("cartpole/balance"), tmp_path / "pole.yaml")
        model = opponents(config.stage)["rookie"].read_bytes()
        return Judge(config, prepared_tester(config)).measure(model, 0, 0, None).success_rate

    whole_range = "{sampler_type: uniform, sampler_parameters: {min_value: 0.5, max_value: 8}}"
    assert measured(0.5) < measured(whole_range) < measured(4.25)


@pytest.mark.parametrize("phase", ["playing", "learning"])
def test_progress_and_a_stop_hold_within_an_update(tiny, monkeypatch, phase):
    monkeypatch.setattr(long_rounds, "LONG_SECONDS", 0)
    monkeypatch.setattr(long_rounds, "CHECK_SECONDS", 0)
    stop_at = {"playing": 64, "learning": 256}[phase]
    observer = StopAt(stop_at)
    result = train(tiny(), observer=observer, stop=observer.stop)
    assert (result.ending, result.steps) == ("stopped", stop_at)
    assert train(resumed_config(result.run, CLASSIC), result.run, resume=True).ending == "max_steps"


def test_a_time_limit_holds_within_an_update(tiny, monkeypatch):
    monkeypatch.setattr(long_rounds, "LONG_SECONDS", 0)
    result = train(tiny(max_seconds=1e-6))
    assert (result.ending, result.steps) == ("max_seconds", 0)


def test_kills_at_random_moments_lose_nothing(tmp_path):
    run, _ = kill_repeatedly(3, tmp_path, longest_wait=1.0)
    assert run.info().steps >= 2048
