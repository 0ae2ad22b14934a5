"""Self-imitation: play, keep the best episodes, learn to repeat them, and play again. It needs no teacher."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from outlearn.levels import Stage
from outlearn.recordings.demonstrations import action_labels
from outlearn.runs.config import TrainingConfig
from outlearn.sim import Outcome
from outlearn.sim.seeds import TRAINING_SEEDS
from outlearn_training import distributions
from outlearn_training.imitation import Examples, Imitator
from outlearn_training.methods.base import Method
from outlearn_training.networks import Agent
from outlearn_training.progress import Progress

ROUND_DECISIONS = 60  # in each arena: a generation of long episodes takes several rounds
REMEMBERED_DECISIONS = 200_000  # in a generation; longer episodes leave an even sample of theirs


class Generation:
    """One episode in each arena, played with the agent's own chances. A new agent plays at random."""

    def __init__(self, config: TrainingConfig, rng: np.random.Generator) -> None:
        episodes, spec = config.outlearn.self_imitation.episodes, config.stage.spec
        self._rng = rng
        self.world = config.stage.world(episodes)
        self.world.skip_pictures()
        seeds = rng.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop, episodes)
        self.world.reset(seeds, parameters=config.draw_evaluation_parameters(rng, episodes))
        self.reward_terms = np.zeros((len(spec.events), episodes))
        self.lengths = np.zeros(episodes, int)
        slots = max(REMEMBERED_DECISIONS // episodes, 1)
        self._observations = np.zeros((slots, episodes, len(spec.observations)), np.float32)
        self._actions = np.zeros((slots, episodes, *spec.action_shape), spec.action_space.dtype)

    def play(self, agent: Agent) -> int:
        """One decision in every arena that is still playing. Returns their number."""
        world = self.world
        rows = np.flatnonzero(~world.ended)
        observations = world.observe(world.state[rows])
        with torch.no_grad():
            chosen = distributions.sample(agent, agent.actor(torch.from_numpy(observations)))[0].numpy()
        actions = np.zeros_like(self._actions[0])
        actions[rows] = chosen if world.spec.branches else chosen.clip(-1, 1)
        decision = self.lengths[rows[0]]
        slot = decision if decision < len(self._actions) else self._rng.integers(decision + 1)
        if slot < len(self._actions):  # reservoir sampling
            self._observations[slot, rows], self._actions[slot, rows] = observations, actions[rows]
        self.reward_terms += world.reward_terms(world.step(actions))
        self.lengths[rows] += 1
        return len(rows)

    def examples(self, rows: list[int]) -> Examples:
        played = np.arange(len(self._actions))[:, None] < self.lengths[rows]
        labels = action_labels(self.world.spec, self._actions[:, rows][played])
        return Examples(torch.from_numpy(self._observations[:, rows][played]), torch.from_numpy(labels))


class SelfImitate(Method):
    def __init__(self, stage: Stage, config: TrainingConfig) -> None:
        self._config = config
        torch.manual_seed(config.outlearn.seed)
        self.agent = Agent(config)
        self._imitator = Imitator(self.agent, config.outlearn.seed)
        self._generations = 0
        self._playing: Generation | None = None
        self._progress = Progress()

    def advance(self) -> Progress:
        if self._playing is None:
            rng = np.random.default_rng((self._config.outlearn.seed, self.steps))
            torch.manual_seed(rng.integers(2**62))
            self._playing = Generation(self._config, rng)
        generation = self._playing
        for _ in range(ROUND_DECISIONS):
            self.steps += generation.play(self.agent)
            if generation.world.ended.all():
                self._playing = None
                self._generations += 1
                self._progress, note = self._learn_from(generation)
                return replace(self._progress, note=note)
        return self._progress

    def _learn_from(self, generation: Generation) -> tuple[Progress, str]:
        world, spec = generation.world, generation.world.spec
        settings, fitting = self._config.outlearn.self_imitation, self._config.behavior.hyperparameters
        outcomes = [world.outcome(row) for row in range(world.arenas)]
        ranked = sorted(range(world.arenas), key=lambda row: outcomes[row].rank(spec.score), reverse=True)
        kept = ranked[: max(round(settings.keep * world.arenas), 1)]
        examples = generation.examples(kept)
        self.agent.update_statistics(examples.observations.numpy())
        loss = self._imitator.fit(examples, settings.updates, fitting.batch_size, fitting.learning_rate)

        rewards = generation.reward_terms.sum(axis=0)
        median = float(np.median(rewards))
        terms = generation.reward_terms.mean(axis=1).tolist()
        progress = Progress(
            success_rate=float(world.state["success"].mean()),
            mean_reward=float(rewards.mean()),
            mean_length=float(generation.lengths.mean()),
            reward_terms={event.name: term for event, term in zip(spec.events, terms, strict=True)},
            scalars={"Self-imitation/Median Reward": median, "Losses/Cloning Loss": loss},
        )
        return progress, (
            f"Generation {self._generations}: median reward {median:.4g}. "
            f"Kept the {len(kept)} episodes that {self._threshold(outcomes[kept[-1]])}."
        )

    def _threshold(self, worst_kept: Outcome) -> str:
        if worst_kept.success:
            return f"succeeded with {self.agent.spec.score.format(worst_kept.score)} or better"
        return f"got {worst_kept.progress:.0%} of the way or further"

    def state_dict(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "generations": self._generations,
            "agent": self.agent.state_dict(),
            "imitator": self._imitator.state_dict(),
        }

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self.steps, self._generations = saved["steps"], saved["generations"]
        self.agent.load_state_dict(saved["agent"])
        self._imitator.load_state_dict(saved["imitator"])
