"""The inspector's sections, as widgets: what a player chooses, expects, earns and senses."""

import math

import numpy as np

from outlearn.sim import TICK_SECONDS, Array, Spec
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.inspector.model_probe import VALUE_WINDOW_TICKS
from outlearn.ui.inspector.readings import ReadingRow, rows_of, usual_parts
from outlearn.ui.theme import Color, Style, faded
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.chart import Axes

WORDS, FIGURES = Style(13), Style(13, str(theme.BOLD_FONT))
HEADING_HEIGHT = 30
COLUMN_GAP = 14
CHOICE_HEIGHT, VECTOR_HEIGHT, VALUE_HEIGHT, TERM_HEIGHT = 27, 70, 66, 17
ROOMY_ROW, LARGEST_ROW = 18, 26
BAR_PITCH, BAR_HEIGHT = 8, 11
FLASH_TICKS = 15


class InspectorSection(Widget):
    """A heading with a note beside it, over a `body`."""

    def __init__(self, rect: Rect, spec: Spec) -> None:
        super().__init__(rect)
        self.spec = spec
        self.color = theme.AI
        self.body = rect.split_top(HEADING_HEIGHT, 0)[1]

    def paint_heading(self, painter: Painter, title: str, note: str) -> None:
        painter.box(Rect(self.rect.x, self.rect.y + 5, self.rect.width, 1), theme.RAISED)
        left, right = Rect(self.rect.x, self.rect.y + 10, self.rect.width, 20).split_left(80, 0)
        painter.text(left, title.upper(), FIGURES)
        painter.text(right, note, WORDS, theme.MUTED, "right")


class ActionSection(InspectorSection):
    taken: Array | None = None
    chances: Array | None = None

    @staticmethod
    def height(spec: Spec) -> float:
        return HEADING_HEIGHT + (CHOICE_HEIGHT * len(spec.branches) or VECTOR_HEIGHT)

    def paint(self, painter: Painter) -> None:
        if not self.spec.branches:
            self.paint_heading(painter, "Chooses", "from −1 to 1")
            action = np.zeros(self.spec.action_shape) if self.taken is None else self.taken
            self._paint_vector(painter, action)
            return
        note = "no probabilities" if self.chances is None else "probability of each action"
        self.paint_heading(painter, "Chooses", note)
        first = 0
        for branch, row in enumerate(self.body.rows(len(self.spec.branches), 0)):
            count = self.spec.branches[branch]
            for choice, place in enumerate(row.inset(0, 2).columns(count, 4)):
                is_taken = self.taken is not None and self.taken.ravel()[branch] == choice
                self._paint_choice(painter, place, first + choice, is_taken)
            first += count

    def _paint_choice(self, painter: Painter, place: Rect, index: int, is_taken: bool) -> None:
        share = float(is_taken if self.chances is None else self.chances[index])
        painter.box(place, theme.INK, 4)
        painter.box(place._replace(width=share * place.width), faded(self.color, min(0.42, 40 * share)), 4)
        if is_taken:
            painter.box(place, self.color, 4, outline=1.5)
        painter.text(place.inset(7, 0), self.spec.action_names[index], WORDS)
        if self.chances is not None:
            painter.text(place.inset(6, 0), f"{share:.0%}", FIGURES, align="right")

    def _paint_vector(self, painter: Painter, action: Array) -> None:
        pad, rest = self.body.inset(0, 2).split_left(VECTOR_HEIGHT - 4, COLUMN_GAP)
        x, y = pad.center
        painter.box(pad, theme.INK, 6)
        painter.boxes([(x, y), (x, y)], [58, 1], [1, 58], theme.LINE)
        painter.arrow(x, y, x + 29 * action[0], y - 29 * action[1], self.color, 3)
        rows = rest.inset(0, 3).rows(len(action), 0)
        for row, name, amount in zip(rows, self.spec.action_names, action.tolist(), strict=True):
            middle, y = row.x + 160, row.center[1]
            painter.text(row._replace(width=76), name, WORDS)
            painter.box(Rect.around(middle, y, 160, 14), theme.INK, 4)
            painter.box(Rect.around(middle + 39 * amount, y, 78 * abs(amount) + 2, 10), self.color, 2)
            painter.text(row, _number(amount), FIGURES, align="right")


