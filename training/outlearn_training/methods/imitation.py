"""What every method that imitates shares: examples, and a network's actor fitted to them."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from outlearn.errors import UserError
from outlearn.players.names import PERSON
from outlearn.recordings.demonstrations import find_demonstrations, likeliest_actions, upcoming_actions
from outlearn.recordings.playback import Playback
from outlearn.runs.config import TrainingConfig
from outlearn_training.networks import Agent
from outlearn_training.optimizer import Adam

MOST_TICKS = 500_000  # of the newest demonstrations: nearly three hours of play
FEWEST_TO_HOLD_OUT = 3  # episodes
CLOSE_ENOUGH = 0.5  # for a continuous action to count as the same, in the teacher's standard deviations
CHECKED_EXAMPLES = 5000
MOST_SKIPPED_NAMED = 3
# A few noisy episodes are easily learned by heart, so the fewer the ticks, the more the weights decay.
DECAY_TICKS, MOST_DECAY = 10_000, 4.0
NOISY_ERROR = 0.25  # a teacher whom the clone matches better than this is consistent, and needs less decay


@dataclass(frozen=True)
class Examples:
    observations: Tensor
    labels: Tensor  # shaped like the actor's scores: each choice's share, or a continuous action

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def of(cls, episodes: list[Playback]) -> "Examples":
        """One for each tick in which the teacher was in control."""
        observations, labels = [], []
        for episode in episodes:
            theirs = episode.recording.in_control
            observations.append(episode.observations()[:-1][theirs])
            labels.append(upcoming_actions(episode.spec, episode.all_actions, theirs)[theirs])
        return cls(torch.from_numpy(np.concatenate(observations)), torch.from_numpy(np.concatenate(labels)))

    def doubted(self, branches: tuple[int, ...], doubt: float) -> "Examples":
        """With this share of each choice spread over all. A copy that is certain tries nothing else."""
        if not (branches and doubt):
            return self
        even = torch.cat([torch.full((size,), 1 / size) for size in branches])
        return Examples(self.observations, self.labels.lerp(even, doubt))


class DemonstrationSet:
    """The demonstrations that a config asks for, split by whole episodes into `taught` and `held_out`."""

    def __init__(self, config: TrainingConfig) -> None:
        settings = config.outlearn.cloning
        found = find_demonstrations(
            config.stage,
            _source(config),
            settings.player,
            successful_only=settings.successful_only,
            most_ticks=MOST_TICKS,
            most_episodes=settings.most_episodes or math.inf,
            accepts=config.practises,
        )
        count = len(found.episodes)
        held = 0
        if settings.held_out and count >= FEWEST_TO_HOLD_OUT:
            held = min(max(round(settings.held_out * count), 1), count - 1)
        episodes = [found.episodes[i] for i in np.random.default_rng(config.outlearn.seed).permutation(count)]
        self.taught = Examples.of(episodes[held:]).doubted(config.stage.spec.branches, settings.doubt)
        self.held_out = Examples.of(episodes[:held]) if held else None
        self.taught_by = Counter(episode.recording.summary.player for episode in episodes[held:])
        players = sorted({episode.recording.summary.player for episode in episodes})
        names = " and ".join("hand" if player == PERSON else player for player in players)
        rounds = "1 round" if count - held == 1 else f"{count - held} rounds"
        said = [f"Learning from {rounds} played by {names}."]
        if held:
            said.append(f"It is tested on {held} more, which it never studies.")
        if found.left_out:
            said.append(found.left_out)
        said += [f"Skipped: {line}" for line in found.skipped[:MOST_SKIPPED_NAMED]]
        if len(found.skipped) > MOST_SKIPPED_NAMED:
            said.append("`outlearn demos verify` names the other skipped files.")
        self.description = " ".join(said)

    def decay(self, agent: Agent) -> float:
        noise = min((1 - accuracy(agent, self.taught)) / NOISY_ERROR, 1)
        return noise * min(DECAY_TICKS / len(self.taught), MOST_DECAY)

    def examine(self, agent: Agent) -> tuple[dict[str, float], str]:
        """The agent's accuracy, as scalars for the logs and as a sentence."""
        scalars = {"Cloning/Accuracy": (taught := accuracy(agent, self.taught))}
        if self.held_out is None:
            return scalars, f"It matches {taught:.0%} of the moves that it studied."
        scalars["Cloning/Held-out Accuracy"] = unseen = accuracy(agent, self.held_out)
        return scalars, f"It matches {taught:.0%} of the moves that it studied, and {unseen:.0%} of new ones."


class Imitator:
    """Fits an agent's actor to examples. The critic is left as it is."""

    def __init__(self, agent: Agent, seed: int) -> None:
        self._agent = agent
        groups = [{"params": part.parameters()} for part in (agent.actor_layers, agent.encoder)]
        self._optimizer = Adam(groups)
        self._generator = torch.Generator().manual_seed(seed)

    def fit(
        self, examples: Examples, updates: int, batch_size: int, rate: float, decay: float = 0.0
    ) -> float:
        """Returns the mean loss."""
        layers, encoder = self._optimizer.param_groups
        layers["lr"] = encoder["lr"] = rate
        layers["weight_decay"] = decay
        total = 0.0
        for _ in range(updates):
            rows = torch.randint(len(examples), (batch_size,), generator=self._generator)
            scores = self._agent.actor(examples.observations.index_select(0, rows))
            loss = self._loss(scores, examples.labels.index_select(0, rows))
            self._optimizer.zero_grad()
            loss.backward()
            self._optimizer.step()
            total += loss.item()
        return total / updates

    def state_dict(self) -> dict[str, Any]:
        return {"optimizer": self._optimizer.state_dict(), "generator": self._generator.get_state()}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self._optimizer.load_state_dict(saved["optimizer"])
        self._generator.set_state(saved["generator"])

    def _loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        branches = list(self._agent.spec.branches)
        if branches:
            log_chances = torch.cat([branch.log_softmax(0) for branch in scores.T.split(branches)])
            return (log_chances * labels.T).sum() / -len(labels)
        # Actions are clipped, so overshooting a full tilt is no error.
        counts = (labels.abs() < 1) | (scores * labels < 1)
        errors = torch.where(counts, scores - labels, 0)
        return errors.square().sum() / len(labels)


def accuracy(agent: Agent, examples: Examples) -> float:
    """The share of ticks in which the agent's whole action is the teacher's."""
    stride = len(examples) // CHECKED_EXAMPLES + 1
    with torch.no_grad():
        chosen = agent(examples.observations[::stride])["action"].numpy()
    wanted = likeliest_actions(agent.spec, examples.labels[::stride].numpy())
    tolerance = 0 if agent.spec.branches else CLOSE_ENOUGH * wanted.std()
    return float((np.abs(chosen - wanted) <= tolerance).reshape(len(wanted), -1).all(axis=1).mean())


def _source(config: TrainingConfig) -> Path | None:
    block = config.behavior.behavioral_cloning
    if not (block and block.demo_path):
        return None
    if block.demo_path.lower().endswith(".demo") or not Path(block.demo_path).expanduser().exists():
        raise UserError(
            f"demo_path: {block.demo_path} is not an Outlearn recording or a folder of them. "
            f"Remove the key to learn from your library, which `outlearn record {config.stage.id}` fills."
        )
    return Path(block.demo_path).expanduser()
