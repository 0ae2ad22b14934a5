import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run
from outlearn.runs.models import against, load_player
from outlearn.runs.resuming import resumed_config
from outlearn.scoring.evaluation import evaluate
from outlearn_training.methods import make_method
from outlearn_training.session import train

ROOM, TABLE = find_stage("sorter/duel"), find_stage("hockey/table")
UNITY = """\
behaviors:
  Duel:
    hyperparameters: {batch_size: 256, buffer_size: 512, num_epoch: 1}
    network_settings: {hidden_units: 8}
    max_steps: 8192
    time_horizon: 32
    self_play:
      save_steps: 1000
      team_change: 5000
      swap_steps: 200
      window: 3
      play_against_latest_model_ratio: 0.25
      initial_elo: 900.0
environment_parameters: {points: 1}
outlearn: {evaluation_interval: 100000, goal: {episodes: 4, round_seconds: 2}}
"""


@pytest.fixture
def unity(tmp_path):
    (path := tmp_path / "duel.yaml").write_text(UNITY)
    return path


def test_the_pool_keeps_a_window_of_frozen_earlier_selves_and_meets_them_as_often_as_asked(unity):
    method = make_method(ROOM, load_config(ROOM, unity))
    while method.steps < 5000:
        method.advance()
    self_play = method.self_play
    weights = [each.agent.actor_layers[0].weight for each in (*self_play.pool, self_play.learner)]
    assert len(weights) == 4 and not any(map(torch.equal, weights, weights[1:]))
    drawn = [self_play._draw_opponent() for _ in range(2000)]
    assert drawn.count(self_play.learner) / 2000 == pytest.approx(0.25, abs=0.04)
    assert set(drawn) == {self_play.learner, *self_play.pool}


def test_a_rating_moves_as_in_ml_agents(unity):
    method = make_method(ROOM, load_config(ROOM, unity))
    method.advance()
    self_play = method.self_play
    self_play._opponent = earlier = self_play.pool[0]
    self_play.learner.elo, earlier.elo = 1400.0, 1000.0
    self_play.rate(np.array([3, -1, 0]))
    change = 1.5 - 3 * 10 / 11
    assert (self_play.learner.elo, earlier.elo) == pytest.approx((1400 + change, 1000 - change))


def test_a_run_plots_its_rating_and_resumes_with_its_pool(unity):
    run = train(load_config(ROOM, unity), Run("duel")).run
    assert run.info().method == "self-play" and run.history()[-1].elo == pytest.approx(900, abs=50)
    assert EventAccumulator(str(run.folder / "tensorboard")).Reload().Scalars("Self-play/ELO")
    before = torch.load(run.checkpoints()[0])["method"]["self_play"]
    train(resumed_config(run, ROOM, max_steps=8704), run, resume=True)
    after = torch.load(run.checkpoints()[0])["method"]["self_play"]
    newest = before["pool"][-1][0]["actor_layers.0.weight"]
    assert len(after["pool"]) == 3 and after["steps"][0] == 8704
    assert any(torch.equal(newest, weights["actor_layers.0.weight"]) for weights, _ in after["pool"])


def test_hockey_is_learned_with_no_opponent_but_itself():
    config = load_config(TABLE, max_steps=200_000, parameters={})
    assert "scripted" not in config.test_opponents and not config.fixed_opponents
    goal = config.outlearn.goal.model_copy(update={"episodes": 4, "round_seconds": 5})
    result = train(config.with_outlearn(goal=goal, keep="last"))
    assert evaluate(load_player(result.run.id, against(TABLE, "random")), range(20)).success_rate >= 0.9
    assert result.run.history()[-1].elo > 1220


def test_with_one_opponent_it_never_meets_itself_and_is_tested_against_that_one(unity):
    config = load_config(ROOM, unity, opponent="keyboard-script")
    assert config.test_opponents == ["keyboard-script"] and config.method_name == "ppo"
    method = make_method(ROOM, config)
    assert method.advance().elo is None and method.env.world.opponent_name == "keyboard-script"


@pytest.mark.parametrize(
    ("stage", "changes", "cause"),
    [
        ("sorter/3", {}, "self_play needs a duel"),
        ("sorter/duel", {"method": "sac"}, "is a duel, which sac cannot learn"),
        ("hockey/table", {"method": "self-imitate"}, "is a duel"),
    ],
)
def test_what_cannot_work_is_refused_by_name(unity, stage, changes, cause):
    with pytest.raises(UserError, match=cause):
        load_config(find_stage(stage), unity, **changes)
