"""The inspector's sections, as widgets: what a player chooses, expects, earns and senses."""

import math
from collections.abc import Sequence

import numpy as np

from outlearn.sim import TICK_SECONDS, Array, Spec
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.inspector.model_probe import VALUE_WINDOW_TICKS
from outlearn.ui.inspector.readings import MAX_SINGLE_ROWS, Line
from outlearn.ui.theme import Color, Style, faded
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.chart import Axes

WORDS, FIGURES = Style(15), Style(15, str(theme.BOLD_FONT))
HEADING_HEIGHT = 36
LINE_HEIGHT = 21  # at the normal text size
COLUMN_GAP = 14
VECTOR_HEIGHT, VALUE_HEIGHT, MEMORY_HEIGHT = 70, 70, 40
MOST_CELLS = 128
BAR_PITCH, BAR_HEIGHT = 14, 15
FLASH_TICKS = 15


class InspectorSection(Widget):
    """A heading with a note beside it, over a `body`."""

    def __init__(self, rect: Rect, spec: Spec) -> None:
        super().__init__(rect)
        self.spec = spec
        self.color = theme.AI

    @property
    def body(self) -> Rect:
        return self.rect.split_top(HEADING_HEIGHT, 0)[1]

    def paint_heading(self, painter: Painter, title: str, note: str) -> None:
        painter.box(Rect(self.rect.x, self.rect.y + 5, self.rect.width, 1), theme.RAISED)
        left, right = Rect(self.rect.x, self.rect.y + 10, self.rect.width, 24).split_left(104, 0)
        painter.text(left, title.upper(), FIGURES)
        painter.text(right, note, theme.SMALL, theme.MUTED, "right")


class ActionSection(InspectorSection):
    taken: Array | None = None
    chances: Array | None = None
    q_values: Array | None = None

    @staticmethod
    def height(spec: Spec, line_height: float) -> float:
        return HEADING_HEIGHT + (
            (line_height + 9) * len(spec.branches) or max(VECTOR_HEIGHT, line_height * len(spec.action_names))
        )

    def paint(self, painter: Painter) -> None:
        if not self.spec.branches:
            self.paint_heading(painter, "Chooses", "from −1 to 1")
            action = np.zeros(self.spec.action_shape) if self.taken is None else self.taken
            self._paint_vector(painter, action)
            return
        note = "the action taken" if self.chances is None else "the chance of each action"
        self.paint_heading(
            painter, "Chooses", note if self.q_values is None else "the worth, or Q-value, of each"
        )
        first = 0
        for branch, row in enumerate(self.body.rows(len(self.spec.branches), 0)):
            count = self.spec.branches[branch]
            for choice, place in enumerate(row.inset(0, 2).columns(count, 4)):
                is_taken = self.taken is not None and self.taken.ravel()[branch] == choice
                self._paint_choice(painter, place, first + choice, is_taken)
            first += count

    def _paint_choice(self, painter: Painter, place: Rect, index: int, is_taken: bool) -> None:
        share = float(is_taken if self.chances is None else self.chances[index])
        figure = "" if self.chances is None else f"{share:.0%}"
        if self.q_values is not None:
            # Q-values lie close together, so a bar shows where one stands between the worst and the best.
            worth, worst = self.q_values[index], self.q_values.min()
            share, figure = float((worth - worst) / (np.ptp(self.q_values) or 1)), _number(worth, finer=1)
        painter.box(place, theme.INK, 4)
        painter.box(place._replace(width=share * place.width), faded(self.color, min(0.42, 40 * share)), 4)
        if is_taken:
            painter.box(place, self.color, 4, outline=1.5)
        words = place.inset(5, 0)
        if figure:
            used = painter.text(words, figure, theme.SMALL, align="right")
            words = words.split_left(-used, 2)[0]
        painter.text(words, self.spec.action_names[index], WORDS)

    def _paint_vector(self, painter: Painter, action: Array) -> None:
        pad, rest = self.body.inset(0, 2).split_left(VECTOR_HEIGHT - 4, COLUMN_GAP)
        x, y = pad.center
        painter.box(pad, theme.INK, 6)
        painter.boxes([(x, y), (x, y)], [58, 1], [1, 58], theme.LINE)
        right, up = np.append(action, 0)[:2]
        painter.arrow(x, y, x + 29 * right, y - 29 * up, self.color, 3)
        rows = rest.inset(0, 3).rows(len(action), 0)
        for row, name, amount in zip(rows, self.spec.action_names, action.tolist(), strict=True):
            middle, y = row.x + 166, row.center[1]
            painter.text(row._replace(width=88), name, WORDS)
            painter.box(Rect.around(middle, y, 148, 14), theme.INK, 4)
            painter.box(Rect.around(middle + 36 * amount, y, 72 * abs(amount) + 2, 10), self.color, 2)
            painter.text(row, _number(amount), FIGURES, align="right")


class ValueSection(InspectorSection):
    ticks: Array = np.zeros(0)
    values: Array = np.zeros(0)

    def paint(self, painter: Painter) -> None:
        ticks, values, card = self.ticks, self.values, self.body.inset(0, 2)
        if not len(values):
            self.paint_heading(painter, "Expects", "this player makes no forecast")
            return
        self.paint_heading(painter, "Expects", "the reward that it sees ahead")
        painter.box(card, theme.INK, 6)
        painter.text(card.inset(8, 0), _number(values[-1]), Style(22, FIGURES.font), self.color, "right")
        margin = max(0.02 * np.abs(values).max(), 1e-3)
        low, high = values.min() - margin, values.max() + margin
        top, _, bottom = card.inset(6, 1)._replace(width=48).rows(3, 0)
        painter.text(top, _number(high), Style(13), theme.FAINT)
        painter.text(bottom, _number(low), Style(13), theme.FAINT)
        plot = Rect(card.x + 58, card.y + 7, card.width - 146, card.height - 14)
        axes = Axes(plot, (ticks[0], ticks[0] + VALUE_WINDOW_TICKS), (low, high))
        axes.paint_curve(painter, np.column_stack([ticks, values]), self.color)


