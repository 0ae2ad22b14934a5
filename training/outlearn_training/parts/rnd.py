"""Random network distillation (Burda and others, 2018): a reward for states that it has rarely met.

One network learns to give the answers of another, which is random and never changes. Where it has had
little practice, it is still wrong.
"""

from torch import Tensor

from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import Signal
from outlearn_training.parts.base import Decisions
from outlearn_training.parts.reward_signal import Body, Scorer


class Rnd(Scorer):
    OUTLASTS_EPISODES = True

    def __init__(self, config: TrainingConfig, settings: Signal) -> None:
        super().__init__()
        observed = len(config.stage.spec.observations)
        self.target = Body(observed, settings.network_settings).requires_grad_(requires_grad=False)
        self.predictor = Body(observed, settings.network_settings)

    def update_statistics(self, played: Decisions) -> None:
        self.target.update_statistics(played.observations)
        self.predictor.update_statistics(played.observations)

    def rewards(self, played: Decisions) -> Tensor:
        return (self.predictor(played.observations) - self.target(played.observations)).square().sum(dim=1)

    def loss(self, played: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        loss = self.rewards(played).mean()
        return loss, {"Losses/RND Loss": loss}
