"""What a live attempt and a recording's playback have in common."""

from abc import ABC, abstractmethod

from outlearn.sim.outcome import Outcome
from outlearn.sim.spec import Array, Spec, State


class Episode(ABC):
    """One arena's run, `ticks` ticks in.

    `actions[t]` was chosen in `states[t]`, and led to `events[t]` and `states[t + 1]`.
    """

    spec: Spec
    ticks: int
    opponent_name = ""  # in a duel
    outcome: Outcome | None  # None until it has ended
    # These are as long as the episode can get.
    all_states: State
    all_actions: Array
    all_events: Array
    all_reward_terms: Array

    @abstractmethod
    def advance(self) -> None:
        """Go on by one tick, unless it has ended."""

    def events_at(self, tick: int) -> dict[str, float]:
        """The events that led to `states[tick]`, with their amounts."""
        return self.spec.named_events(self.all_events[tick - 1])

    @property
    def states(self) -> State:
        return self.all_states[: self.ticks + 1]

    @property
    def actions(self) -> Array:
        return self.all_actions[: self.ticks]

    @property
    def events(self) -> Array:
        return self.all_events[: self.ticks]

    @property
    def reward_terms(self) -> Array:
        return self.all_reward_terms[: self.ticks]
