"""A run's history as series for charts. Along the bottom runs the time spent training."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from outlearn.runs.folders import Point
from outlearn.sim import Spec
from outlearn.ui import theme
from outlearn.ui.widgets import LineChart, Series
from outlearn.ui.widgets.chart import short_number
from outlearn.ui.words import AIDS

TERM_COLORS = (theme.GOOD, theme.AI, theme.VIOLET, theme.PINK, theme.BAD, theme.YOU, theme.TEXT, theme.FAINT)
SHORTEST_AXIS_SECONDS = 2.0
HEADROOM = 0.12  # of a chart's range, above and below its lines

Readings = Sequence[tuple[float, float | None]]  # seconds of training, and any value measured then


def duration(seconds: float) -> str:
    size, unit = (seconds, "s") if seconds < 120 else (seconds / 60, "min")
    return f"{round(size, 1 if size < 10 else 0):g} {unit}"


def amount(count: int) -> str:
    return short_number(float(f"{count:.3g}"))


def time_range(*histories: Sequence[Point]) -> tuple[float, float]:
    return 0, max([SHORTEST_AXIS_SECONDS, *(points[-1].train_seconds for points in histories if points)])


def curve(name: str, values: Readings, color: theme.Color, width: float = 2.5) -> Series:
    known = [(seconds, value) for seconds, value in values if value is not None]
    x, y = np.reshape(known, (-1, 2)).T
    return Series(name, x, y, color, width)


def tested_success(name: str, points: Sequence[Point], color: theme.Color) -> Series:
    tests = [(point.train_seconds, point.evaluation.success_rate) for point in points if point.evaluation]
    return curve(name, tests, color)


def success_series(points: Sequence[Point]) -> list[Series]:
    rates = [(point.train_seconds, point.success_rate) for point in points]
    practice = curve("in practice", rates, theme.FAINT, 1.6)
    tests = tested_success("in tests", points, theme.AI)
    return [practice, tests] if np.size(practice.x) else [tests]


def score_series(points: Sequence[Point], marks: Mapping[str, tuple[float, theme.Color]]) -> list[Series]:
    """The agent's score in tests, and a level line for each score to beat."""
    span = 0, 1e9  # a chart clips it to its own range
    lines = [
        Series(f"{name} {round(score, 1 if score < 100 else None)}", span, (score, score), color, 1.4)
        for name, (score, color) in marks.items()
    ]
    tests = [(point.train_seconds, point.evaluation.mean_score) for point in points if point.evaluation]
    return [*lines, curve("agent", tests, theme.AI)]


def elo_series(points: Sequence[Point]) -> list[Series]:
    return [curve("Elo", [(point.train_seconds, point.elo) for point in points], theme.AI)]


def reward_series(points: Sequence[Point], spec: Spec) -> list[Series]:
    """Each term that has ever paid or cost anything. A term keeps its colour as others appear."""
    titles = {event.name: event.title for event in spec.events}
    # An event may have a signal's name, so the two are told apart by where they are kept.
    terms = {
        (kind, name): None
        for kind in ("reward_terms", "signal_rewards")
        for point in points
        for name in getattr(point, kind)
    }

    def term(source: tuple[str, str], color: theme.Color) -> Series:
        kind, name = source
        rewards = [(point.train_seconds, getattr(point, kind).get(name)) for point in points]
        return curve((titles if kind == "reward_terms" else AIDS).get(name, name), rewards, color, 2)

    return [series for series in map(term, terms, cycle(TERM_COLORS)) if np.any(series.y)]


def show(chart: LineChart, series: Sequence[Series]) -> None:
    """Put `series` on `chart`, with room around them."""
    values = np.concatenate([np.zeros(0), *(np.ravel(each.y) for each in series)])
    chart.series = series
    if len(values):
        room = HEADROOM * (np.ptp(values) or abs(values[0]) or 1)
        chart.y_range = values.min() - room, values.max() + room
