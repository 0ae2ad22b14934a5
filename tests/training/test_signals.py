"""Curiosity, novelty and GAIL: what each rewards, and that they combine."""

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from outlearn.runs.folders import Run
from outlearn.scoring.evaluation import evaluate
from outlearn_training.optimizer import Adam
from outlearn_training.parts.base import Decisions
from outlearn_training.parts.curiosity import Curiosity
from outlearn_training.parts.rnd import Rnd
from outlearn_training.session import train
from tests.training.short_runs import as_player, resumed, trained

CLASSIC = find_stage("cartpole/classic")
SMALL = {"strength": 0.1, "encoding_size": 8}
EVERYTHING = {
    "reward_signals": {
        "extrinsic": {},
        "curiosity": SMALL,
        "rnd": SMALL,
        "gail": SMALL | {"use_actions": True, "use_vail": True},
    },
    "behavioral_cloning": {"steps": 1000},
    "network_settings": {"memory": {"memory_size": 8, "sequence_length": 4}},
}


def moves(around):
    """Each pushes every number one way or the other, by its action."""
    observations, pushes = around + 0.3 * torch.randn(256, 4), torch.randint(2, (256,))
    actions, never = torch.eye(2)[pushes], torch.zeros(256, dtype=torch.bool)
    return Decisions(observations, actions, observations + pushes[:, None] - 0.5, never, never)


@pytest.mark.parametrize(("name", "kind"), [("curiosity", Curiosity), ("rnd", Rnd)])
def test_what_it_has_studied_pays_less_than_what_it_has_not(name, kind):
    torch.manual_seed(0)
    config = load_config(CLASSIC, aids=[name])
    scorer = kind(config, config.behavior.reward_signals.learned[name])
    optimizer = Adam([each for each in scorer.parameters() if each.requires_grad], 3e-3)
    for _ in range(100):
        optimizer.zero_grad()
        scorer.loss(moves(0))[0].backward()
        optimizer.step()
    assert scorer.rewards(moves(3)).mean() > 5 * scorer.rewards(moves(0)).mean() > 0


def test_gail_learns_from_demonstrations_with_no_reward_from_the_level(outlearn):
    outlearn("record", "cartpole/classic", "--player", "champion", "--episodes", 2, "--seed", 0)
    upside_down = {"extrinsic": 0, "reward_tick": -1}
    player = as_player(trained(load_config(CLASSIC, aids=["gail"], parameters=upside_down), 50_000))
    assert np.mean([outcome.score for outcome in evaluate(player, range(10)).outcomes]) > 100


def test_gail_with_no_demonstration_is_refused_and_leaves_no_run():
    with pytest.raises(UserError, match="no demonstrations of cartpole/classic"):
        train(load_config(CLASSIC, aids=["gail"]), Run("none"))
    assert not Run("none").folder.exists()


@pytest.mark.parametrize("stage", ["labyrinth/01", "sorter/duel"])
def test_all_of_them_combine_with_cloning_memory_and_self_play_and_resume(stage, configure, outlearn):
    outlearn("record", stage, "--player", "champion", "--episodes", 1, "--seed", 0)
    first = trained(
        configure(stage, EVERYTHING, cloning={"updates_before_ppo": 2, "successful_only": False}), 256
    )
    assert len(first.parts) == 4 and bool(first.self_play) == first.stage.spec.is_duel
    second = resumed(first)
    for name in "curiosity", "rnd", "gail":
        torch.testing.assert_close(second.state_dict()[name][0], first.state_dict()[name][0])
    losses = {"Losses/Curiosity Forward Loss", "Losses/RND Loss", "Losses/GAIL Loss"}
    scalars = second.advance().scalars
    assert losses <= scalars.keys() and np.isfinite(list(scalars.values())).all()


def test_signals_are_plotted_apart_and_only_the_levels_own_result_counts(configure):
    lavish = {"reward_signals": {"extrinsic": {}, "rnd": {"strength": 1000}, "curiosity": SMALL}}
    needs_much = {"threshold": 400, "signal_smoothing": False}
    lessons = {"curriculum": [{"value": 1, "completion_criteria": needs_much}, {"value": 2}]}
    config = configure(
        "cartpole/classic",
        lavish | {"max_steps": 512},
        {"reward_tick": lessons},
        goal={"mean_reward": 400, "episodes": 4},
        evaluation_interval=512,
    )
    result = train(config, Run("lavish"))
    last = result.run.history()[-1]
    assert last.signal_rewards.keys() == {"curiosity", "rnd"} and last.signal_rewards["rnd"] > 400
    assert last.mean_reward == pytest.approx(last.mean_length, abs=1)
    assert result.ending == "max_steps" and last.lessons == result.run.history()[1].lessons
    tags = EventAccumulator(str(result.run.folder / "tensorboard")).Reload().Tags()["scalars"]
    assert {"Policy/Curiosity Reward", "Policy/Rnd Reward"} <= set(tags)
