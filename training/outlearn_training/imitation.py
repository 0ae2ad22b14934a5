"""What every method that imitates shares: examples, and a network's actor fitted to them."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from outlearn.errors import UserError
from outlearn.players.names import PERSON
from outlearn.recordings.demonstrations import (
    Demonstrations,
    find_demonstrations,
    likeliest_actions,
    upcoming_actions,
)
from outlearn.recordings.playback import Playback
from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import Memory
from outlearn_training.distributions import cross_entropy
from outlearn_training.networks import Agent, Recall
from outlearn_training.networks.memory import Sequences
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
    sequences: Sequences | None = None  # for an agent with memory

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def of(cls, episodes: list[Playback], memory: Memory | None = None) -> "Examples":
        """One for each tick in which the teacher was in control.

        A memory moves on once a decision, so its sequences are of ticks that lie a decision apart.
        """
        observations, labels, breaks = [], [], []
        for episode in episodes:
            theirs, period = episode.recording.in_control, episode.spec.decision_period
            ticks = np.flatnonzero(theirs)
            if memory:
                ticks = ticks[np.argsort(ticks % period, kind="stable")]
            observations.append(episode.observations()[ticks])
            labels.append(upcoming_actions(episode.spec, episode.all_actions, theirs)[ticks])
            breaks.append(np.diff(ticks, prepend=ticks[0]) != period)
        seen, taught, cuts = (
            torch.from_numpy(np.concatenate(each)) for each in (observations, labels, breaks)
        )
        return cls(seen, taught, Sequences(cuts, memory.sequence_length) if memory else None)

    def draw(self, size: int, generator: torch.Generator) -> Tensor:
        """The rows of a random batch."""
        if self.sequences:
            return next(self.sequences.shuffled(max(len(self) // size, 1), generator))
        return torch.randint(len(self), (size,), generator=generator)

    def scores(self, agent: Agent, rows: Tensor) -> Tensor:
        """As in ML-Agents, each sequence begins with a blank memory."""
        observations = self.observations.index_select(0, rows)
        if not self.sequences:
            return agent.actor(observations)
        starts = self.sequences.starts[rows]
        return agent.actor(observations, Recall.blank(int(starts.sum()), agent.memory_size, starts))

    def doubted(self, branches: tuple[int, ...], doubt: float) -> "Examples":
        """With this share of each choice spread over all. A copy that is certain tries nothing else."""
        if not (branches and doubt):
            return self
        even = torch.cat([torch.full((size,), 1 / size) for size in branches])
        return replace(self, labels=self.labels.lerp(even, doubt))


class DemonstrationSet:
    """The demonstrations that a config asks for, split by whole episodes into `taught` and `held_out`."""

    def __init__(self, config: TrainingConfig) -> None:
        settings, memory = config.outlearn.cloning, config.behavior.memory
        block = config.behavior.behavioral_cloning
        found = demonstrations_for(config, block.demo_path if block else None)
        count = len(found.episodes)
        held = 0
        if settings.held_out and count >= FEWEST_TO_HOLD_OUT:
            held = min(max(round(settings.held_out * count), 1), count - 1)
        episodes = [found.episodes[i] for i in np.random.default_rng(config.outlearn.seed).permutation(count)]
        self.taught = Examples.of(episodes[held:], memory).doubted(config.stage.spec.branches, settings.doubt)
        self.held_out = Examples.of(episodes[:held], memory) if held else None
        self.taught_by = players_of(episodes[held:])
        self.description = describe(found, held)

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
            rows = examples.draw(batch_size, self._generator)
            loss = self._loss(examples.scores(self._agent, rows), examples.labels.index_select(0, rows))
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
        if branches := self._agent.spec.branches:
            return cross_entropy(branches, scores, labels)
        # Actions are clipped, so overshooting a full tilt is no error.
        counts = (labels.abs() < 1) | (scores * labels < 1)
        errors = torch.where(counts, scores - labels, 0)
        return errors.square().sum() / len(labels)


def accuracy(agent: Agent, examples: Examples) -> float:
    """The share of ticks in which the agent's whole action is the teacher's."""
    if examples.sequences:
        rows = examples.draw(CHECKED_EXAMPLES, torch.Generator())
    else:
        rows = torch.arange(0, len(examples), len(examples) // CHECKED_EXAMPLES + 1)
    with torch.no_grad():
        chosen = agent.likeliest(examples.scores(agent, rows)).numpy()
    wanted = likeliest_actions(agent.spec, examples.labels[rows].numpy())
    tolerance = 0 if agent.spec.branches else CLOSE_ENOUGH * wanted.std()
    return float((np.abs(chosen - wanted) <= tolerance).reshape(len(wanted), -1).all(axis=1).mean())


def demonstrations_for(config: TrainingConfig, demo_path: str | None) -> Demonstrations:
    """From the library, if there is no `demo_path`."""
    settings, source = config.outlearn.cloning, Path(demo_path).expanduser() if demo_path else None
    if source and (source.suffix.lower() == ".demo" or not source.exists()):
        raise UserError(
            f"demo_path: {demo_path} is not an Outlearn recording or a folder of them. "
            f"Remove the key to learn from your library, which `outlearn record {config.stage.id}` fills."
        )
    return find_demonstrations(
        config.stage,
        source,
        settings.player,
        successful_only=settings.successful_only,
        most_ticks=MOST_TICKS,
        most_episodes=settings.most_episodes or math.inf,
        accepts=config.practises,
    )


def players_of(episodes: list[Playback]) -> Counter[str]:
    return Counter(episode.recording.summary.player for episode in episodes)


def describe(found: Demonstrations, held_out: int = 0) -> str:
    names = " and ".join("hand" if each == PERSON else each for each in sorted(players_of(found.episodes)))
    count = len(found.episodes) - held_out
    said = [f"Learning from {'1 round' if count == 1 else f'{count} rounds'} played by {names}."]
    if held_out:
        said.append(f"It is tested on {held_out} more, which it never studies.")
    if found.left_out:
        said.append(found.left_out)
    said += [f"Skipped: {line}" for line in found.skipped[:MOST_SKIPPED_NAMED]]
    if len(found.skipped) > MOST_SKIPPED_NAMED:
        said.append("`outlearn demos verify` names the other skipped files.")
    return " ".join(said)
