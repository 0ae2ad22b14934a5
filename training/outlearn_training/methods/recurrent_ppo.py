"""sb3-contrib's PPO with an LSTM, given our network and a buffer that cuts sequences as ML-Agents does."""

from collections.abc import Generator
from typing import Any

import sb3_contrib
import torch
from sb3_contrib.common.recurrent.buffers import RecurrentRolloutBuffer
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from sb3_contrib.common.recurrent.type_aliases import RecurrentRolloutBufferSamples, RNNStates
from torch import Tensor, nn

from outlearn_training import distributions
from outlearn_training.methods.ppo import PPO, AgentPolicy, LearnerHooks
from outlearn_training.networks import Recall
from outlearn_training.networks.memory import Sequences

LstmState = tuple[Tensor, ...]  # its output and its cells, each [1, sequence, unit]
_NO_PADDING = torch.ones(())  # as a mask, it keeps all


class RememberingPolicy(AgentPolicy, RecurrentActorCriticPolicy):  # type: ignore[misc]
    @property
    def lstm_actor(self) -> nn.LSTM:  # type: ignore[override]
        """The learner reads the size of a state from it."""
        return next(each for each in self.agent.modules() if isinstance(each, nn.LSTM))

    def forward(  # type: ignore[override]
        self, observations: Tensor, states: RNNStates, episode_starts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, RNNStates]:
        recall = _recall(*states)
        recall.forget(episode_starts.bool())
        scores, values = self.agent.scores_and_value(observations, recall)
        actions, log_probabilities = distributions.sample(self.agent, scores)
        following = RNNStates(*(state[None].chunk(2, dim=2) for state in recall.states))
        return actions, values, log_probabilities, following

    def evaluate_actions(  # type: ignore[override]
        self, observations: Tensor, actions: Tensor, recall: Recall, episode_starts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        scores, values = self.agent.scores_and_value(observations, recall)
        return values, *distributions.judge(self.agent, scores, actions)

    def predict_values(  # type: ignore[override]
        self, observations: Tensor, state: LstmState, episode_starts: Tensor
    ) -> Tensor:
        recall = _recall(state, state)
        recall.forget(episode_starts.bool())
        return self.agent.value(self.agent.encoder(observations), recall)


class SequenceBuffer(RecurrentRolloutBuffer):
    """A minibatch is whole sequences, unpadded. Each begins with the memory that it was played with."""

    sequence_length: int

    def get(self, batch_size: int | None = None) -> Generator[Any, None, None]:
        steps, arenas = self.episode_starts.shape
        arrays = self.observations, self.actions, self.values, self.log_probs, self.advantages, self.returns
        tensors = [torch.from_numpy(array).flatten(0, 1) for array in arrays]
        states = self.hidden_states_pi, self.cell_states_pi, self.hidden_states_vf, self.cell_states_vf
        memories = [torch.from_numpy(state).flatten(0, 2) for state in states]
        begins = torch.from_numpy(self.episode_starts != 0)
        breaks = begins.T.clone()
        breaks[:, 0] = True
        sequences = Sequences(breaks.flatten(), self.sequence_length)
        for places in sequences.shuffled(max(steps * arenas // (batch_size or steps * arenas), 1)):
            if len(places) == 1:  # the learner divides by the spread of the advantages, and one has none
                continue
            starts, rows = sequences.starts[places], places % steps * arenas + places // steps
            first = [memory.index_select(0, rows[starts]) for memory in memories]
            recall = Recall([torch.cat(first[:2], dim=1), torch.cat(first[2:], dim=1)], starts)
            recall.forget(begins.flatten()[rows[starts]])
            columns = (tensor.index_select(0, rows) for tensor in tensors)
            yield RecurrentRolloutBufferSamples(*columns, recall, starts, _NO_PADDING)  # type: ignore[call-arg, arg-type]


class _Learner(LearnerHooks, sb3_contrib.RecurrentPPO):
    pass


class RecurrentPPO(PPO):
    def _make_learner(self, **settings: Any) -> Any:
        learner, memory = _Learner(RememberingPolicy, **settings), self.config.behavior.memory
        own = learner.rollout_buffer
        assert memory and isinstance(own, RecurrentRolloutBuffer)
        spaces = own.observation_space, own.action_space
        learner.rollout_buffer = buffer = SequenceBuffer(
            own.buffer_size, *spaces, own.hidden_state_shape, "cpu", own.gae_lambda, own.gamma, own.n_envs
        )
        buffer.sequence_length = memory.sequence_length
        return learner


def _recall(*states: LstmState) -> Recall:
    return Recall([torch.cat(state, dim=2)[0] for state in states])
