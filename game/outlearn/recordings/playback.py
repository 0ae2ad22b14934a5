"""A recording brought to life: played back from its stored state, or simulated again to look for drift."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from outlearn.errors import UserError
from outlearn.levels import Stage, find_level, find_stage, level_names
from outlearn.levels.stage import FILE_LEVEL
from outlearn.recordings.archive import Obstacle, RecordingError, damaged, unplayable
from outlearn.recordings.format import Recording, as_stored, load_recording
from outlearn.sim import OUT_OF_TIME, Array, Attempt, Episode, Intervention, State, World
from outlearn.sim.actions import legal_actions
from outlearn.sim.outcome import words_in
from outlearn.sim.seats import Rule

# Relative to a number's size, or to 1 if it is smaller. Another computer may round the last bits otherwise.
DRIFT_TOLERANCE = 1e-4
ROUNDING_SHOVE = 1e-12, 1e-12  # more than any rounding, and less than any change of the rules


@dataclass(frozen=True)
class Drift:
    """Where today's simulation first parts from a recording."""

    tick: int
    field: str


@dataclass(frozen=True)
class Verification:
    status: Literal["ok", "drifted"] | Obstacle
    message: str


class Playback(Episode):
    """An episode that runs no physics: `world.state` is the stored state after `ticks` ticks.

    `options` replace the recorded stage's own, for example to sense the same episode in another way.
    """

    def __init__(self, recording: Recording, options: dict[str, Any] | None = None) -> None:
        self.recording = recording
        summary, setup = recording.summary, recording.setup
        self.seed = summary.seed
        self.length = summary.ticks
        self.opponent_name = summary.opponent
        # A simple level's options say what its states hold, so they cannot be replaced.
        keeps_own = options is None or summary.stage.startswith(f"{FILE_LEVEL}/")
        self.stage = recorded_stage(recording, (setup.options if keeps_own else options or {}) | setup.layout)
        self.spec = self.stage.spec
        try:
            self.all_actions = legal_actions(self.spec, recording.actions, self.length)
            if self.spec.is_duel:
                replies = recording.state_fields.get("other_action", np.zeros(1))[1:]
                self._replies = legal_actions(self.spec, replies, self.length)
        except UserError as error:
            raise self._misfit(error) from error
        self.parameters = self.spec.fitted(setup.parameters)
        self.world = self.stage.world(1)
        self.world.reset([self.seed], parameters=self.parameters)
        self.all_states = self._fit_states()
        self.all_events = self._fit_events()
        self.all_reward_terms = self.world.reward_terms(self.all_events.T).T
        self.seek(0)

    def seek(self, tick: int) -> None:
        self.ticks = min(max(tick, 0), self.length)
        self.world.state[0] = self.all_states[self.ticks]
        is_over = self.ticks == self.length
        self.outcome = (
            replace(self.recording.outcome, words=words_in(self.all_states[-1])) if is_over else None
        )

    def advance(self) -> None:
        self.seek(self.ticks + 1)

    def observations(self) -> Array:
        """What today's policies would have seen, in every state."""
        with self.distrusted():
            return self.world.observe(self.all_states)

    @contextmanager
    def distrusted(self) -> Iterator[None]:
        """For code that uses the states, which an edited file may fill with what no rule could produce."""
        try:
            yield
        except (IndexError, ValueError) as error:
            raise self._misfit(f"its states lie outside the level: {error}") from error

    def drift(self) -> Drift | None:
        """Run the recorded actions through today's physics, and compare each state."""
        attempt = self._simulate()
        if drift := self._first_difference(attempt.states, self.all_states):
            return drift
        then, now = self.recording.outcome, attempt.outcome
        if now and now.success == then.success and np.isclose(now.score, then.score, DRIFT_TOLERANCE):
            return None
        return Drift(attempt.ticks, "result")

    def is_rounding(self, drift: Drift) -> bool:
        """Whether the round is so unstable that a change in the last bits would show by then."""
        if drift.field == "result":
            return False
        nudged = self._first_difference(self._simulate(ROUNDING_SHOVE).states, self._simulate().states)
        return nudged is not None and nudged.tick <= drift.tick

    def _first_difference(self, simulated: State, stored: State) -> Drift | None:
        ticks, drifts = min(len(simulated), len(stored)), []
        for name in self._stored_fields():
            ours, theirs = as_stored(simulated[name][:ticks]), stored[name][:ticks]
            same = np.isclose(ours, theirs, DRIFT_TOLERANCE, DRIFT_TOLERANCE).reshape(ticks, -1).all(axis=1)
            if not same.all():
                drifts.append(Drift(int(same.argmin()), name))
        return min(drifts, key=lambda drift: drift.tick, default=None)

    def _misfit(self, cause: object) -> RecordingError:
        """What the level does not allow is damage only under the rules that it was recorded with."""
        same_rules = self.recording.summary.rules_version == self.spec.rules_version
        return (damaged if same_rules else unplayable)(self.recording.path, cause)

    def _simulate(self, first_shove: tuple[float, float] | None = None) -> Attempt:
        stage = self.stage
        if self.spec.is_duel:
            stage = stage.against(Rule(self.opponent_name, 1, self._recorded_reply))
        attempt = stage.attempt(self.seed, self.parameters)
        attempt.intervene(first_shove)
        due: dict[int, list[Intervention]] = defaultdict(list)
        for intervention in self.recording.setup.interventions:
            due[intervention.tick].append(intervention)
        for tick, action in enumerate(self.all_actions):
            for intervention in due[tick]:
                attempt.intervene(intervention.shove, **self.spec.fitted(intervention.parameters))
            attempt.tick(action)
        return attempt

    def _recorded_reply(self, world: World) -> Array:
        return self._replies[world.state["tick"]]

    def _stored_fields(self) -> list[str]:
        dtype = self.spec.state_dtype
        return [
            name
            for name, values in self.recording.state_fields.items()
            if name in (dtype.names or ()) and values.shape[1:] == dtype[name].shape
        ]

    def _fit_states(self) -> State:
        """A field that the recording lacks keeps the value with which the episode starts today."""
        states = np.repeat(self.world.state, self.length + 1)
        for name in self._stored_fields():
            states[name] = self.recording.state_fields[name]
        endings = {ending.name: ending for ending in self.spec.endings}
        states["tick"] = np.arange(len(states))
        states["ending"] = 0
        states["ending"][-1] = self.spec.ending_code(endings.get(self.recording.summary.cause, OUT_OF_TIME))
        return states

    def _fit_events(self) -> Array:
        events = np.zeros((self.length, len(self.spec.events)))
        for column, event in enumerate(self.spec.events):
            amounts = self.recording.events.get(event.name)
            if amounts is not None and amounts.ndim == 1:
                events[:, column] = amounts
        return events


