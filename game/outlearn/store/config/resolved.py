"""A config with every default filled in, checked against one stage."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import yaml

from outlearn.errors import UserError
from outlearn.levels import Stage, find_stage
from outlearn.store.config.document import Document, merged, without_nulls
from outlearn.store.config.fields import validated
from outlearn.store.config.lessons import Constant, Lesson, constant_lessons, read_lessons, write_lessons
from outlearn.store.config.sections import MAX_ARENAS, MAX_BUFFER_SIZE, Behavior, OutlearnSettings

SAC_ARENAS = 16
EVALUATIONS_PER_RUN = 50  # unless the config gives an interval


@dataclass(frozen=True)
class TrainingConfig:
    stage: Stage  # the one to train on, with the config's sensing
    recipe: str  # the name of the recipe or file that it came from
    behavior_name: str
    behavior: Behavior
    environment_parameters: dict[str, list[Lesson]]
    outlearn: OutlearnSettings
    notes: tuple[str, ...] = ()  # about settings that were ignored

    @property
    def method_name(self) -> str:
        method = self.outlearn.method
        return "ppo with demonstrations" if self.outlearn.demos and method == "ppo" else method

    @property
    def layers(self) -> list[int]:
        network = self.behavior.network_settings
        return self.outlearn.layers or [network.hidden_units] * network.num_layers

    @property
    def arenas(self) -> int:
        if self.outlearn.arenas:
            return self.outlearn.arenas
        if self.behavior.trainer_type == "sac":
            return SAC_ARENAS
        filling_the_buffer = round(self.behavior.hyperparameters.buffer_size / self.behavior.time_horizon)
        return min(max(filling_the_buffer, 1), MAX_ARENAS)

    @property
    def rollout_steps(self) -> int:
        """Decisions in each arena between two PPO updates."""
        behavior = self.behavior
        if "buffer_size" not in behavior.hyperparameters.model_fields_set and self.outlearn.arenas:
            return behavior.time_horizon
        return max(round(behavior.hyperparameters.buffer_size / self.arenas), 1)

    @property
    def evaluation_interval(self) -> int:
        return self.outlearn.evaluation_interval or max(self.behavior.max_steps // EVALUATIONS_PER_RUN, 1)

    @property
    def evaluation_parameters(self) -> dict[str, float]:
        """Each parameter as in its last lesson, without those that only shape practice."""
        return {
            name: lessons[-1].sampler.typical
            for name, lessons in self.environment_parameters.items()
            if not self.stage.spec.parameters[name].training_only
        }

    def varies(self, parameter: str) -> bool:
        lessons = self.environment_parameters.get(parameter, [])
        return len(lessons) > 1 or any(not isinstance(lesson.sampler, Constant) for lesson in lessons)

    def share_done(self, steps: int, seconds: float, first_steps: int = 0) -> float:
        """How near the nearer limit is, from 0 to 1, in a sitting that began at `first_steps`."""
        time_share = seconds / self.outlearn.max_seconds if self.outlearn.max_seconds else 0.0
        steps_share = (steps - first_steps) / max(self.behavior.max_steps - first_steps, 1)
        return min(max(steps_share, time_share), 1.0)

    def lesson_labels(self, reached: Mapping[str, int]) -> list[str]:
        """Such as `lesson 3/10`. With several curricula, each goes by its parameter's name."""
        return [
            f"{name if len(reached) > 1 else 'lesson'} {reached[name] + 1}/{len(lessons)}"
            for name, lessons in self.environment_parameters.items()
            if len(lessons) > 1 and name in reached
        ]

    def with_behavior(self, **changes: Any) -> "TrainingConfig":
        return replace(self, behavior=self.behavior.model_copy(update=changes))

    def with_outlearn(self, **changes: Any) -> "TrainingConfig":
        return replace(self, outlearn=self.outlearn.model_copy(update=changes))

    def flat_settings(self) -> dict[str, Any]:
        """Every setting under a dotted name, for comparing."""
        document = self.with_every_parameter().to_document()
        behavior = document.pop("behaviors")[self.behavior_name]
        return dict(_flattened(behavior | document))

    def with_every_parameter(self) -> "TrainingConfig":
        """The same, with the stage's defaults spelt out."""
        defaults = {name: constant_lessons(name, p.default) for name, p in self.stage.spec.parameters.items()}
        return replace(self, environment_parameters=defaults | self.environment_parameters)

    def to_document(self) -> Document:
        """Each size is said only once, in ML-Agents' keys if it can be, so that editing it has effect."""
        behavior = self.behavior.model_dump(exclude_none=True)
        outlearn = self.outlearn.model_dump(exclude_none=True, exclude={"stages", "layers", "arenas"})
        outlearn["evaluation_interval"] = self.evaluation_interval
        if self.behavior.trainer_type == "ppo":
            behavior["time_horizon"] = self.rollout_steps
            behavior["hyperparameters"]["buffer_size"] = self.arenas * self.rollout_steps
        else:
            outlearn["arenas"] = self.arenas
        network = behavior["network_settings"]
        if len(set(self.layers)) == 1:
            network |= {"hidden_units": self.layers[0], "num_layers": len(self.layers)}
        else:
            del network["hidden_units"], network["num_layers"]
            outlearn["layers"] = self.layers
        parameters = {name: write_lessons(lessons) for name, lessons in self.environment_parameters.items()}
        return {
            "behaviors": {self.behavior_name: behavior},
            "environment_parameters": parameters,
            "outlearn": outlearn,
        }

    def to_yaml(self) -> str:
        return yaml.safe_dump(self.to_document(), sort_keys=False, allow_unicode=True)


