"""Sliders for environment parameters."""

import math
from collections.abc import Callable

from outlearn.sim.spec import REWARD_PREFIX, Parameter
from outlearn.ui.layout import Rect
from outlearn.ui.widgets import Slider
from outlearn.ui.widgets.chart import round_ticks

WEIGHT_REACH = 20  # a weight can be made this many times smaller, or larger
UNUSED_WEIGHT = 0.2  # the middle of the ladder for a reward that is off
SETTING_STEPS = 40


def parameter_label(parameter: Parameter) -> str:
    return parameter.name.removeprefix(REWARD_PREFIX).replace("_", " ").capitalize()


def weight_ladder(parameter: Parameter, start: float) -> list[float]:
    """Round weights on both sides of zero. Useful ones span powers of ten, so even steps would miss them."""
    middle = abs(start or parameter.default or UNUSED_WEIGHT)
    power = math.floor(math.log10(middle))
    sizes = {float(f"{digit}e{p}") for p in range(power - 2, power + 3) for digit in (1, 2, 5)}
    sizes = {
        size for size in sizes if middle / WEIGHT_REACH <= size <= min(middle * WEIGHT_REACH, parameter.high)
    }
    return sorted({sign * size for size in (*sizes, abs(start)) if size for sign in (-1, 1)} | {0.0})


def weight_slider(
    rect: Rect, parameter: Parameter, start: float, value: float, on_change: Callable[[float], object]
) -> Slider:
    ladder = weight_ladder(parameter, start)

    def describe(rung: float) -> str:
        return f"{ladder[int(rung)]:+.3g}".replace("-", "−") if ladder[int(rung)] else "0"

    return Slider(
        rect, parameter_label(parameter), 0, len(ladder) - 1, ladder.index(value),
        lambda rung: on_change(ladder[int(rung)]), 1, describe,
    )  # fmt: skip


def setting_slider(
    rect: Rect, parameter: Parameter, value: float, on_change: Callable[[float], object]
) -> Slider:
    first, second, *_ = round_ticks(parameter.low, parameter.high, SETTING_STEPS)
    unit = parameter.unit if len(parameter.unit) <= 1 else ""

    def describe(amount: float) -> str:
        return f"{amount:.3g}{' ' * unit.isalpha()}{unit}"

    label = parameter_label(parameter)
    return Slider(rect, label, parameter.low, parameter.high, value, on_change, second - first, describe)