def recorded_stage(recording: Recording, options: dict[str, Any]) -> Stage:
    level = recording.summary.stage.partition("/")[0]
    kind = find_level(level).stage_file if level in level_names() else None
    if kind and isinstance(options.get(kind.option), str):
        raise damaged(recording.path, f"it names a file instead of holding its {kind.noun}")
    if level == FILE_LEVEL and not options.get("description"):
        raise damaged(recording.path, "it does not describe its level")
    try:
        return find_stage(recording.summary.stage, **options)
    except (UserError, TypeError) as error:  # such as a newer release's stage or option
        raise unplayable(recording.path, error) from error


def find_obstacle(path: Path) -> RecordingError | None:
    """Why the file cannot be used, as `verify_recording` would say it, without the cost of a simulation."""
    try:
        _checked(path)
    except RecordingError as error:
        return error
    return None


def _checked(path: Path) -> Playback:
    playback = Playback(load_recording(path))
    playback.observations()
    return playback


def verify_recording(path: Path) -> Verification:
    try:
        playback = _checked(path)
    except RecordingError as error:
        return Verification(error.status, str(error))
    if playback.stage.is_simple:
        return Verification("ok", f"{path} is whole. It holds no code, so it was not simulated again.")
    drift = playback.drift()
    if drift is None:
        return Verification("ok", f"{path} repeats when it is simulated again.")
    then, now = playback.recording.summary.rules_version, playback.spec.rules_version
    if then == now and playback.is_rounding(drift):
        return Verification(
            "ok", f"{path} repeats up to tick {drift.tick}, by when another computer's rounding can show."
        )
    rules = "" if then == now else f" It was recorded under rules version {then}, and this is {now}."
    return Verification(
        "drifted",
        f"{path} drifts from a new simulation at tick {drift.tick} of {playback.length}, in {drift.field}."
        f"{rules} It still plays back and teaches from its stored state.",
    )
