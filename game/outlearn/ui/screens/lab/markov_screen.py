"""The Markov lab: one editable chain, to which rewards, actions and hiding are added in turn."""

from dataclasses import replace
from enum import Enum
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from arcade import key

from outlearn.lab.process import EXAMPLES, MOST_AMOUNT, MOST_DISCOUNT, STATE_COUNTS, Process, Sample
from outlearn.sim import markov
from outlearn.sim.markov import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import CONTENT, HEADER, Rect
from outlearn.ui.input import shortcuts
from outlearn.ui.input.keys import key_name
from outlearn.ui.screens.lab import timeline
from outlearn.ui.screens.lab.graph import STATE_COLORS, STEP_SECONDS, ChainGraph
from outlearn.ui.screens.lab.number_cell import NumberCell
from outlearn.ui.screens.lab.readouts import signed
from outlearn.ui.screens.lab.saving_screen import SavingScreen
from outlearn.ui.widgets import Choice, Drawing, Label, LineChart, Panel, Series, Slider, Toggle
from outlearn.ui.window import GameWindow
from outlearn.ui.window.page import Shortcut

MANY_STEPS, STEPS_PER_FRAME = 1000, 100
MOST_STEPS = 30
NO_RESULTS = "Every row must sum to 1 first"
# The lowest, the highest and the step.
CHANCE, AMOUNT, REWARD = (0.0, 1.0, 0.05), (0.0, MOST_AMOUNT, 0.1), (-MOST_AMOUNT, MOST_AMOUNT, 0.5)

TOP, BOTTOM = CONTENT.split_top(384, 10)
GRAPH, SIDE = TOP.split_left(510, 10)
TABLE, CONTROLS = SIDE.split_top(-72, 6)
TABS = Rect(SIDE.x, HEADER.y + 14, SIDE.width, 38)
STRIP, CHART = BOTTOM.split_left(GRAPH.width, 10)


class Topic(Enum):
    CHAIN = "Chain"
    REWARDS = "Rewards"
    DECISIONS = "Decisions"
    HIDDEN = "Hidden"


EXPLANATIONS = {
    Topic.CHAIN: "Each row gives the chances of the next state. Step after step, the amounts in the "
    "states settle.",
    Topic.REWARDS: "Each step pays its state's reward. A state's value is the sum that you can expect from "
    "there on, with each later reward discounted once more.",
    Topic.DECISIONS: "Each action has its own matrix. Value iteration finds what each is worth in each "
    "state, and the graph follows the best policy.",
    Topic.HIDDEN: "Only a clue is seen. The filter weighs the clues so far; Viterbi finds the likeliest "
    "whole path, and may change its mind about the past.",
}


class MatrixColumn(NamedTuple):
    title: str
    values: Array
    best: Array | None = None  # the rows to pick out


def _long_run_sentence(process: Process, settled: Array) -> str:
    state, total = int(settled.argmax()), settled.sum()
    if not total:
        return EXPLANATIONS[Topic.CHAIN]
    return (
        f"Each row gives the chances of the next state. In the long run, {signed(settled[state])} of the "
        f"{round(total, 2):g} {process.unit} ({settled[state] / total:.0%}) are in {process.states[state]}: "
        "the chain is then stationary."
    )


