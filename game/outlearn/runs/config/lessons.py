"""Environment parameters. Each is a list of lessons, and each lesson has a sampler."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, PrivateAttr, model_validator

from outlearn.errors import UserError, unknown
from outlearn.runs.config.document import Document
from outlearn.runs.config.fields import Amount, Label, Mistakes, Section, Whole, validated
from outlearn.sim.spec import Array, Parameter

GAUSSIAN_REACH = 2.0  # standard deviations, within which a value counts as practised

Interval = tuple[float, float]


class Sampler(Section):
    IGNORED = ("seed",)  # the run's seed drives every sampler
    TYPE: ClassVar[str]
    _limits: tuple[float, float] = PrivateAttr((-np.inf, np.inf))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """`count` values, clipped to the parameter's range."""
        return np.clip(self._draw(rng, count), *self._limits)

    def confine(self, parameter: Parameter) -> None:
        for value in self._stated_values():
            parameter.check(value)
        self._limits = (parameter.low, parameter.high)

    @property
    def typical(self) -> float:
        """One value that stands for them all, and that could be drawn."""
        return float(np.mean(self._stated_values()))

    @property
    def span(self) -> Interval:
        """The lowest and the highest of the values that it draws."""
        lows, highs = zip(*self._intervals(), strict=True)
        return max(min(lows), self._limits[0]), min(max(highs), self._limits[1])

    def covers(self, value: float) -> bool:
        return any(low <= value <= high for low, high in self._intervals())

    def _intervals(self) -> list[Interval]:
        stated = self._stated_values()
        return [(min(stated), max(stated))]

    def to_document(self) -> Document | float:
        return {"sampler_type": self.TYPE, "sampler_parameters": self.model_dump(mode="json")}

    @abstractmethod
    def _draw(self, rng: np.random.Generator, count: int) -> Array: ...

    @abstractmethod
    def _stated_values(self) -> list[float]: ...


class Constant(Sampler):
    TYPE = "constant"
    value: float = 0.0

    def to_document(self) -> float:
        return self.value

    def _draw(self, rng: np.random.Generator, count: int) -> Array:
        return np.full(count, self.value)

    def _stated_values(self) -> list[float]:
        return [self.value]


class Uniform(Sampler):
    TYPE = "uniform"
    min_value: float = 0.0
    max_value: float = 1.0

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min_value > self.max_value:
            raise UserError("min_value is above max_value. Swap them")
        return self

    def _draw(self, rng: np.random.Generator, count: int) -> Array:
        return rng.uniform(self.min_value, self.max_value, count)

    def _stated_values(self) -> list[float]:
        return [self.min_value, self.max_value]


class Gaussian(Sampler):
    TYPE = "gaussian"
    mean: float = 1.0
    st_dev: Amount = 1.0

    def _draw(self, rng: np.random.Generator, count: int) -> Array:
        return rng.normal(self.mean, self.st_dev, count)

    def _stated_values(self) -> list[float]:
        return [self.mean]

    def _intervals(self) -> list[Interval]:
        reach = GAUSSIAN_REACH * self.st_dev
        return [(self.mean - reach, self.mean + reach)]


class MultiRangeUniform(Sampler):
    TYPE = "multirangeuniform"
    intervals: Annotated[list[tuple[float, float]], Field(min_length=1)]

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if any(low > high for low, high in self.intervals):
            raise UserError("One of the intervals begins above its end. Write each as [low, high]")
        return self

    @property
    def typical(self) -> float:
        return sum(max(self.intervals, key=lambda interval: interval[1] - interval[0])) / 2

    def _draw(self, rng: np.random.Generator, count: int) -> Array:
        low, high = np.transpose(self.intervals)
        widths = high - low
        chosen = rng.choice(len(low), count, p=widths / widths.sum() if widths.any() else None)
        return rng.uniform(low[chosen], high[chosen])

    def _stated_values(self) -> list[float]:
        return [bound for interval in self.intervals for bound in interval]

    def _intervals(self) -> list[Interval]:
        return self.intervals


_SAMPLERS = {sampler.TYPE: sampler for sampler in (Constant, Uniform, Gaussian, MultiRangeUniform)}


class CompletionCriteria(Section):
    IGNORED = ("behavior",)  # a run has only one
    measure: Literal["reward", "progress", "success"] = "reward"
    threshold: float = 0.0
    min_lesson_length: Whole = 0  # in episodes
    signal_smoothing: bool = True
    require_reset: bool = False

    @model_validator(mode="after")
    def _check_threshold(self) -> Self:
        if self.measure != "reward" and not 0 <= self.threshold <= 1:
            raise UserError(f"The threshold of {self.measure} must be from 0 to 1, not {self.threshold:g}")
        return self


class Lesson(Section):
    name: str
    sampler: Sampler
    completion_criteria: CompletionCriteria | None = None  # None on the last lesson, and only there


class _WrittenSampler(Section):
    sampler_type: str
    sampler_parameters: Document


class _WrittenLesson(Section):
    name: Label = ""
    value: Any
    completion_criteria: CompletionCriteria | None = None


class _WrittenCurriculum(Section):
    curriculum: Annotated[list[_WrittenLesson], Field(min_length=1)]


def constant_lessons(name: str, value: float) -> list[Lesson]:
    return [Lesson(name=name, sampler=Constant(value=value))]


def read_lessons(parameter: Parameter, written: Any) -> list[Lesson]:
    """From a number, a sampler or a curriculum."""
    where = f"environment_parameters.{parameter.name}"
    if not isinstance(written, dict) or any(key.startswith("sampler") for key in written):
        return [Lesson(name=parameter.name, sampler=_read_sampler(parameter, written, where))]
    steps = validated(_WrittenCurriculum, written, where).curriculum
    lessons, mistakes = [], Mistakes()
    for index, step in enumerate(steps):
        here = f"{where}.curriculum.{index}"
        criteria = None if step is steps[-1] else step.completion_criteria
        if criteria is None and step is not steps[-1]:
            mistakes.add(f"{here} has no completion_criteria. Every lesson but the last needs them.")
        with mistakes.collecting():
            sampler = _read_sampler(parameter, step.value, f"{here}.value")
            name = step.name or f"Lesson{index}"
            lessons.append(Lesson(name=name, sampler=sampler, completion_criteria=criteria))
    mistakes.raise_any()
    return lessons


def write_lessons(lessons: list[Lesson]) -> Document | float:
    if len(lessons) == 1:
        return lessons[0].sampler.to_document()
    curriculum = [
        lesson.model_dump(exclude={"sampler"}, exclude_none=True) | {"value": lesson.sampler.to_document()}
        for lesson in lessons
    ]
    return {"curriculum": curriculum}


def _read_sampler(parameter: Parameter, written: Any, where: str) -> Sampler:
    sampler: Sampler
    if isinstance(written, dict):
        parts = validated(_WrittenSampler, written, where)
        if parts.sampler_type not in _SAMPLERS:
            raise UserError(f"{where}: {unknown('sampler_type', parts.sampler_type, _SAMPLERS)}")
        kind = _SAMPLERS[parts.sampler_type]
        sampler = validated(kind, parts.sampler_parameters, f"{where}.sampler_parameters")
    else:
        sampler = validated(Constant, {"value": written}, where.removesuffix(".value"))
    sampler.confine(parameter)
    return sampler
