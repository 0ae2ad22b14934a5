"""Which lesson each environment parameter is in, and when it moves on."""

from collections import Counter, deque
from statistics import fmean

import numpy as np

from outlearn.runs.config import Lesson, TrainingConfig
from outlearn.sim import Array

DEFAULT_COHORT = 100  # episodes in a measure of success, where min_lesson_length gives no number
NEW_REWARD_SHARE = 0.75


class LessonSequence:
    """One parameter's lessons."""

    def __init__(self, lessons: list[Lesson], returns_kept: int) -> None:
        self.lessons = lessons
        self.returns: deque[float] = deque(maxlen=returns_kept)
        self._smoothed_reward = 0.0
        self.enter(0, first_serial=0)

    def enter(self, index: int, first_serial: int) -> None:
        self.index = index
        self.lesson = self.lessons[index]
        criteria = self.lesson.completion_criteria
        self._cohort_size = (criteria and criteria.min_lesson_length) or DEFAULT_COHORT
        self._first_serial = first_serial
        self._cohort_successes: Counter[int] = Counter()
        self.returns.clear()

    def record(self, serials: Array, returns: Array, successes: Array) -> None:
        if self.lesson.completion_criteria:
            self.returns.extend(returns.tolist())
            own = serials[successes & (serials >= self._first_serial)] - self._first_serial
            self._cohort_successes.update((own // self._cohort_size).tolist())

    def is_passed(self, progress: float) -> bool:
        criteria = self.lesson.completion_criteria
        if criteria is None or len(self.returns) < criteria.min_lesson_length:
            return False
        if criteria.measure == "progress":
            return progress > criteria.threshold
        if criteria.measure == "success":
            # Short episodes end first, so those that have ended are a biased sample. Episodes are
            # counted in cohorts by when they began instead, and one still running has not succeeded.
            return max(self._cohort_successes.values(), default=0) / self._cohort_size > criteria.threshold
        if not self.returns:
            return False
        reward = fmean(self.returns)
        if criteria.signal_smoothing:
            self._smoothed_reward += NEW_REWARD_SHARE * (reward - self._smoothed_reward)
            reward = self._smoothed_reward
        return reward > criteria.threshold


class Curriculum:
    def __init__(self, config: TrainingConfig) -> None:
        parameters = config.environment_parameters
        criteria = [lesson.completion_criteria for lessons in parameters.values() for lesson in lessons]
        # As in ML-Agents, every reward lesson averages as many returns as the longest lesson asks for.
        returns_kept = max([1, *(each.min_lesson_length for each in criteria if each)])
        self._sequences = {
            name: LessonSequence(lessons, returns_kept) for name, lessons in parameters.items()
        }
        self._varying = {name: sequence for name, sequence in self._sequences.items() if config.varies(name)}
        self._episodes_begun = 0

    @property
    def lessons(self) -> dict[str, int]:
        """The present lesson of each parameter that has several."""
        return {
            name: sequence.index for name, sequence in self._sequences.items() if len(sequence.lessons) > 1
        }

    def go_to(self, lessons: dict[str, int]) -> None:
        """Where the config no longer has a lesson, its last one stands in."""
        for name in lessons.keys() & self._sequences.keys():
            sequence = self._sequences[name]
            sequence.enter(min(lessons[name], len(sequence.lessons) - 1), self._episodes_begun)

    def begin(self, rng: np.random.Generator, count: int, fresh: bool) -> tuple[Array, dict[str, Array]]:
        """Serial numbers and parameters for new episodes. Only a `fresh` world needs the constants."""
        self._episodes_begun += count
        sequences = self._sequences if fresh else self._varying
        parameters = {name: sequence.lesson.sampler.draw(rng, count) for name, sequence in sequences.items()}
        return np.arange(self._episodes_begun - count, self._episodes_begun), parameters

    def record(self, serials: Array, returns: Array, successes: Array) -> None:
        for sequence in self._varying.values():
            sequence.record(serials, returns, successes)

    def review(self, progress: float) -> bool:
        """Move on from each lesson that is passed. Returns whether one of them asks for a reset."""
        passed = [sequence for sequence in self._varying.values() if sequence.is_passed(progress)]
        criteria = [sequence.lesson.completion_criteria for sequence in passed]
        for sequence in passed:
            sequence.enter(sequence.index + 1, self._episodes_begun)
        if passed:
            for sequence in self._varying.values():
                sequence.returns.clear()
        return any(each and each.require_reset for each in criteria)