def _flattened(section: Document, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if key == "curriculum":
            value = {str(index): lesson for index, lesson in enumerate(value)}
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def resolve(stage: Stage, recipe: str, name: str, parts: Document, notes: list[str]) -> TrainingConfig:
    """`parts` has one `behavior`, the `environment_parameters` and the `outlearn` block."""
    parts = without_nulls(parts)
    behavior = validated(Behavior, parts["behavior"], f"behaviors.{name}")
    outlearn = validated(
        OutlearnSettings, merged({"method": behavior.trainer_type}, parts["outlearn"]), "outlearn"
    )
    if (outlearn.method == "sac") != (behavior.trainer_type == "sac"):
        raise UserError(
            f"The method {outlearn.method} cannot use trainer_type {behavior.trainer_type}. Change one."
        )
    if behavior.behavioral_cloning:
        outlearn = outlearn.model_copy(update={"demos": True})
    if outlearn.demos and outlearn.method in ("sac", "self-imitate"):
        raise UserError(f"--demos and behavioral_cloning do not work with {outlearn.method}. Use PPO.")
    if outlearn.sensing:
        stage = find_stage(stage.id, **{**stage.options, "sensing": outlearn.sensing})
    if outlearn.method == "sac" and stage.spec.branches:
        raise UserError(
            f"SAC needs continuous actions, and {stage.id} has discrete ones. Use PPO, or the labyrinth."
        )
    lessons = {
        key: read_lessons(stage.spec.parameter(key), written)
        for key, written in parts["environment_parameters"].items()
    }
    config = TrainingConfig(stage, recipe, name, behavior, lessons, outlearn, tuple(notes))
    if behavior.trainer_type == "sac":
        return config
    if not 2 <= config.arenas * config.rollout_steps <= MAX_BUFFER_SIZE:
        raise UserError(f"arenas × time_horizon must be from 2 to {MAX_BUFFER_SIZE:,}. Change one of them.")
    if (
        outlearn.arenas
        and "time_horizon" in behavior.model_fields_set
        and config.rollout_steps != behavior.time_horizon
    ):
        note = f"time_horizon is {config.rollout_steps}, which is buffer_size divided by outlearn.arenas."
        return replace(config, notes=(*notes, note))
    return config
