"""Figures for a report, drawn by Matplotlib. They need no display, and leave pyplot's state alone."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from outlearn.files import write_atomically
from outlearn.scoring.comparison import Group, label
from outlearn.scoring.evaluation import Evaluation, student_interval

CURVE_POINTS = 80
COLOURS, DASHES = 10, ("-", "--", ":", "-.")
STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "text.parse_math": False,  # a name may hold a dollar sign
}


def plot_sweep(title: str, groups: Sequence[Group], path: Path) -> None:
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((11, 6.2 + 0.28 * len(groups)), layout="constrained")
        upper, lower = figure.subfigures(
            2, 1, squeeze=False, height_ratios=[5, 1.2 + 0.28 * len(groups)]
        ).ravel()
        (success, reward), tested = upper.subplots(1, 2), lower.subplots()
        for index, group in enumerate(groups):
            colour, dash = f"C{index % COLOURS}", DASHES[index // COLOURS % len(DASHES)]
            _draw_curves(success, group, 1, colour, dash)
            _draw_curves(reward, group, 2, colour, dash)
            tested.hlines(index, *group.success_interval, colour, linewidth=7, alpha=0.3)
            tested.plot(group.values("success_rate"), [index] * len(group.trials), "|", color=colour, ms=10)
            tested.plot(group.success_rate, index, "o", color=colour)
        success.set(title="Success in practice", ylim=(-0.02, 1.02))
        success.yaxis.set_major_formatter(PercentFormatter(1))
        reward.set(title="Reward in practice")
        tested.set(title="Success on fresh seeds, with a mark for each run", xlim=(-0.02, 1.02))
        tested.set_yticks(range(len(groups)), [label(group.settings) for group in groups])
        tested.set_ylim(len(groups) - 0.4, -0.6)
        tested.xaxis.set_major_formatter(PercentFormatter(1))
        figure.suptitle(f"{title}: means and 95% intervals over {len(groups[0].trials)} seeds")
        _save(figure, path)


def plot_against_setting(title: str, name: str, results: Mapping[float, Evaluation], path: Path) -> None:
    values = sorted(results)
    low, high = zip(*(results[value].success_interval for value in values), strict=True)
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((7, 4.2), layout="constrained")
        axes = figure.subplots()
        axes.fill_between(values, low, high, alpha=0.2, linewidth=0)
        axes.plot(values, [results[value].success_rate for value in values], "o-")
        axes.set(title=title, xlabel=name, ylabel="success, with its 95% interval", ylim=(-0.02, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        _save(figure, path)


def _draw_curves(axes: Axes, group: Group, column: int, colour: str, dash: str) -> None:
    """The mean goes as far as every run does. Each run's own line goes on to its end."""
    axes.set_xlabel("steps")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    curves = [np.array(trial.curve) for trial in group.trials if trial.curve]
    if not curves:
        return
    for curve in curves:
        axes.plot(curve[:, 0], curve[:, column], color=colour, linewidth=0.6, alpha=0.45)
    first, last = max(curve[0, 0] for curve in curves), min(curve[-1, 0] for curve in curves)
    steps = np.linspace(min(first, last), last, CURVE_POINTS)
    values = np.array([np.interp(steps, curve[:, 0], curve[:, column]) for curve in curves])
    axes.plot(steps, values.mean(axis=0), dash, color=colour, linewidth=2)
    if len(curves) > 1:
        low, high = np.array([student_interval(each) for each in values.T.tolist()]).T
        axes.fill_between(steps, low, high, color=colour, alpha=0.13, linewidth=0)


def _save(figure: Figure, path: Path) -> None:
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=120)
    write_atomically(path, content.getvalue())
