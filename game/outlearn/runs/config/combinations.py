"""Which methods, aids and stages work together."""

import math
from collections.abc import Iterator

from outlearn.levels import Stage
from outlearn.runs.config.document import Document
from outlearn.runs.config.sections import METHODS, OFF_POLICY, Behavior, OutlearnSettings

MAX_JOINT_CHOICES = 256  # DQN has an output for each way to combine the parts of an action


def trainer_type_of(method: object) -> str:
    name = str(method).lower()
    return name if name in OFF_POLICY else "ppo"


def methods_for(stage: Stage) -> list[str]:
    return [method for method in METHODS if not _misfit(stage, method)]


def takes_aid(method: str, aid: str) -> bool:
    return method == "ppo" or (method, aid) == ("clone", "memory")


def method_mistakes(stage: Stage, trainer_type: str, outlearn: OutlearnSettings) -> Iterator[str]:
    method = outlearn.method
    if trainer_type_of(method) != trainer_type:
        yield f"The method {method} cannot use trainer_type {trainer_type}. Change one."
    if outlearn.demos and method not in ("ppo", "clone"):
        yield f"--demos and behavioral_cloning do not work with {method}. Use PPO."
    if method == "clone" and outlearn.cloning.most_episodes == 0:
        yield "A clone needs at least one demonstration. Allow more."
    if outlearn.attention_heads and not stage.spec.all_lists:
        yield f"attention_heads needs a list of things, and {stage.id} observes none. Leave it out."
    if misfit := _misfit(stage, method):
        yield misfit


def aid_mistakes(behavior: Behavior, outlearn: OutlearnSettings) -> Iterator[str]:
    method, memory, signals = outlearn.method, behavior.memory, behavior.reward_signals
    for aid in (*(["memory"] if memory else []), *signals.learned):
        if not takes_aid(method, aid):
            yield f"{aid} does not work with {method}. Use PPO, or leave {aid} out."
    if memory and memory.sequence_length > (batch_size := behavior.hyperparameters.batch_size):
        yield (
            f"memory.sequence_length is {memory.sequence_length}, and a sequence must fit in a batch of "
            f"{batch_size}. Lower it, or raise batch_size."
        )
    if "gail" in signals.learned and outlearn.cloning.most_episodes == 0:
        yield "gail needs at least one demonstration. Allow more."
    if not (signals.extrinsic.strength or signals.learned):
        yield "Every reward signal has a strength of 0, so there is nothing to learn from. Raise one."


def seat_mistakes(stage: Stage, behavior: Document, outlearn: Document) -> Iterator[str]:
    if stage.spec.is_duel:
        return
    remedy = f"and {stage.id} has one seat. Leave it out, or train on hockey/table or sorter/duel."
    if "self_play" in behavior:
        yield f"self_play needs a duel, {remedy}"
    if outlearn.get("opponents") or outlearn.get("test_opponents"):
        yield f"An opponent to train against needs a duel, {remedy}"


def _misfit(stage: Stage, method: str) -> str:
    spec = stage.spec
    if spec.is_duel and method not in ("ppo", "clone"):
        return f"{stage.id} is a duel, which {method} cannot learn. Use PPO, or clone."
    if method == "sac" and spec.branches:
        return f"SAC needs continuous actions, and {stage.id} has discrete ones. Use PPO or DQN."
    if method == "dqn" and not spec.branches:
        return f"DQN needs discrete actions, and {stage.id} has continuous ones. Use PPO or SAC."
    if method == "dqn" and (choices := math.prod(spec.branches)) > MAX_JOINT_CHOICES:
        return (
            f"The actions of {stage.id} combine in {choices:,} ways, and DQN can weigh "
            f"{MAX_JOINT_CHOICES}. Use PPO."
        )
    return ""
