"""Training configs: ML-Agents' YAML with an `outlearn:` block, read without torch."""

from outlearn.store.config.lessons import CompletionCriteria, Lesson, Sampler, constant_lessons
from outlearn.store.config.loading import load_config, recipe_names, stage_recipes
from outlearn.store.config.resolved import TrainingConfig
from outlearn.store.config.sections import METHODS, Behavior, Goal, OutlearnSettings, PpoSettings, SacSettings

__all__ = [
    "METHODS",
    "Behavior",
    "CompletionCriteria",
    "Goal",
    "Lesson",
    "OutlearnSettings",
    "PpoSettings",
    "SacSettings",
    "Sampler",
    "TrainingConfig",
    "constant_lessons",
    "load_config",
    "recipe_names",
    "stage_recipes",
]