class MarkovScreen(SavingScreen):
    def __init__(self, window: GameWindow, topic: Topic, example: Process) -> None:
        super().__init__(window, "Markov lab")
        self.topic, self.example, self.process = topic, example, self.work.process(example)
        self.steps, self.action = 1, 0
        self.walking, self.revealed = True, False
        self._seed, self._clock, self._steps_owed = 0, 0.0, 0
        self._build()

    @property
    def _actions(self) -> int:
        return 2 if self.topic is Topic.DECISIONS else 1

    @property
    def _matrix(self) -> Array:
        """The one in the table."""
        return self.process.matrices[min(self.action, self._actions - 1)]

    def _rebuild(self, name: str, value: object) -> None:
        """Make a change that needs other widgets."""
        setattr(self, name, value)
        with self.ui.keeping_focus():
            self._build()

    def _build(self) -> None:
        self.ui.clear()
        switches = {topic.value: partial(self._rebuild, "topic", topic) for topic in Topic}
        tabs = self.ui.add_buttons(TABS.columns(len(Topic), 4), switches)
        self.ui.focus = tab = tabs[list(Topic).index(self.topic)]
        tab.primary = True
        self.add(Panel(GRAPH))
        self.graph = ChainGraph(self.ui, GRAPH.inset(8, 14))
        self.add(Panel(TABLE))
        self._add_table()
        self._add_controls()
        hidden = self.topic is Topic.HIDDEN
        self.add(Panel(BOTTOM if hidden else STRIP))
        self._timeline = self.add(Drawing(BOTTOM, self._paint_timeline))
        title = (
            f"{self.process.unit}, step by step" if self.topic is Topic.CHAIN else "Values after each sweep"
        )
        self.chart = self.add(LineChart(CHART, title, empty=NO_RESULTS))
        self.chart.visible = not hidden
        self._recompute()
        self._show_hints()

    def _add_table(self) -> None:
        process, count = self.process, len(self.process.states)
        table, note = TABLE.inset(theme.GAP, 10).split_top(-42, 4)
        self._spans, body = table.split_top(18, 0)
        heading, body = body.split_top(24, 2)
        rows = (heading, *body.rows(count, 4, min(body.height / count - 4, 84)))
        # Columns: the name, a chance for each next state, their sum, one more input, and the results.
        results = 2 if self.topic in (Topic.CHAIN, Topic.DECISIONS) else 1
        self._places = [row.columns(count + 3 + results, 4) for row in rows]
        self._input_title, inputs, limits = {
            Topic.CHAIN: ("Start", process.start, AMOUNT),
            Topic.HIDDEN: (process.clue, process.clue_chances, CHANCE),
        }.get(self.topic, ("Reward", process.rewards, REWARD))
        for row, places in enumerate(self._places[1:]):
            for column, chance in enumerate(self._matrix[row].tolist()):
                write = partial(self._write, self._matrix[row], column)
                self.add(NumberCell(places[1 + column], chance, *CHANCE, STATE_COLORS[row], write))
            write = partial(self._write, inputs, row)
            self.add(NumberCell(places[count + 2], float(inputs[row]), *limits, theme.MUTED, write))
        self._table = self.add(Drawing(table, self._paint_table))
        self.note = self.add(Label(note, "", theme.SMALL, wrap=True))

    def _add_controls(self) -> None:
        process = self.process
        first, whole = CONTROLS.rows(2, 6)
        example, states, *action = first.columns(1 + self._actions, 6)
        wide = whole.columns(self._actions, 6)
        self.add(Choice(example, "", EXAMPLES, self.example, self._open, attrgetter("title")))
        self.add(Choice(states, "", STATE_COUNTS, len(process.states), self._resize, "{} states".format))
        if self.topic is Topic.CHAIN:
            self.add(Slider(whole, "Steps", 0, MOST_STEPS, self.steps, self._set_steps, 1))
        elif self.topic is Topic.HIDDEN:
            self._truth = self.add(Toggle(whole, "Show the truth", self.revealed, self._reveal))
        else:
            set_discount = partial(self._tune, "discount")
            self.add(Slider(wide[0], "γ  discount", 0, MOST_DISCOUNT, process.discount, set_discount, 0.01))
        if self.topic is Topic.DECISIONS:
            set_action, set_cost = partial(self._rebuild, "action"), partial(self._tune, "cost")
            titles = [f"Edit: {name}" for name in process.actions]
            self.add(Choice(action[0], "", (0, 1), self.action, set_action, lambda index: titles[index]))
            self.add(
                Slider(wide[1], f"{process.actions[1]} cost", 0, MOST_AMOUNT, process.cost, set_cost, 0.1)
            )

    def _open(self, example: Process) -> None:
        self.example = example
        self._rebuild("process", self.work.process(example))

    def _resize(self, count: int) -> None:
        self._replace(self.process.resized(count))

    def _scale_rows(self) -> None:
        self._replace(replace(self.process, matrices=markov.normalised(self.process.matrices)))

    def _replace(self, process: Process) -> None:
        self._rebuild("process", process)
        self._keep()

    def _offer_undo(self) -> None:
        message = f"{self.example.title} goes back to how it began, and your numbers are gone for good."
        self.confirm("Undo all your edits?", message, "Undo", lambda: self._replace(self.example.copy()))

    def _keep(self) -> None:
        self.work.keep_process(self.example, self.process)
        self.save_soon()

    def _write(self, values: Array, index: int, value: float) -> None:
        values[index] = value
        self._keep()
        self._recompute()

    def _tune(self, name: str, value: float) -> None:
        setattr(self.process, name, value)
        self._keep()
        self._recompute()

    def _set_steps(self, steps: float) -> None:
        self.steps = int(steps)
        self._recompute(resample=False)

    def _reveal(self, revealed: bool) -> None:
        self.revealed = revealed
        self._show_walk()

    def _recompute(self, *, resample: bool = True) -> None:
        process, fault = self.process, self.process.fault(self._actions)
        remedy = f"Change it, or press {key_name(self.window.shortcut(shortcuts.SCALE))} to scale it."
        self.note.text = f"{fault} {remedy}" if fault else EXPLANATIONS[self.topic]
        self.note.color = theme.BAD if fault else theme.MUTED
        self.results: list[MatrixColumn] = []
        self.chart.series = []
        if fault:
            self.graph.show(process.states, self._matrix, list(markov.faulty_rows(self._matrix)))
            self.sample: Sample | None = None
        else:
            solution = process.solve(self._actions)
            matrix = process.under(solution.policy)
            self.graph.show(process.states, matrix)
            if self.topic is Topic.CHAIN:
                self._show_chain(matrix)
            elif self.topic is not Topic.HIDDEN:
                self._show_values(solution)
            if resample:
                self.sample, self._clock = Sample(process.start, matrix, process.emissions, self._seed), 0.0
        self._show_walk()

    def _show_chain(self, matrix: Array) -> None:
        start = self.process.start
        vectors = np.array([markov.after(start, matrix, steps) for steps in range(MOST_STEPS + 1)])
        now = vectors[self.steps]
        settled = markov.stationary(start, matrix)
        self.results = [MatrixColumn(f"Step {self.steps}", now), MatrixColumn("Long run", settled)]
        self.note.text = _long_run_sentence(self.process, settled)
        self.graph.annotate([signed(amount) for amount in now], markov.normalised(now))
        self._plot(vectors)
        self.chart.marker, self.chart.y_range = self.steps, (0, vectors.max())

    def _show_values(self, solution: markov.Solution) -> None:
        process = self.process
        if self.topic is Topic.REWARDS:
            values = markov.state_values(self._matrix, process.rewards, process.discount)
            self.results = [MatrixColumn("Value", values)]
            self.graph.annotate([signed(value) for value in values])
        else:
            self.results = list(map(MatrixColumn, process.actions, solution.action_values.T, solution.best.T))
            self.graph.annotate([process.actions[action] for action in solution.policy])
        self._plot(solution.sweeps[: max(int(5 / (1 - process.discount)), 10) + 1])

    def _plot(self, rows: Array) -> None:
        lines = zip(self.process.states, rows.T, STATE_COLORS, strict=False)
        self.chart.series = [Series(name, np.arange(len(rows)), line, color) for name, line, color in lines]

    def _show_walk(self) -> None:
        if self.sample and self.topic is Topic.HIDDEN:
            belief = self.sample.beliefs()[-1]
            self.results = [MatrixColumn("Belief", belief)]
            self.graph.annotate([f"{share:.0%}" for share in belief], belief)
        self._table.refresh()
        self._timeline.refresh()

    def _paint_table(self, painter: Painter) -> None:
        def write(place: Rect, text: str, color: theme.Color, style: theme.Style = theme.SMALL) -> None:
            painter.text(place.inset(-2, 0), text, style, color, "center")

        heading, *rows = self._places
        count, faults = len(rows), markov.faulty_rows(self._matrix)
        for first, last, words in self._span_titles(count):
            span = self._spans._replace(x=heading[first].x, width=heading[last].right - heading[first].x)
            painter.text(span.inset(-12, 0), words, theme.CAPTION, theme.MUTED, "center")
        write(heading[0], "From", theme.FAINT)
        write(heading[count + 1], "Sum", theme.FAINT)
        write(heading[count + 2], self._input_title, theme.MUTED)
        for state, (name, places) in enumerate(zip(self.process.states, rows, strict=True)):
            write(heading[1 + state], name, STATE_COLORS[state])
            write(places[0], name, STATE_COLORS[state], theme.STRONG)
            total = f"{round(self._matrix[state].sum(), 3):g}"
            write(places[count + 1], total, theme.BAD if state in faults else theme.FAINT, theme.FIGURE)
        for index, column in enumerate(self.results, start=count + 3):
            write(heading[index], column.title, theme.TEXT)
            for state, places in enumerate(rows):
                best = column.best is not None and column.best[state]
                painter.box(places[index], theme.GOOD if best else theme.INK, 6)
                ink = theme.INK if best else theme.TEXT
                write(places[index], signed(column.values[state]), ink, theme.FIGURE)

    def _span_titles(self, count: int) -> list[tuple[int, int, str]]:
        """What the numbers mean, from one column to another."""
        amounts = {
            Topic.CHAIN: self.process.unit,
            Topic.REWARDS: "points",
            Topic.DECISIONS: "points",
            Topic.HIDDEN: "chances",
        }
        return [(1, count, "Chance of going to"), (count + 2, len(self._places[0]) - 1, amounts[self.topic])]

    def _paint_timeline(self, painter: Painter) -> None:
        if self.sample and self.topic is Topic.HIDDEN:
            timeline.paint_hidden(painter, BOTTOM, self.process, self.sample, revealed=self.revealed)
        elif self.sample:
            timeline.paint_walk(painter, STRIP, self.process, self.sample)
        else:
            place = STRIP if self.chart.visible else BOTTOM
            painter.text(place, NO_RESULTS, theme.SMALL, theme.FAINT, "center")

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._clock += seconds
        if self.walking and self._clock >= STEP_SECONDS:
            self._step()
        if self._steps_owed:
            self._steps_owed -= STEPS_PER_FRAME
            self._step(STEPS_PER_FRAME)
        seen = self.sample and (self.revealed or self.topic is not Topic.HIDDEN)
        into_step = STEP_SECONDS if self.window.settings.reduced_motion else self._clock
        self.graph.move_token(self.sample.states if self.sample and seen else (), into_step)
        self._show_hints()

    def _show_hints(self) -> None:
        truth = "Hide the truth" if self.revealed else "Show the truth"
        binding = self.window.binding
        others: list[Shortcut] = []
        if self.topic is Topic.HIDDEN:
            others.append((shortcuts.HINT, truth, lambda: self._truth.on_key(key.ENTER)))
        if self.work.has_own(self.example):
            others.append((shortcuts.UNDO, "Undo edits", self._offer_undo))
        self.set_hints(
            (binding("pause"), "Pause" if self.walking else "Play", self._toggle_walking),
            (binding("step"), "Step", self._step_once),
            (shortcuts.SKIP, f"Skip {MANY_STEPS:,}", self._step_many),
            (binding("restart"), "", self._recompute),
            (binding("new_round"), "New walk", self._walk_anew),
            (shortcuts.SCALE, "" if self.sample else "Scale rows to 1", self._scale_rows),
            *others,
            ("0–9", "Type"),
            (key.ENTER, "Adjust"),
            (key.ESCAPE, "Back"),
        )

    def _step(self, count: int = 1) -> None:
        self._clock = 0.0
        if self.sample:
            for _ in range(count):
                self.sample.step()
            self._show_walk()

    def _toggle_walking(self) -> None:
        self.walking = not self.walking

    def _step_once(self) -> None:
        self.walking = False
        self._step()

    def _step_many(self) -> None:
        self._steps_owed += MANY_STEPS

    def _walk_anew(self) -> None:
        self._seed += 1
        self._recompute()
