"""Training configs: ML-Agents' YAML with an `outlearn:` block, read without torch."""

from outlearn.runs.config.lessons import Lesson, constant_lessons
from outlearn.runs.config.loading import load_config, stage_recipes
from outlearn.runs.config.resolved import TrainingConfig
from outlearn.runs.config.sections import Goal

__all__ = ["Goal", "Lesson", "TrainingConfig", "constant_lessons", "load_config", "stage_recipes"]
