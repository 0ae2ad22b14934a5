"""A config with every default filled in, checked against one stage."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from outlearn.errors import UserError, unknown_names
from outlearn.levels import Stage, with_sensing
from outlearn.players import yardsticks
from outlearn.players.card import MAX_SETTINGS_CHARACTERS, Network
from outlearn.players.origin import Lineage, Origin
from outlearn.runs.config.combinations import aid_mistakes, method_mistakes, seat_mistakes, trainer_type_of
from outlearn.runs.config.document import Document, merged, without_nulls
from outlearn.runs.config.fields import Mistakes, validated
from outlearn.runs.config.lessons import (
    Constant,
    Lesson,
    Sampler,
    constant_lessons,
    read_lessons,
    write_lessons,
)
from outlearn.runs.config.sections import (
    MAX_ARENAS,
    MAX_BUFFER_SIZE,
    Behavior,
    Memory,
    OutlearnSettings,
    SelfPlay,
)
from outlearn.sim import Array
from outlearn.sim.spec import REWARD_PREFIX, Parameter

OFF_POLICY_ARENAS = 16
USUAL_HEADS = 2  # for a list with no known keys
EVALUATIONS_PER_RUN = 50  # unless the config gives an interval
CONTINUOUS_KEYS = ("action_range", "initial_std", "entropy_over_axes")
PATH_KEYS = ("init_path", "behavioral_cloning.demo_path", "reward_signals.gail.demo_path")
DUEL_KEYS = ("opponents", "opponent_share", "test_opponents")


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
        if "gail" in self.behavior.reward_signals.learned and not self.outlearn.demos:
            return "gail"
        if self.self_play and not self.outlearn.demos:
            return "self-play"
        return "ppo with demonstrations" if self.outlearn.demos and method == "ppo" else method

    @property
    def fixed_opponents(self) -> list[str]:
        return self.outlearn.opponents if self.outlearn.opponent_share else []

    @property
    def self_play(self) -> SelfPlay | None:
        """None if it never meets itself. With no such block it meets only its present self, as in Unity."""
        settings = self.outlearn
        is_all_fixed = settings.opponents and settings.opponent_share == 1
        if not self.stage.spec.is_duel or settings.method != "ppo" or is_all_fixed:
            return None
        return self.behavior.self_play or SelfPlay(play_against_latest_model_ratio=1, window=1)

    @property
    def test_opponents(self) -> list[str]:
        """The fixed pool against which a duel's best model is chosen."""
        settings = self.outlearn
        if settings.test_opponents or settings.opponents or not self.stage.spec.is_duel:
            return settings.test_opponents or settings.opponents
        return yardsticks(self.stage)

    @property
    def layers(self) -> list[int]:
        network = self.behavior.network_settings
        return self.outlearn.layers or [network.hidden_units] * network.num_layers

    @property
    def network(self) -> Network:
        """A setting that has no effect on this stage or trainer keeps its default."""
        spec, trainer_type = self.stage.spec, self.behavior.trainer_type
        is_scaled = trainer_type == "ppo" and not spec.branches
        heads, memory = self.attention_heads, self.behavior.memory
        return Network(
            trainer_type=trainer_type,
            layers=self.layers,
            activation=self.outlearn.activation,
            normalize=self.behavior.network_settings.normalize,
            attention_signs=self.outlearn.attention_signs if spec.item_set and not heads else "all",
            attention_heads=heads,
            memory_size=memory.memory_size if memory else 0,
            action_range=self.outlearn.action_range if is_scaled else 1,
            scaled_value=self.outlearn.scaled_value and trainer_type == "ppo",
        )

    @property
    def attention_heads(self) -> int:
        given = self.outlearn.attention_heads
        return (USUAL_HEADS if self.stage.spec.lists else 0) if given is None else given

    @property
    def initial_std(self) -> float:
        return self.outlearn.initial_std or 1 / self.outlearn.action_range

    @property
    def arenas(self) -> int:
        if self.outlearn.arenas:
            return self.outlearn.arenas
        if self.behavior.trainer_type != "ppo":
            return OFF_POLICY_ARENAS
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
    def uses_demonstrations(self) -> bool:
        uses_gail = "gail" in self.behavior.reward_signals.learned
        return self.outlearn.demos or self.outlearn.method == "clone" or uses_gail

    @property
    def reads_files(self) -> bool:
        return bool(self.behavior.init_path or self.outlearn.opponents) or self.uses_demonstrations

    @property
    def evaluation_interval(self) -> int:
        return self.outlearn.evaluation_interval or max(self.behavior.max_steps // EVALUATIONS_PER_RUN, 1)

    @property
    def evaluation_parameters(self) -> dict[str, float]:
        """One value for each parameter of the last lessons: the stage's own if it is among those drawn."""
        values = {}
        for name, sampler in self._tested_samplers.items():
            default = self.stage.spec.parameters[name].default
            values[name] = default if sampler.covers(default) else sampler.typical
        return values

    def draw_evaluation_parameters(self, rng: np.random.Generator, episodes: int) -> dict[str, Array]:
        """A value for each episode, from the whole range of each last lesson."""
        return {name: sampler.draw(rng, episodes) for name, sampler in self._tested_samplers.items()}

    @property
    def _tested_samplers(self) -> dict[str, Sampler]:
        return {
            name: lessons[-1].sampler
            for name, lessons in self.environment_parameters.items()
            if not self.stage.spec.parameters[name].training_only
        }

    def practises(self, physics: Mapping[str, float]) -> bool:
        """Whether a lesson plays with this changed physics, such as a recording's."""
        settings = self.stage.spec.physics
        return all(self._plays(setting, physics.get(setting.name, setting.default)) for setting in settings)

    def _plays(self, setting: Parameter, value: float) -> bool:
        lessons = self.environment_parameters.get(setting.name)
        if lessons is None:
            return value == setting.default
        return any(lesson.sampler.covers(value) for lesson in lessons)

    @property
    def reward_weights(self) -> dict[str, float]:
        """By event, in the last lesson."""
        values = self.evaluation_parameters
        return {e.name: values.get(REWARD_PREFIX + e.name, e.weight) for e in self.stage.spec.events}

    def origin(self, lineage: Lineage) -> Origin:
        spec, values = self.stage.spec, self.evaluation_parameters
        spans = {name: sampler.span for name, sampler in self._tested_samplers.items()}
        return Origin(
            physics=spec.changed_physics(values),
            physics_ranges={
                name: (low, high)
                for name, (low, high) in spans.items()
                if low < high and not name.startswith(REWARD_PREFIX)
            },
            reward_weights=self.reward_weights,
            lineage=lineage,
        )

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

    def with_network(self, network: Network) -> "TrainingConfig":
        settings = self.behavior.network_settings
        memory = (settings.memory or Memory()).model_copy(update={"memory_size": network.memory_size})
        settings = settings.model_copy(
            update={"normalize": network.normalize, "memory": memory if network.memory_size else None}
        )
        own = network.model_dump(exclude={"trainer_type", "normalize", "memory_size"})
        return self.with_behavior(network_settings=settings).with_outlearn(**own)

    def with_note(self, note: str) -> "TrainingConfig":
        return replace(self, notes=(*self.notes, note))

    def flat_settings(self) -> dict[str, Any]:
        """Every setting under a dotted name, for comparing."""
        document = self.with_every_parameter().to_document()
        behavior = document.pop("behaviors")[self.behavior_name]
        return dict(_flattened(behavior | document))

    def card_settings(self) -> dict[str, Any]:
        """What a model's card says of how it was trained. It travels, so it names no folder."""
        settings = self.flat_settings()
        for key in settings.keys() & PATH_KEYS:
            settings[key] = Path(settings[key]).name
        for key in settings.keys() & {"outlearn.opponents", "outlearn.test_opponents"}:
            settings[key] = [Path(model).name for model in settings[key]]
        settings.pop("outlearn.description")
        return settings if len(json.dumps(settings)) <= MAX_SETTINGS_CHARACTERS else {}

    def with_every_parameter(self) -> "TrainingConfig":
        """The same, with the stage's defaults spelt out."""
        defaults = {name: constant_lessons(name, p.default) for name, p in self.stage.spec.parameters.items()}
        return replace(self, environment_parameters=defaults | self.environment_parameters)

    def to_document(self) -> Document:
        """Each size is said only once, in ML-Agents' keys if it can be, so that editing it has effect."""
        behavior = self.behavior.model_dump(exclude_none=True)
        left_out = {"stages", "layers", "arenas"}
        if self.stage.spec.branches or self.behavior.trainer_type == "sac":
            left_out.update(CONTINUOUS_KEYS)
        if not self.stage.spec.item_set:
            left_out.add("initial_query")
        if not self.stage.spec.all_lists:
            left_out.add("attention_heads")
        if not self.stage.spec.is_duel:
            left_out.update(DUEL_KEYS)
        spelt_out = self.outlearn.model_copy(
            update={"initial_std": self.initial_std, "attention_heads": self.attention_heads}
        )
        outlearn = spelt_out.model_dump(exclude_none=True, exclude=left_out)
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

    def to_yaml(self, ascii_only: bool = False) -> str:
        return yaml.safe_dump(self.to_document(), sort_keys=False, allow_unicode=not ascii_only)


def _flattened(section: Document, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if key == "curriculum":
            value = {str(index): lesson for index, lesson in enumerate(value)}
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def resolve(
    stage: Stage, recipe: str, name: str, parts: Document, notes: list[str], mistakes: Mistakes
) -> TrainingConfig:
    """`parts` has one `behavior`, the `environment_parameters` and the `outlearn` block.

    `mistakes` holds those found so far, which are raised with the rest.
    """
    parts = without_nulls(parts)
    trainer_type = trainer_type_of(parts["behavior"].get("trainer_type"))
    block = merged({"method": trainer_type}, parts["outlearn"])
    behavior = None
    with mistakes.collecting():
        behavior = validated(Behavior, parts["behavior"], f"behaviors.{name}")
    with mistakes.collecting():
        outlearn = validated(OutlearnSettings, block, "outlearn")
        if "behavioral_cloning" in parts["behavior"]:
            outlearn = outlearn.model_copy(update={"demos": True})
        if outlearn.cloning.most_episodes == 0:
            outlearn = outlearn.model_copy(update={"demos": False})
        mistakes.found += method_mistakes(stage, trainer_type, outlearn)
        if behavior:
            mistakes.found += aid_mistakes(behavior, outlearn)
        if outlearn.sensing:
            stage = with_sensing(stage, outlearn.sensing)
    mistakes.found += seat_mistakes(stage, parts["behavior"], block)
    lessons = _read_parameters(stage, parts["environment_parameters"], mistakes)
    mistakes.raise_any()
    assert behavior
    config = TrainingConfig(stage, recipe, name, behavior, lessons, outlearn, tuple(notes))
    return _with_checked_rollout(config)


def _read_parameters(stage: Stage, written: Document, mistakes: Mistakes) -> dict[str, list[Lesson]]:
    known = stage.spec.parameters
    if strangers := [name for name in written if name not in known]:
        mistakes.add(unknown_names("environment parameter", strangers, known))
    lessons = {}
    for name in written:
        if name in known:
            with mistakes.collecting():
                lessons[name] = read_lessons(known[name], written[name])
    return lessons


def _with_checked_rollout(config: TrainingConfig) -> TrainingConfig:
    behavior = config.behavior
    if behavior.trainer_type != "ppo":
        return config
    if not 2 <= config.arenas * config.rollout_steps <= MAX_BUFFER_SIZE:
        raise UserError(f"arenas × time_horizon must be from 2 to {MAX_BUFFER_SIZE:,}. Change one of them.")
    gives_both = config.outlearn.arenas and "time_horizon" in behavior.model_fields_set
    if gives_both and config.rollout_steps != behavior.time_horizon:
        return config.with_note(
            f"time_horizon is {config.rollout_steps}, which is buffer_size divided by outlearn.arenas."
        )
    return config
