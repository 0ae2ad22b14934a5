"""GAIL (Ho and Ermon, 2016): a reward for play that a judge mistakes for the demonstrations.

The judge learns to tell the two apart. With `use_vail` (Peng and others, 2018) it sees them through noise,
which keeps it from getting far ahead of the agent. The constants are ML-Agents'.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from outlearn.recordings.demonstrations import action_labels
from outlearn.recordings.playback import Playback
from outlearn.runs.config import TrainingConfig, sections
from outlearn.sim import Array
from outlearn_training.imitation import demonstrations_for, describe, players_of
from outlearn_training.networks.layers import linear
from outlearn_training.parts.base import Decisions
from outlearn_training.parts.reward_signal import Body, Scorer

PENALTY_WEIGHT = 10.0
EPSILON = 1e-7
CODE_WIDTH, CODE_INFORMATION, CODE_WEIGHT_RATE = 128, 0.5, 5e-4  # for use_vail


class Gail(Scorer):
    OUTLASTS_EPISODES = False
    code_weight: Tensor

    def __init__(self, config: TrainingConfig, settings: sections.Gail) -> None:
        super().__init__()
        spec, found = config.stage.spec, demonstrations_for(config, settings.demo_path)
        self.demonstrations, self.description = players_of(found.episodes), describe(found)
        self._observed, self._uses_actions = len(spec.observations), settings.use_actions
        self._width = self._observed + (len(spec.action_names) + 1 if settings.use_actions else 0)
        self._shown = torch.from_numpy(
            np.concatenate([_rows(each)[:, : self._width] for each in found.episodes])
        )
        self.body = Body(self._observed, settings.network_settings, further=self._width - self._observed)
        self.body.update_statistics(self._shown[:, : self._observed])
        self.code = linear(self.body.width, CODE_WIDTH, gain=0.1) if settings.use_vail else None
        if self.code:
            self.code_spread = nn.Parameter(torch.ones(CODE_WIDTH))
            self.register_buffer("code_weight", torch.zeros(()))
        self.verdict = linear(CODE_WIDTH if self.code else self.body.width, 1, gain=0.2)

    def update_statistics(self, played: Decisions) -> None:
        """Only the demonstrations set the scale."""

    def rewards(self, played: Decisions) -> Tensor:
        logits, _ = self._judge(self._inputs(played), noisy=False)
        return softplus(logits).clamp(max=-np.log(EPSILON))  # which is -log(1 - its belief)

    def loss(self, played: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        own = self._inputs(played)
        shown = self._shown.index_select(0, torch.randint(len(self._shown), (len(own),)))
        logits, codes = self._judge(torch.cat((own, shown)), noisy=True)
        own_logits, shown_logits = logits.chunk(2)
        mistakes = (softplus(own_logits) + softplus(-shown_logits)).mean()
        penalty = PENALTY_WEIGHT * self._slope_penalty(own.lerp(shown, torch.rand_like(own)))
        figures = {
            "Losses/GAIL Loss": mistakes,
            "Policy/GAIL Policy Estimate": own_logits.sigmoid().mean(),
            "Policy/GAIL Expert Estimate": shown_logits.sigmoid().mean(),
            "Policy/GAIL Grad Mag Loss": penalty,
        }
        if not self.code:
            return mistakes + penalty, figures
        variance = self.code_spread.square()
        information = (variance - variance.log() - 1).sum() + codes.square().sum(dim=1).mean()
        excess = information - CODE_INFORMATION
        loss = mistakes + penalty + self.code_weight * excess
        self.code_weight = (self.code_weight + CODE_WEIGHT_RATE * excess.detach()).clamp(min=0)
        return loss, figures | {"Losses/GAIL KL Loss": information, "Policy/GAIL Beta": self.code_weight}

    def _inputs(self, played: Decisions) -> Tensor:
        if not self._uses_actions:
            return played.observations
        return torch.cat((played.observations, played.actions, played.ended[:, None]), dim=1)

    def _judge(self, inputs: Tensor, *, noisy: bool) -> tuple[Tensor, Tensor]:
        """The log-odds that each row was demonstrated, and what it made of the row."""
        code = self.body(inputs[:, : self._observed], inputs[:, self._observed :])
        if not self.code:
            return self.verdict(code)[:, 0], code
        code = self.code(code)
        return self.verdict(code + torch.randn_like(code) * self.code_spread if noisy else code)[:, 0], code

    def _slope_penalty(self, blends: Tensor) -> Tensor:
        """Holds the slope of its belief near 1 between the two kinds of play, so that the way is plain."""
        logits, _ = self._judge(blends.requires_grad_(), noisy=True)
        (slopes,) = torch.autograd.grad(logits.sigmoid().sum(), blends, create_graph=True)
        steepness = (slopes[:, : self._observed].square().sum(dim=1) + EPSILON).sqrt()
        return (steepness - 1).square().mean()


def _rows(episode: Playback) -> Array:
    """For each tick that the teacher played: what it saw, what it did, and whether that was its last move."""
    theirs, spec = episode.recording.in_control, episode.spec
    is_last = np.arange(len(theirs))[:, None] >= len(theirs) - spec.decision_period
    rows = np.hstack((episode.observations()[:-1], action_labels(spec, episode.all_actions), is_last))
    return rows[theirs].astype(np.float32)
