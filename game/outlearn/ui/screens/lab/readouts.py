"""The grid world's figures: a tally of recent episodes, the curves, and lines of arithmetic."""

from collections import Counter
from itertools import islice

import numpy as np

from outlearn.lab.grid import ACTIONS, End, Walk
from outlearn.lab.learners import Curve, Learner, Update
from outlearn.sim.markov import Solution
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import LineChart, Series
from outlearn.ui.widgets.marks import paint_figures

TALLIED_EPISODES = 100
END_COLORS = {End.FINISHED: theme.GOOD, End.TRAPPED: theme.BAD, End.OUT_OF_TIME: theme.MUTED}
YOUR_ENDS = {End.FINISHED: "You finished", End.TRAPPED: "A trap got you", End.OUT_OF_TIME: "Time ran out"}


def signed(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def paint_tally(painter: Painter, rect: Rect, learner: Learner) -> None:
    ends = Counter(episode.end for episode in islice(reversed(learner.recent), TALLIED_EPISODES))
    shares = [(end.value, f"{ends[end] / ends.total():.0%}" if ends else "–") for end in END_COLORS]
    figures, colors = [("Episodes", f"{learner.episodes:,}"), *shares], [theme.AI, *END_COLORS.values()]
    painter.box(rect, theme.PANEL, theme.RADIUS)
    paint_figures(painter, rect.inset(theme.GAP, 7), figures, colors, theme.HEADING, gap=4)


def plot(chart: LineChart, curve: Curve, color: theme.Color) -> None:
    means = np.array(curve.means)
    chart.series = [Series("", curve.block * np.arange(1, len(means) + 1), means, color, 1.8)]
    chart.x_range = 0, max(curve.block * len(means), 10)
    chart.y_range = means.min(initial=0), means.max(initial=0)


def update_line(update: Update, learner: Learner) -> str:
    old, rate, discount = signed(update.old), learner.settings.learning_rate, learner.settings.discount
    surprise = f"{signed(update.reward)} + {discount:g} × {signed(update.ahead)} − {old}".replace("− −", "+ ")
    move = f"{'Random' if update.explored else 'Greedy'} {ACTIONS[update.action]}"
    return f"{move}:  Q = {old} + {rate:g} × ({surprise}) = {signed(update.new)}"


def cell_line(cell: int, learner: Learner, exact: Solution | None) -> str:
    """A cell's learned action values, each with the exact one in brackets."""
    parts = [
        f"{name} {signed(value)}" + (f" ({signed(exact.action_values[cell, action])})" if exact else "")
        for action, (name, value) in enumerate(zip(ACTIONS, learner.action_values[cell], strict=True))
    ]
    return "   ".join(parts if exact else [*parts, f"visits {learner.visits[cell]:,}"])


def walk_line(walk: Walk) -> str:
    outcome = YOUR_ENDS[walk.end] if walk.end else "Your walk"
    return f"{outcome}: {walk.moves} moves, total reward {signed(walk.total)}"


def policy_line(learner: Learner) -> str:
    if learner.grid.shortest is None:
        return "There is no way from the start to the finish."
    walk = learner.greedy_walk()
    assert walk.end
    outcome = f"{walk.end.value} after {walk.moves}"
    return f"Without random moves: {outcome}. The shortest way is {learner.grid.shortest}."
