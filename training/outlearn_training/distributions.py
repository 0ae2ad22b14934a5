"""Sampling and scoring actions, without the per-call cost of torch's distribution objects."""

import math

import torch
from torch import Tensor

from outlearn_training.networks import Agent

_LOG_ROOT_TAU = math.log(2 * math.pi) / 2


def sample(agent: Agent, scores: Tensor) -> tuple[Tensor, Tensor]:
    """Random actions for the actor's `scores`, and their log-probabilities."""
    if not agent.spec.branches:
        noise = torch.randn_like(scores)
        return scores + noise * agent.log_std.exp(), _normal_log_probability(agent, noise)
    choices, chances = [], []
    for branch in _log_chances(agent.spec.branches, scores):
        choice = (branch[:-1].exp().cumsum(0) < torch.rand(len(scores))).sum(0, keepdim=True)
        choices.append(choice)
        chances.append(branch.gather(0, choice))
    return torch.cat(choices).T.reshape(-1, *agent.spec.action_shape), torch.cat(chances).sum(0)


def judge(agent: Agent, scores: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
    """The log-probability of each of `actions`, and the mean entropy."""
    branches = agent.spec.branches
    if not branches:
        noise = (actions - scores) * (-agent.log_std).exp()
        return _normal_log_probability(agent, noise), (agent.log_std + (0.5 + _LOG_ROOT_TAU)).sum()
    parts = _log_chances(branches, scores)
    chances = torch.cat(parts) if len(parts) > 1 else parts[0]
    first_rows = torch.tensor((0, *branches[:-1])).cumsum(0)
    rows = (actions.long().reshape(len(scores), -1) + first_rows).T
    return chances.gather(0, rows).sum(0), (chances.exp() * chances).sum() / -len(scores)


def cross_entropy(branches: tuple[int, ...], scores: Tensor, labels: Tensor) -> Tensor:
    """The mean over a batch. `labels` are shaped like `scores`, and hold each choice's share."""
    return (torch.cat(_log_chances(branches, scores)) * labels.T).sum() / -len(labels)


def _log_chances(branches: tuple[int, ...], scores: Tensor) -> list[Tensor]:
    """[choice, batch] for each branch: torch is several times slower along a short last axis."""
    parts = scores.T.split(list(branches)) if len(branches) > 1 else (scores.T,)
    return [part.log_softmax(0) for part in parts]


def _normal_log_probability(agent: Agent, noise: Tensor) -> Tensor:
    return noise.square() @ torch.full_like(agent.log_std, -0.5) - (agent.log_std + _LOG_ROOT_TAU).sum()
