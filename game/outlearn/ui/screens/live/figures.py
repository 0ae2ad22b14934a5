"""The large numbers that say where a run stands."""

from outlearn.runs.config import TrainingConfig
from outlearn.runs.process import Trainer
from outlearn.ui.screens.live import curves

FIGURES_HEIGHT = 62


def live_figures(config: TrainingConfig, trainer: Trainer) -> list[tuple[str, str]]:
    last = trainer.points[-1] if trainer.points else None
    test = trainer.best or next((p.evaluation for p in reversed(trainer.points) if p.evaluation), None)
    figures = [
        ("Success in tests", f"{test.success_rate:.0%}" if test else "–"),
        ("Steps", curves.amount(last.steps) if last else "–"),
    ]
    curricula = [(name, each) for name, each in config.environment_parameters.items() if len(each) > 1]
    for name, lessons in curricula[:1]:
        index = trainer.lessons.get(name, 0)
        figures.append((f"Lesson {index + 1} of {len(lessons)}", lessons[index].name))
    if trainer.ending:
        return [*figures, ("Trained for", curves.duration(trainer.seconds))]
    left = trainer.seconds_left
    clock = "–" if left is None else "{}:{:02}".format(*divmod(round(left), 60))
    return [*figures, ("Time left, at most" if config.outlearn.goal.is_set else "Time left", clock)]
