"""What PPO asks of a part, and what it shows one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor


@dataclass
class Round:
    """One round of playing and learning, which each part may adjust and report on."""

    rate_share: float = 1.0  # of the config's learning rate
    most_divergence: float | None = None  # how far the policy may move, by Kullback and Leibler's measure
    trains_actor: bool = True
    warming_up: bool = False  # reaching the goal must not end the run yet
    scalars: dict[str, float] = field(default_factory=dict)
    signal_rewards: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Decisions:
    """Some that were played, a row each."""

    observations: Tensor
    actions: Tensor  # one-hot by branch, or as they were applied if continuous
    next_observations: Tensor  # at the end of an episode, its last
    ended: Tensor
    truncated: Tensor

    def __len__(self) -> int:
        return len(self.ended)

    def take(self, rows: Tensor) -> "Decisions":
        return Decisions(*(column.index_select(0, rows) for column in vars(self).values()))


class Part(ABC):
    demonstrations: Mapping[str, int] = {}  # the episodes that it learns from, by their player

    def before_round(self, round_: Round) -> None:  # noqa: B027
        """Before anything is played."""

    def after_round(self, round_: Round, steps: int) -> None:  # noqa: B027
        """After PPO's own update. `steps` are the run's so far."""

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """Under keys that no other part uses."""

    @abstractmethod
    def load_state_dict(self, saved: dict[str, Any]) -> None: ...