class MemorySection(InspectorSection):
    cells: Array = np.zeros(0)  # each from -1 to 1

    def paint(self, painter: Painter) -> None:
        self.paint_heading(painter, "Remembers", "what it carries to the next decision")
        card, cells = self.body.inset(0, 2), self.cells[:MOST_CELLS]
        painter.box(card, theme.INK, 6)
        plot = card.inset(8, 3)
        pitch, heights = plot.width / max(len(cells), 1), cells * plot.height / 2
        middles = np.column_stack(
            (plot.x + pitch * (np.arange(len(cells)) + 0.5), plot.center[1] - heights / 2)
        )
        painter.boxes(middles, 0.75 * pitch, np.abs(heights) + 1, self.color)


class RewardSection(InspectorSection):
    terms: Array  # [tick, event]

    def __init__(self, rect: Rect, spec: Spec, lines: int) -> None:
        super().__init__(rect, spec)
        self._lines = lines

    def paint(self, painter: Painter) -> None:
        """A term lights up as it arrives."""
        totals, recent = self.terms.sum(axis=0), self.terms[-FLASH_TICKS:]
        freshness = np.arange(FLASH_TICKS - len(recent), FLASH_TICKS)[:, None] + 1
        glows = ((recent != 0) * freshness).max(axis=0, initial=0) / FLASH_TICKS
        seconds = len(self.terms) * TICK_SECONDS
        self.paint_heading(painter, "Earns", f"{_number(totals.sum())} in {seconds:.1f} s")
        places = _cells(self.body, len(totals), self._lines)
        for place, event, total, glow in zip(places, self.spec.events, totals.tolist(), glows, strict=True):
            color = _color_of_sign(total)
            if glow:
                painter.box(place.inset(-4, 0.5), faded(color, 0.25 * glow), 4)
            used = painter.text(place, _number(total), FIGURES, color, "right")
            painter.text(
                place.split_left(-used, 4)[0], event.title, WORDS, theme.TEXT if total else theme.MUTED
            )


class ObservationSection(InspectorSection):
    lines: Sequence[Line] = ()
    values: Sequence[float] = ()  # the whole observation
    attention: Sequence[float] = ()  # that each item gets

    def __init__(self, rect: Rect, spec: Spec, line_height: float) -> None:
        super().__init__(rect, spec)
        self._line_height = line_height

    def paint(self, painter: Painter) -> None:
        note = f"{len(self.values)} numbers" + (", lit by its attention" if self.attention else "")
        self.paint_heading(painter, "Senses", note)
        places = self.body.rows(len(self.lines), 0, self._line_height)
        # A long observation is scaled for the network, and its units would only crowd the rows.
        has_units = len(self.values) <= MAX_SINGLE_ROWS
        for place, (label, row) in zip(places, self.lines, strict=True):
            if row is None:
                painter.text(place, label, theme.SMALL, theme.AI, "right")
                continue
            if row.item is not None and self.attention:
                painter.box(place.inset(-4, 0), faded(theme.VIOLET, 0.45 * self.attention[row.item]), 3)
            if has_units:
                place, unit = place.split_left(-52, 4)
                painter.text(unit, row.unit, theme.SMALL, theme.FAINT, "right")
            parts = self.values[row.columns]
            paint = _paint_bars if len(parts) > 2 else _paint_numbers
            painter.text(paint(painter, place, parts), label, WORDS, theme.MUTED)


def _paint_numbers(painter: Painter, place: Rect, values: Sequence[float]) -> Rect:
    """At the right of `place`. Returns the room that is left."""
    rest, numbers = place.split_left(-3.2 * FIGURES.size * painter.text_scale * len(values), 2)
    for cell, value in zip(numbers.columns(len(values), 0), values, strict=True):
        painter.text(cell, _number(value), FIGURES, align="right")
    return rest


def _paint_bars(painter: Painter, place: Rect, values: Sequence[float]) -> Rect:
    """A positive value rises from the bottom, and a negative one hangs from the top."""
    rest, bars = place.split_left(-BAR_PITCH * len(values), 2)
    for cell, value in zip(bars.columns(len(values), 0), values, strict=True):
        well = cell.centered(BAR_PITCH - 2, BAR_HEIGHT)
        height = BAR_HEIGHT * min(abs(value), 1)
        painter.box(well, theme.RAISED)
        if value < 0:
            painter.box(well._replace(height=height), theme.BAD)
        else:
            painter.box(well._replace(y=well.bottom - height, height=height), theme.AI)
    return rest


def _cells(rect: Rect, count: int, lines: int) -> list[Rect]:
    """Column after column."""
    columns = rect.columns(math.ceil(count / max(lines, 1)), COLUMN_GAP)
    return [cell for column in columns for cell in column.rows(lines, 0)][:count]


def _color_of_sign(value: float) -> Color:
    if value == 0:
        return theme.FAINT
    return theme.GOOD if value > 0 else theme.BAD


def _number(value: float, finer: int = 0) -> str:
    decimals = finer + (2 if abs(value) < 10 else 1 if abs(value) < 100 else 0)
    return f"{value:z.{decimals}f}".replace("-", "−")
