"""Sliders for environment parameters."""

from collections.abc import Callable

from outlearn.sim.spec import Parameter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Slider
from outlearn.ui.widgets.chart import round_ticks

SETTING_STEPS = 40


def parameter_label(parameter: Parameter) -> str:
    return parameter.title[:1].upper() + parameter.title[1:]


def parameter_sentence(parameter: Parameter) -> str:
    return parameter.help[:1].upper() + parameter.help[1:].removesuffix(".") + "."


def setting_slider(
    rect: Rect, parameter: Parameter, value: float, on_change: Callable[[float], object]
) -> Slider:
    first, second, *_ = round_ticks(parameter.low, parameter.high, SETTING_STEPS)
    unit = parameter.unit if len(parameter.unit) <= 1 else ""

    def describe(amount: float) -> str:
        return f"{amount:.3g} {unit}" if unit.isalpha() else f"{amount:.3g}{unit}"

    label = parameter_label(parameter)
    return Slider(rect, label, parameter.low, parameter.high, value, on_change, second - first, describe)
