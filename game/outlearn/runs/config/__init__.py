"""Training configs: ML-Agents' YAML with an `outlearn:` block, read without torch."""

from outlearn.runs.config.lessons import CompletionCriteria, Lesson, Sampler, constant_lessons
from outlearn.runs.config.loading import load_config, recipe_names, stage_recipes
from outlearn.runs.config.resolved import TrainingConfig
from outlearn.runs.config.sections import METHODS, Behavior, Goal, OutlearnSettings, PpoSettings, SacSettings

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
