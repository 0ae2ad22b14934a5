"""A sampled walk as a strip of steps, and what can be inferred of it when its states are hidden."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from outlearn.lab.process import STEPS_KEPT, Process, Sample
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.screens.lab.graph import LABEL_STYLE, STATE_COLORS

OPEN_STEPS = 16  # shown beside the chart


def paint_states(
    painter: Painter, places: Sequence[Rect], states: Sequence[int], names: Sequence[str]
) -> None:
    for place, state in zip(places, states, strict=False):
        painter.box(place, STATE_COLORS[state], 5)
        painter.text(place, names[state][:2], LABEL_STYLE, theme.INK, "center")


def paint_walk(painter: Painter, rect: Rect, process: Process, sample: Sample) -> None:
    title, room = rect.inset(theme.GAP, 12).split_top(18, 8)
    strip, room = room.split_top(30, 14)
    caption, room = room.split_top(18, 8)
    steps = sample.visits.sum()
    painter.text(title, f"A sampled walk  ·  step {steps - 1:,}", theme.CAPTION, theme.MUTED)
    paint_states(painter, strip.columns(OPEN_STEPS, 3), list(sample.states)[-OPEN_STEPS:], process.states)
    painter.text(caption, "Its share of time in each state", theme.CAPTION, theme.MUTED)
    bar = room._replace(height=30, width=0)
    for state, share in enumerate(sample.visits / steps):
        bar = bar._replace(x=bar.right, width=room.width * share)
        painter.box(bar.inset(1, 0), theme.mixed(theme.PANEL, STATE_COLORS[state], 0.45), 5)
        if bar.width > 34:
            name = f"{process.states[state]} " if bar.width > 96 else ""
            painter.text(bar, f"{name}{share:.0%}", theme.SMALL, theme.TEXT, "center")


def paint_hidden(painter: Painter, rect: Rect, process: Process, sample: Sample, *, revealed: bool) -> None:
    clues, room = rect.inset(theme.GAP, 12).split_top(22, 6)
    beliefs, room = room.split_top(-2 * 24 - 6, 6)
    guesses, truths = room.rows(2, 6)
    filtered, path, truth = sample.beliefs(), sample.likeliest_path(), np.array(sample.states)

    def scored(name: str, guess: ArrayLike) -> str:
        return f"{name}  {np.mean(guess == truth):.0%} right" if revealed else name

    filter_title = scored("Filter", filtered.argmax(axis=1))
    titles = f"Clue: {process.clue}", filter_title, scored("Viterbi", path), "The truth"
    places = []
    for row, title in zip((clues, beliefs, guesses, truths), titles, strict=True):
        label, strip = row.split_left(160, 4)
        painter.text(label, title, theme.CAPTION, theme.MUTED)
        places.append(strip.columns(STEPS_KEPT, 3))
    for place, column, seen, belief in zip(places[0], places[1], sample.clues, filtered, strict=False):
        painter.disc(*place.center, 8 if seen else 3, theme.TEXT if seen else theme.LINE)
        bar = column._replace(height=0)
        for share, color in zip(belief.tolist(), STATE_COLORS, strict=False):
            bar = bar._replace(y=bar.bottom, height=column.height * share)
            if bar.height > 0.5:
                painter.box(bar, color)
    paint_states(painter, places[2], path, process.states)
    if revealed:
        paint_states(painter, places[3], list(sample.states), process.states)
    else:
        _, strip = truths.split_left(160, 4)
        painter.text(strip, "Hidden. Show the truth to check the guesses.", theme.SMALL, theme.FAINT)
