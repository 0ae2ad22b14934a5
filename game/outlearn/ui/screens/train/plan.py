"""The Train screen's first panel: stage, method and limits."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from outlearn.levels import SHIPPED_LEVELS, find_level
from outlearn.runs.config import TrainingConfig
from outlearn.runs.config.sections import OFF_POLICY
from outlearn.runs.folders import MAX_ID_LENGTH, unused_run
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.live.curves import duration
from outlearn.ui.screens.train.form import BUDGET_SECONDS, METHODS, Form
from outlearn.ui.widgets import Button, Choice, TextField, Toggle, Widget
from outlearn.ui.words import name_words

ROWS, SIMPLE_ROWS = 8, 5


class PlanHost(Protocol):
    """What the panel needs of its screen."""

    form: Form

    def add_explained(self, widget: Widget, explanation: str) -> None: ...
    def choose(self, **changes: Any) -> None: ...
    def record(self) -> None: ...
    def start(self) -> None: ...


class PlanPanel:
    """Adds its controls to `screen`, from the top of `room` down."""

    def __init__(self, screen: PlanHost, room: Rect, config: TrainingConfig, obstacle: str) -> None:
        form = screen.form
        self._screen, self._form = screen, form
        has_every_row = form.has_opponent and _has_curriculum(config) and config.outlearn.goal.is_set
        count = ROWS + has_every_row if form.is_full else SIMPLE_ROWS + form.has_opponent
        self._rows = iter(room.rows(count))
        self._add_stage()
        self._add_method(obstacle)
        if form.has_opponent:
            self._add_opponent()
        self._add_limits(config)

    def _add_stage(self) -> None:
        def choose(stage_id: str) -> None:
            self._form.choose_stage(stage_id)
            self._screen.choose()

        stage, first_stage = self._form.stage, self._form.first_stage
        level = find_level(stage.level)
        ids = dict.fromkeys(f"{level.name}/{name}" for name in level.stage_names)
        levels = [*SHIPPED_LEVELS, *([first_stage.level] if first_stage.is_simple else [])]
        if first_stage.level == level.name:
            ids[first_stage.id] = None
        self._choice("Level", levels, level.name, choose, lambda _: level.title, level.blurb)
        self._choice("Stage", ids, stage.id, choose, lambda _: stage.title, stage.goal)

    def _add_method(self, obstacle: str) -> None:
        form = self._form
        title, explanation = METHODS[form.method]
        self._field("Method", "method", form.methods, title, obstacle or explanation)
        if form.method == "continue":
            title = form.parent.id if form.parent else "none yet"
            self._field("Agent", "parent", form.parents, title, "The agent to start from. It stays as it is.")
        elif form.needs_demonstrations:
            count, successes = form.count_demonstrations()
            button = Button(next(self._rows), f"Record a round ({count} so far)", self._screen.record)
            copied = "With no success, it copies your failures."
            if successes:
                copied = f"It copies your successes with this physics, {successes} so far."
            self._screen.add_explained(button, f"{copied} Five good rounds are a fair start.")
        elif form.method == "ppo" and (form.recipe or (form.is_full and len(form.recipes) > 1)):
            title = Path(form.recipe).stem.replace("-", " ") if form.recipe else "standard"
            self._field("Recipe", "recipe", form.recipes, title, form.recipes[form.recipe])

    def _add_opponent(self) -> None:
        def describe(model: str | None) -> str:
            return "itself" if model is None else name_words(model)

        form = self._form
        explanation = (
            "Against itself, it always has a fair match. Against one other, it learns that one's weak spots."
        )
        change = partial(setattr, form, "opponent")
        self._choice("Opponent", form.opponents, form.opponent, change, describe, explanation)

    def _add_limits(self, config: TrainingConfig) -> None:
        screen, form = self._screen, self._form
        if form.practises:  # copying is over in a moment
            explanation = "The longest that it may train. You can stop sooner, and resume later."
            change = partial(setattr, form, "seconds")
            self._choice("Time budget", BUDGET_SECONDS, form.seconds, change, duration, explanation)
        if not form.is_full:
            return
        if _has_curriculum(config):
            explanation = (
                "Easy lessons first, and harder ones as it improves. Off, it starts on the last lesson."
            )
            self._toggle("Curriculum", "curriculum", explanation)
        if config.outlearn.goal.is_set:
            self._toggle(
                "Stop at the goal", "stops_at_goal", f"End early, once a test shows {_goal_words(config)}."
            )
        name = TextField(next(self._rows), "Name", form.name, partial(setattr, form, "name"))
        name.on_submit = lambda _: screen.start()
        name.placeholder, name.max_length = unused_run(form.stage.id).id, MAX_ID_LENGTH
        screen.add_explained(name, "What it is called in My agents and in races.")

    def _choice(
        self,
        label: str,
        options: Iterable[Any],
        value: Any,
        change: Callable[[Any], object],
        describe: Callable[[Any], str],
        explanation: str,
    ) -> None:
        choice = Choice(next(self._rows), label, list(options), value, change, describe)
        choice.enabled = len(choice.options) > 1
        self._screen.add_explained(choice, explanation)

    def _field(self, label: str, field: str, options: Iterable[Any], title: str, explanation: str) -> None:
        """A choice of where the settings come from, so changing it puts the sliders back."""

        def change(value: object) -> None:
            self._screen.choose(**{field: value}, values={})

        self._choice(label, options, getattr(self._form, field), change, lambda _: title, explanation)

    def _toggle(self, label: str, field: str, explanation: str) -> None:
        toggle = Toggle(
            next(self._rows), label, getattr(self._form, field), partial(setattr, self._form, field)
        )
        self._screen.add_explained(toggle, explanation)


def _has_curriculum(config: TrainingConfig) -> bool:
    has_lessons = any(len(lessons) > 1 for lessons in config.environment_parameters.values())
    return has_lessons and config.outlearn.method in ("ppo", *OFF_POLICY)


def _goal_words(config: TrainingConfig) -> str:
    goal, score = config.outlearn.goal, config.stage.spec.score
    parts = []
    if goal.success_rate is not None:
        parts.append(f"{100 * goal.success_rate:g}% success")
    if goal.mean_reward is not None:
        parts.append(f"a reward of {goal.mean_reward:g}")
    if goal.mean_score is not None:
        parts.append(f"a score of {score.format(goal.mean_score)}")
    return " and ".join(parts)