class ValueSection(InspectorSection):
    ticks: Array = np.zeros(0)
    values: Array = np.zeros(0)

    def paint(self, painter: Painter) -> None:
        ticks, values, card = self.ticks, self.values, self.body.inset(0, 2)
        if not len(values):
            self.paint_heading(painter, "Expects", "this player makes no value estimate")
            return
        self.paint_heading(painter, "Expects", "value: the reward it sees ahead")
        painter.box(card, theme.INK, 6)
        painter.text(card.inset(8, 0), _number(values[-1]), Style(20, FIGURES.font), self.color, "right")
        margin = max(0.02 * np.abs(values).max(), 1e-3)
        low, high = values.min() - margin, values.max() + margin
        top, _, bottom = card.inset(6, 1)._replace(width=38).rows(3, 0)
        painter.text(top, _number(high), Style(11), theme.FAINT)
        painter.text(bottom, _number(low), Style(11), theme.FAINT)
        plot = Rect(card.x + 46, card.y + 7, card.width - 124, card.height - 14)
        axes = Axes(plot, (ticks[0], ticks[0] + VALUE_WINDOW_TICKS), (low, high))
        axes.paint_curve(painter, np.column_stack([ticks, values]), self.color)


class RewardSection(InspectorSection):
    terms: Array  # [tick, event]

    @staticmethod
    def height(spec: Spec) -> float:
        return HEADING_HEIGHT + TERM_HEIGHT * math.ceil(len(spec.events) / 2)

    def paint(self, painter: Painter) -> None:
        """A term lights up as it arrives."""
        totals, recent = self.terms.sum(axis=0), self.terms[-FLASH_TICKS:]
        freshness = np.arange(FLASH_TICKS - len(recent), FLASH_TICKS)[:, None] + 1
        glows = ((recent != 0) * freshness).max(axis=0, initial=0) / FLASH_TICKS
        seconds = len(self.terms) * TICK_SECONDS
        self.paint_heading(painter, "Earns", f"{_number(totals.sum())} in {seconds:.1f} s")
        places = _cells(self.body, len(totals), 2, TERM_HEIGHT)
        for place, event, total, glow in zip(places, self.spec.events, totals.tolist(), glows, strict=True):
            color = _color_of_sign(total)
            if glow:
                painter.box(place.inset(-4, 0.5), faded(color, 0.25 * glow), 4)
            painter.text(place, event.name.replace("_", " "), WORDS, theme.TEXT if total else theme.FAINT)
            painter.text(place, _number(total), FIGURES, color, "right")


class ObservationSection(InspectorSection):
    observation: Array

    def paint(self, painter: Painter) -> None:
        values, usual = self.observation.tolist(), usual_parts(self.spec)
        rows = [row for row in rows_of(self.spec) if not row.is_item or values[row.columns.start]]
        self.paint_heading(painter, "Senses", ", ".join(usual) if usual else f"{len(values)} numbers")
        columns = 2 if usual or len(rows) * ROOMY_ROW > self.body.height else 1
        pitch = min(self.body.height / math.ceil(len(rows) / columns), LARGEST_ROW)
        size = 15 if columns == 1 else min(12, round(0.95 * pitch))
        for place, row in zip(_cells(self.body, len(rows), columns, pitch), rows, strict=True):
            if columns == 1:
                place, unit = place.split_left(-44, 0)
                painter.text(unit, row.unit, WORDS, theme.FAINT, "right")
            parts = values[row.columns]
            if len(parts) > 2:
                rest = _paint_bars(painter, place, parts)
            else:
                rest = _paint_numbers(painter, place, parts, size)
            painter.text(rest, _row_name(row, usual), Style(size), theme.MUTED)


def _paint_numbers(painter: Painter, place: Rect, values: list[float], size: int) -> Rect:
    """At the right of `place`. Returns the room that is left."""
    rest, numbers = place.split_left(-2.9 * size * len(values), 2)
    for cell, value in zip(numbers.columns(len(values), 0), values, strict=True):
        painter.text(cell, _number(value), Style(size, FIGURES.font), align="right")
    return rest


def _paint_bars(painter: Painter, place: Rect, values: list[float]) -> Rect:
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


def _row_name(row: ReadingRow, usual: tuple[str, ...]) -> str:
    return row.name if row.parts in ((), usual) else f"{row.name} {', '.join(row.parts)}"


def _cells(rect: Rect, count: int, columns: int, height: float) -> list[Rect]:
    """Column after column."""
    lines = math.ceil(count / columns)
    cells = [cell for column in rect.columns(columns, COLUMN_GAP) for cell in column.rows(lines, 0, height)]
    return cells[:count]


def _color_of_sign(value: float) -> Color:
    if value == 0:
        return theme.FAINT
    return theme.GOOD if value > 0 else theme.BAD


def _number(value: float) -> str:
    decimals = 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0
    return f"{value:z.{decimals}f}".replace("-", "−")
