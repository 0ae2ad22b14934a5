"""What a method reports after each round of learning."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Progress:
    """How practice is going. The means are over recent episodes, and None until one has ended."""

    success_rate: float | None = None
    mean_reward: float | None = None
    mean_length: float | None = None  # in decisions
    reward_terms: dict[str, float] = field(default_factory=dict)  # by event, per episode
    signal_rewards: dict[str, float] = field(default_factory=dict)  # such as curiosity, per episode
    lessons: dict[str, int] = field(default_factory=dict)  # by parameter, from 0
    elo: float | None = None  # in self-play
    scalars: dict[str, float] = field(default_factory=dict)  # the method's own, by TensorBoard tag
    note: str = ""  # a line worth printing, such as a generation's median
