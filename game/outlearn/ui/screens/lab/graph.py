"""A transition matrix drawn as states and arrows."""

from collections.abc import Sequence

import numpy as np

from outlearn.sim.markov import Array
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.theme import faded, mixed
from outlearn.ui.widgets import Drawing, Layer
from outlearn.ui.widgets.marks import paint_chevron

STATE_COLORS = (theme.AI, theme.YOU, theme.VIOLET, theme.GOOD, theme.PINK)
NODE_RADII = {2: 52, 3: 42, 4: 38, 5: 33}  # by the number of states
LOOP_REACH, LOOP_SPREAD = 80, 0.62  # of a self-transition's control points: units beyond the rim, radians
BEND = 0.14  # of an arrow's length; more with only two states
SAMPLES = np.linspace(0, 1, 41)[:, None]
STEP_SECONDS, TRAVEL_SHARE = 0.9, 0.65  # of a sampled walk; the walker rests for the remainder
LABEL_SIZE = 38, 20
LABEL_STYLE = theme.Style(13, str(theme.BOLD_FONT))


def _free_spot(curve: Array, home: int, taken: list[Array]) -> Array:
    """The point of `curve` nearest to its `home` one at which a label covers no other."""
    covers = (np.abs(curve[:, None] - np.reshape(taken, (-1, 2))) < LABEL_SIZE).all(axis=2).sum(axis=1)
    return curve[(covers * len(curve) + np.abs(np.arange(len(curve)) - home)).argmin()]


class ChainGraph:
    """Call `show`, and `move_token` whenever the walker has moved."""

    def __init__(self, layer: Layer, rect: Rect) -> None:
        self.rect = rect
        self._token: Array | None = None
        self._arrows = layer.add(Drawing(rect, self._paint_arrows))
        self._walker = layer.add(Drawing(rect, self._paint_token))
        self._nodes = layer.add(Drawing(rect, self._paint_nodes))
        self._current: int | None = None

    def show(self, names: Sequence[str], matrix: Array, faulty: Sequence[int] = ()) -> None:
        self._names, self._matrix, self._faulty = names, matrix, faulty
        count = len(names)
        self._radius = NODE_RADII[count]
        angles = np.pi * (2 * np.arange(count) - 1) / count - np.pi / 2
        corners = np.column_stack([np.cos(angles), np.sin(angles)])
        corners -= (corners.max(axis=0) + corners.min(axis=0)) / 2
        room = self.rect.inset(self._radius + 66, self._radius + 4)
        extent = np.maximum(np.abs(corners).max(axis=0), 0.01)
        self._places = room.center + corners / extent * (room.width / 2, room.height / 2)
        self._arrows.refresh()
        self.annotate([""] * count)

    def annotate(self, notes: Sequence[str], shares: Array | None = None) -> None:
        """Write a note in each state, and draw its share as an arc round it."""
        self._notes, self._shares = notes, shares
        self._nodes.refresh()

    def move_token(self, states: Sequence[int], seconds: float) -> None:
        """Put the walker that far into its step between the last two of `states`. With none, hide it."""
        along = seconds / (STEP_SECONDS * TRAVEL_SHARE)
        on_its_way = len(states) > 1 and along < 1
        self._token = self._curve(states[-2], states[-1], np.array([[along]]))[0] if on_its_way else None
        self._current = states[-1] if states and not on_its_way else None
        self._walker.refresh()

    def _curve(self, source: int, target: int, t: Array) -> Array:
        """Points on the cubic Bézier curve from one state's centre to another's."""
        start, end = self._places[source], self._places[target]
        if source == target:
            # Loops point sideways, where there is room.
            outward = 0.0 if start[0] > self.rect.center[0] - 1 else np.pi
            angles = outward + np.array([-LOOP_SPREAD, LOOP_SPREAD])
            ways = np.column_stack([np.cos(angles), np.sin(angles)])
            first, second = start + (1.35 * self._radius + LOOP_REACH) * ways
        else:
            bend = BEND * (2.5 if len(self._places) == 2 else 1)
            bow = start + (end - start)[::-1] * (bend, -bend)
            first, second = bow + (end - start) / 3, bow + (end - start) * 2 / 3
        return (1 - t) ** 3 * start + 3 * (1 - t) ** 2 * t * first + 3 * (1 - t) * t**2 * second + t**3 * end

    def _paint_arrows(self, painter: Painter) -> None:
        labels: list[tuple[Array, str, theme.Color]] = []
        for source, target in np.argwhere(self._matrix > 0):
            chance, curve = self._matrix[source, target], self._curve(source, target, SAMPLES)
            own = theme.BAD if source in self._faulty else STATE_COLORS[source]
            color, width = mixed(theme.PANEL, own, 0.4 + 0.6 * chance), 1.5 + 4.5 * chance
            gaps = np.linalg.norm(curve[:, None] - self._places[[source, target]], axis=2)
            curve = curve[gaps.min(axis=1) > self._radius + 7]
            painter.path(curve, color, width)
            tip, last_step = complex(*curve[-1]), complex(*(curve[-1] - curve[-2]))
            paint_chevron(painter, tip, (7 + width) * last_step / abs(last_step), color, width, spread=0.6)
            home = len(curve) // (2 if source == target or len(self._places) == 2 else 3)
            labels.append((_free_spot(curve, home, [spot for spot, *_ in labels]), f"{chance:.2f}", own))
        for (x, y), text, ink in labels:
            place = Rect.around(x, y, *LABEL_SIZE)
            painter.box(place, theme.INK, theme.RADIUS)
            painter.text(place, text, LABEL_STYLE, ink, "center")

    def _paint_token(self, painter: Painter) -> None:
        if self._token is not None:
            painter.disc(self._token[0], self._token[1], 13, faded(theme.WHITE, 0.25))
            painter.disc(self._token[0], self._token[1], 8, theme.WHITE)
        if self._current is not None and self._current < len(self._places):
            x, y = self._places[self._current]
            painter.disc(x, y, self._radius + 6, theme.WHITE)

    def _paint_nodes(self, painter: Painter) -> None:
        for state, (x, y) in enumerate(self._places):
            color = theme.BAD if state in self._faulty else STATE_COLORS[state]
            painter.disc(x, y, self._radius + 2, mixed(theme.INK, color, 0.35))
            painter.disc(x, y, self._radius - 3, mixed(theme.INK, color, 0.1))
            if self._shares is not None and self._shares[state] > 0.005:
                angles = 2 * np.pi * self._shares[state] * SAMPLES
                arc = self._radius * np.hstack([np.sin(angles), -np.cos(angles)])
                painter.path(self._places[state] + arc, color, 5)
            note = self._notes[state]
            line = Rect(x - self._radius + 5, y - 10, 2 * self._radius - 10, 20)
            name, figure = (theme.BODY, theme.HEADING) if self._radius > 45 else (theme.SMALL, theme.FIGURE)
            lift = self._radius / 4 if note else 0
            painter.text(line.moved(0, -lift), self._names[state], name, color, "center")
            painter.text(line.moved(0, lift), note, figure, theme.TEXT, "center")
