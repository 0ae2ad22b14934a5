"""The slider for a reward's weight."""

import math
from collections.abc import Callable

from outlearn.sim.spec import Parameter
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Slider
from outlearn.ui.widgets.controls import PADDING
from outlearn.ui.widgets.parameter_sliders import parameter_label, parameter_sentence

REACH = 20  # a weight can be made this many times smaller, or larger
UNUSED_WEIGHT = 0.2  # the middle of the ladder for a reward that is off
LABEL_WIDTH, FIGURE_WIDTH = 136, 62
ROOMY_HEIGHT = 64  # from here on, there is room to say what is rewarded


def ladder(parameter: Parameter, start: float) -> list[float]:
    """Round weights on both sides of zero. Useful ones span powers of ten, so even steps would miss them."""
    middle = max(abs(start or parameter.default or UNUSED_WEIGHT), 1e-9)
    power = math.floor(math.log10(middle))
    round_sizes = (float(f"{digit}e{p}") for p in range(power - 2, power + 3) for digit in (1, 2, 5))
    sizes = [size for size in round_sizes if middle / REACH <= size <= min(middle * REACH, parameter.high)]
    return sorted({0.0} | {sign * size for size in (*sizes, start) for sign in (-1, 1)})


class WeightSlider(Slider):
    """Costs lie to the left of its centre and prizes to the right. Its `value` is a rung of the ladder."""

    def __init__(
        self,
        rect: Rect,
        parameter: Parameter,
        start: float,
        weight: float,
        on_change: Callable[[float], object],
    ) -> None:
        self._weights = sorted({*ladder(parameter, start), weight})  # it may come from another ladder
        self._sentence = parameter_sentence(parameter)
        top, rung = len(self._weights) - 1, self._weights.index(weight)
        super().__init__(rect, parameter_label(parameter), 0, top, rung, lambda _: on_change(self.weight), 1)

    @property
    def weight(self) -> float:
        return self._weights[int(self.value)]

    @property
    def _line(self) -> Rect:
        inside = self.rect.inset(PADDING, 0)
        return inside if inside.height < ROOMY_HEIGHT else inside.split_top(0.58 * inside.height)[0]

    @property
    def track(self) -> Rect:
        room = self._line.split_left(LABEL_WIDTH, 6)[1].split_left(-FIGURE_WIDTH, 8)[0]
        return room.centered(room.width, 6)

    @property
    def label_room(self) -> Rect:
        return self._line._replace(width=LABEL_WIDTH)

    def paint_value(self, painter: Painter) -> None:
        line, track, weight = self._line, self.track, self.weight
        figure, color = "0", theme.MUTED
        if weight:
            figure, color = f"{weight:+.3g}".replace("-", "−"), theme.GOOD if weight > 0 else theme.BAD
        centre, y = track.center
        knob = track.x + track.width * self.value / self.high
        painter.box(track, theme.INK, theme.RADIUS)
        painter.box(track._replace(x=min(centre, knob), width=abs(knob - centre)), color)
        painter.box(Rect(centre - 1, y - 7, 2, 14), theme.FAINT)
        painter.disc(knob, y, 8, self.ink)
        painter.text(line.split_left(-FIGURE_WIDTH)[1], figure, theme.FIGURE, color, "right")
        if line.height < self.rect.height:
            below = Rect(line.x, line.bottom - 4, line.width, 22)
            painter.text(below, self._sentence, theme.SMALL, theme.FAINT)
