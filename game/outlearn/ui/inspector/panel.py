"""The inspector's sections, painted from the top of a panel downwards."""

from collections.abc import Mapping

import numpy as np
from arcade import LBWH

from outlearn.sim import TICK_SECONDS, Array, Spec
from outlearn.ui import theme
from outlearn.ui.inspector.model_probe import VALUE_WINDOW_TICKS
from outlearn.ui.inspector.readings import rows_of, usual_parts
from outlearn.ui.scenes.painter import Painter
from outlearn.ui.scenes.plot import plot
from outlearn.ui.scenes.shapes import Color
from outlearn.ui.theme import faded

# The panel's own units, with y = 0 at its top.
WIDTH, HEIGHT = 400, 620
PADDING = 16
INNER = WIDTH - 2 * PADDING
COLUMN_GAP = 14
TEXT_SIZE = 13
FLASH_TICKS = 15
ROOMY_ROW, LARGEST_ROW = 18, 26


class Panel:
    def __init__(self, painter: Painter, spec: Spec, color: Color) -> None:
        self._painter, self._spec, self._color = painter, spec, color
        self._y = -6.0

    def title(self, name: str, description: str) -> None:
        self._write(name, PADDING, self._take(28), self._color, size=19, bold=True)
        self._write(description, PADDING, self._take(16), theme.MUTED)

    def action(self, taken: Array | None, outputs: Mapping[str, Array]) -> None:
        if self._spec.branches:
            chances = outputs.get("probabilities")
            self._heading("Chooses", "no probabilities" if chances is None else "probability of each action")
            self._choices(taken, chances)
        else:
            self._heading("Chooses", "from −1 to 1")
            self._vector(np.zeros(self._spec.action_shape) if taken is None else taken)

    def value(self, ticks: Array, values: Array) -> None:
        if not len(values):
            self._heading("Expects", "this player makes no value estimate")
            return
        self._heading("Expects", "value: the reward it sees ahead")
        painter, y = self._painter, self._take(66)
        painter.box(WIDTH / 2, y, INNER, 62, theme.INK, radius=6)
        painter.text(_number(values[-1]), WIDTH - PADDING - 8, y, 20, self._color, align=1)
        margin = max(0.02 * np.abs(values).max(), 1e-3)
        low, high = values.min() - margin, values.max() + margin
        for label, height in ((high, 20), (low, -20)):
            self._write(_number(label), PADDING + 6, y + height, theme.FAINT, size=11)
        area = LBWH(PADDING + 46, y - 24, INNER - 124, 48)
        plot(
            painter,
            area,
            [(ticks, values, self._color)],
            (ticks[0], ticks[0] + VALUE_WINDOW_TICKS),
            (low, high),
        )

    def rewards(self, terms: Array) -> None:
        """`terms` is [tick, event]. A term lights up as it arrives."""
        totals, recent = terms.sum(axis=0), terms[-FLASH_TICKS:]
        freshness = np.arange(FLASH_TICKS - len(recent), FLASH_TICKS)[:, None] + 1
        glows = ((recent != 0) * freshness).max(axis=0, initial=0) / FLASH_TICKS
        self._heading("Earns", f"{_number(totals.sum())} in {len(terms) * TICK_SECONDS:.1f} s")
        places, width = self._grid(len(totals), 2, 17)
        for (x, y), event, total, glow in zip(places, self._spec.events, totals.tolist(), glows, strict=True):
            color = theme.GOOD if total > 0 else theme.BAD if total < 0 else theme.FAINT
            if glow:
                self._painter.box(x + width / 2, y, width + 8, 16, faded(color, 0.25 * glow), radius=4)
            self._write(event.name.replace("_", " "), x, y, theme.TEXT if total else theme.FAINT)
            self._painter.text(_number(total), x + width, y, TEXT_SIZE, color, align=1)

    def observations(self, observation: Array) -> None:
        values, usual = observation.tolist(), usual_parts(self._spec)
        rows = [row for row in rows_of(self._spec) if not row.is_item or values[row.columns.start]]
        self._heading("Senses", ", ".join(usual) if usual else f"{len(values)} numbers")
        room = HEIGHT + self._y - PADDING / 2
        columns = 2 if usual or len(rows) * ROOMY_ROW > room else 1
        pitch = min(room / -(-len(rows) // columns), LARGEST_ROW)
        places, width = self._grid(len(rows), columns, pitch)
        size = TEXT_SIZE + 2 if columns == 1 else min(TEXT_SIZE - 1, 0.95 * pitch)
        bars = []
        for (x, y), row in zip(places, rows, strict=True):
            parts, right = values[row.columns], x + width
            if columns == 1:
                self._write(row.unit, right, y, theme.FAINT, align=1)
                right -= 44
            if len(parts) > 2:
                used = 8.0 * len(parts)
                bars += [(right - used + 8 * index + 4, y, part) for index, part in enumerate(parts)]
            else:
                used = 2.9 * size * len(parts)
                for index, part in enumerate(reversed(parts)):
                    self._painter.text(
                        _number(part), right - 2.9 * size * index, y, size, theme.TEXT, align=1
                    )
            name = row.name if row.parts in ((), usual) else f"{row.name} {', '.join(row.parts)}"
            self._write(name, x, y, theme.MUTED, size=size, room=right - x - used - 2)
        if bars:
            centres, levels = np.array(bars)[:, :2], np.clip(np.array(bars)[:, 2], -1, 1)
            self._painter.boxes(centres, 6, 11, theme.RAISED)
            centres[:, 1] -= 5.5 * (1 - np.abs(levels)) * np.sign(levels)
            self._painter.boxes(
                centres,
                6,
                11 * np.abs(levels),
                np.where(levels[:, None] < 0, theme.BAD, theme.AI),
                opacity=levels != 0,
            )

    def _choices(self, taken: Array | None, chances: Array | None) -> None:
        painter, first = self._painter, 0
        for branch, count in enumerate(self._spec.branches):
            y, width = self._take(27), (INNER + 4) / count - 4
            for choice in range(count):
                left, chosen = (
                    PADDING + choice * (width + 4),
                    taken is not None and taken.ravel()[branch] == choice,
                )
                share = float(chosen if chances is None else chances[first + choice])
                painter.box(left + width / 2, y, width, 23, theme.INK, radius=4)
                painter.box(
                    left + share * width / 2,
                    y,
                    share * width,
                    23,
                    faded(self._color, min(0.42, 40 * share)),
                    radius=4,
                )
                if chosen:
                    painter.box(left + width / 2, y, width, 23, self._color, radius=4, stroke=1.5)
                self._write(self._spec.action_names[first + choice], left + 7, y, theme.TEXT)
                if chances is not None:
                    painter.text(f"{share:.0%}", left + width - 6, y, TEXT_SIZE, theme.TEXT, align=1)
            first += count

    def _vector(self, action: Array) -> None:
        painter, y, x = self._painter, self._take(70), PADDING + 34
        painter.box(x, y, 66, 66, theme.INK, radius=6)
        painter.boxes([(x, y), (x, y)], [58, 1], [1, 58], theme.LINE)
        painter.arrow(x, y, x + 29 * action[0], y + 29 * action[1], 3, self._color)
        for row, (name, amount) in enumerate(zip(self._spec.action_names, action.tolist(), strict=True)):
            line, middle = y + 15 - 30 * row, PADDING + 240
            self._write(name, x + 46, line, theme.TEXT)
            painter.box(middle, line, 160, 14, theme.INK, radius=4)
            painter.box(middle + 39 * amount, line, 78 * abs(amount) + 2, 10, self._color, radius=2)
            painter.text(_number(amount), WIDTH - PADDING, line, TEXT_SIZE, theme.TEXT, align=1)

    def _heading(self, title: str, note: str) -> None:
        self._painter.box(WIDTH / 2, self._take(10), INNER, 1, theme.RAISED)
        y = self._take(20)
        self._painter.text(title.upper(), PADDING, y, TEXT_SIZE, theme.TEXT, align=0)
        self._write(note, WIDTH - PADDING, y, theme.MUTED, align=1, room=INNER - 80)

    def _grid(self, count: int, columns: int, pitch: float) -> tuple[list[tuple[float, float]], float]:
        """The left middle of each cell, column after column, and a cell's width."""
        lines, width = (
            [self._take(pitch) for _ in range(-(-count // columns))],
            (INNER + COLUMN_GAP) / columns,
        )
        return [(PADDING + column * width, y) for column in range(columns) for y in lines][
            :count
        ], width - COLUMN_GAP

    def _take(self, height: float) -> float:
        """The middle of the next `height` of the panel."""
        self._y -= height
        return self._y + height / 2

    def _write(
        self,
        words: str,
        x: float,
        y: float,
        color: Color,
        *,
        size: float = TEXT_SIZE,
        align: float = 0,
        bold: bool = False,
        room: float = INNER,
    ) -> None:
        self._painter.text(words, x, y, size, color, align, bold, room)


def _number(value: float) -> str:
    decimals = 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0
    return f"{value:z.{decimals}f}".replace("-", "−")
